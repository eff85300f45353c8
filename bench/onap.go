package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/davit-io/davit/test/onapwire"
)

type fields = map[string]any

// An onapTrial times the life of instances of the vpkg chart, through the ONAP API.
type onapTrial struct {
	davit, samples string
	runs, clients  int
	settle         time.Duration

	*plugin
	// made numbers the instances, each of which needs its own names and node ports.
	made atomic.Int32
}

func onapBenchmark(flags *flag.FlagSet, davit *string) func(context.Context) error {
	var b onapTrial
	flags.StringVar(&b.samples, "samples", "../shared/samples/onap/vfw-cnf", "`folder` with charts/vpkg, and the profile and the config template of ONAP's vFW demo")
	flags.IntVar(&b.runs, "runs", 21, "how many instances are timed alone")
	flags.IntVar(&b.clients, "clients", 50, "how many clients there are at once")
	flags.DurationVar(&b.settle, "settle", 500*time.Millisecond, "how long the sandbox is left alone before each instance")
	return func(ctx context.Context) error {
		b.davit = *davit
		return b.run(ctx)
	}
}

// A life is how long one instance's create, first config and delete took.
type life [3]time.Duration

func (b *onapTrial) run(ctx context.Context) (err error) {
	if b.runs < 1 || b.clients < 2 {
		return errors.New("-runs must be at least 1, and -clients at least 2")
	}
	load := findIn("/proc/loadavg", `(\S+)`)
	dir, down, err := sandboxUp(ctx, b.davit, "--clusters", "1", "--no-operator")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, down()) }()
	var stop func()
	if b.plugin, stop, err = servePlugin(ctx, b.davit, dir); err != nil {
		return err
	}
	defer stop()
	if err := b.setUp(ctx, dir); err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "vpkg, %d cores of %s, load average %s at the start. Each cell is the median and the slowest.\n\n| Clients | Create | First config | Delete | Lives a second |\n|---|---|---|---|---|\n",
		runtime.NumCPU(), findIn("/proc/cpuinfo", `model name\s*: (.+)`), load)
	for _, row := range []struct {
		name    string
		measure func(context.Context) ([]life, time.Duration, error)
	}{
		{"One", b.alone}, {fmt.Sprint(b.clients, " at once"), b.together}, {fmt.Sprintf("One, beside %d that wait for a hook", b.clients-1), b.besideWaiters},
	} {
		lives, busy, err := row.measure(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "| %s | %s | %s | %s | %.1f |\n", row.name, column(lives, 0), column(lives, 1), column(lives, 2), float64(len(lives))/busy.Seconds())
	}
	_, err = fmt.Fprint(os.Stdout, text.String())
	return err
}

func column(lives []life, step int) string {
	var times []time.Duration
	for _, l := range lives {
		times = append(times, l[step])
	}
	return fmt.Sprintf("%d ms, %d ms", median(times).Milliseconds(), slices.Max(times).Milliseconds())
}

const waitingHook = `{apiVersion: v1, kind: Pod, metadata: {name: {{ index .Values "k8s-rb-instance-id" | replace "_" "-" }}, labels: {waits: "true"},
  annotations: {helm.sh/hook: pre-install, sandbox.davit.io/run-for: 1h}}, spec: {restartPolicy: Never, containers: [{name: hook, image: hook}]}}`

func (b *onapTrial) setUp(ctx context.Context, dir string) error {
	kubeconfig, kubeconfigErr := os.ReadFile(filepath.Join(dir, "edge-1.kubeconfig"))
	chart, chartErr := onapwire.PackFolder("vpkg/", filepath.Join(b.samples, "charts/vpkg"))
	profile, profileErr := os.ReadFile(filepath.Join(b.samples, "profiles/vfw-cnf-cds-base-profile.tar.gz"))
	template, templateErr := os.ReadFile(filepath.Join(b.samples, "config-templates/ssh-service.tar.gz"))
	if err := cmp.Or(kubeconfigErr, chartErr, profileErr, templateErr); err != nil {
		return fmt.Errorf("%w; name the demo's files with -samples", err)
	}
	const all, vpkg = "/v1/rb/definition", "/v1/rb/definition/vpkg/1"
	err := b.postAll(ctx,
		posting{"/v1/connectivity-info", onapwire.Region("edge", kubeconfig)},
		posting{all, fields{"rb-name": "vpkg", "rb-version": "1"}}, posting{vpkg + "/content", chart},
		posting{vpkg + "/profile", fields{"profile-name": "base", "namespace": "vfw"}}, posting{vpkg + "/profile/base/content", profile},
		posting{vpkg + "/config-template", fields{"template-name": "ssh"}}, posting{vpkg + "/config-template/ssh/content", template},
		posting{all, fields{"rb-name": "waiter", "rb-version": "1"}},
		posting{all + "/waiter/1/content", onapwire.Pack("waiter/", map[string]string{"Chart.yaml": "{apiVersion: v2, name: waiter, version: 1.0.0}", "templates/hook.yaml": waitingHook})},
	)
	if err == nil {
		_, err = b.live(ctx)
	}
	return err
}

// live takes one instance through its life, and checks the cluster after each answer.
func (b *onapTrial) live(ctx context.Context) (l life, err error) {
	n := int(b.made.Add(1))
	name, port := fmt.Sprint("vpg-", n), 30000+2*n
	var made struct{ ID string }
	step := func(i int, method, target string, body any, services int) error {
		began := time.Now()
		answer, err := b.send(ctx, method, target, body)
		if l[i] = time.Since(began); err != nil {
			return err
		}
		if made.ID == "" {
			_ = json.Unmarshal(answer, &made) // without an id, the next request fails
		}
		found, err := b.count(ctx, "ApiVersion=v1&Kind=Service&Namespace=vfw&Labels=vf-module-name%3D"+name)
		if err == nil && found != services {
			err = fmt.Errorf("after %s %s the cluster has %d of the instance's Services, not %d", method, target, found, services)
		}
		return err
	}
	err = step(0, http.MethodPost, "/v1/instance", fields{
		"rb-name": "vpkg", "rb-version": "1", "profile-name": "base", "cloud-region": "edge",
		"override-values": fields{"vpg_name_0": name, "service.ports.nodePort": strconv.Itoa(port)},
	}, 1)
	if err == nil {
		err = step(1, http.MethodPost, "/v1/instance/"+made.ID+"/config", fields{"config-name": "ssh", "template-name": "ssh", "values": fields{"vpg_management_port": port + 1}}, 2)
	}
	if err == nil {
		err = step(2, http.MethodDelete, "/v1/instance/"+made.ID, nil, 0)
	}
	return l, err
}

func (b *onapTrial) alone(ctx context.Context) (lives []life, busy time.Duration, err error) {
	for range b.runs {
		select {
		case <-ctx.Done():
		case <-time.After(b.settle):
		}
		began := time.Now()
		l, err := b.live(ctx)
		if err != nil {
			return nil, 0, err
		}
		lives, busy = append(lives, l), busy+time.Since(began)
	}
	return lives, busy, nil
}

func (b *onapTrial) together(ctx context.Context) ([]life, time.Duration, error) {
	lives, began := make([]life, b.clients), time.Now()
	var group errgroup.Group
	for i := range lives {
		group.Go(func() (err error) {
			lives[i], err = b.live(ctx)
			return err
		})
	}
	err := group.Wait()
	return lives, time.Since(began), err
}

func (b *onapTrial) besideWaiters(ctx context.Context) ([]life, time.Duration, error) {
	waiting, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	for range b.clients - 1 {
		go func() {
			_, err := b.send(waiting, http.MethodPost, "/v1/instance", fields{
				"rb-name": "waiter", "rb-version": "1", "profile-name": "default", "cloud-region": "edge",
				"override-values": fields{"k8s-rb-instance-pre-install-timeout": "3600"},
			})
			hangUp(errors.Join(errors.New("a client that was to wait has been answered"), err))
		}()
	}
	err := wait.PollUntilContextTimeout(waiting, time.Second, 5*time.Minute, false, func(ctx context.Context) (bool, error) {
		hooks, err := b.count(ctx, "ApiVersion=v1&Kind=Pod&Labels=waits")
		return hooks == b.clients-1, err
	})
	if err != nil {
		return nil, 0, cmp.Or(context.Cause(waiting), err)
	}
	lives, busy, err := b.alone(ctx)
	return lives, busy, cmp.Or(context.Cause(waiting), err)
}
