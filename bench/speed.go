package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A speed benchmark has several sides do the same work, each on a new API server.
type speed struct {
	davit, helm, rival string
	charts, only       string
	runs               int
	near, far          bool
	settle             time.Duration
	sides              []side
}

// A course is jobs that are done one after another on one cluster.
type course struct {
	name, chart string
	releases    []string
	jobs        []job
}

// A job is one row of the table.
type job struct {
	title, set string
	upgrade    bool
	goals      goals
	rival      string
}

// goals say how many times faster than the rival davit is to be, on loopback and at a distance.
type goals struct{ near, far float64 }

func (g goals) at(delay time.Duration) float64 {
	if delay == 0 {
		return g.near
	}
	return g.far
}

const distance = 50 * time.Millisecond

// stackLabels reach every object of the stack, whose subcharts each have a key of their own.
func stackLabels(value string) string {
	set := "grafana.adminPassword=bench"
	for _, key := range []string{"commonLabels", "grafana.extraLabels", "kube-state-metrics.customLabels", "prometheus-node-exporter.commonLabels"} {
		set += "," + key + ".edition=" + value
	}
	return set
}

func (b *speed) courses() []course {
	many := make([]string, 200)
	for i := range many {
		many[i] = fmt.Sprint(release, "-", i)
	}
	return []course{
		{"stack", filepath.Join(b.charts, "kube-prometheus-stack-88.5.3.tgz"), []string{release}, []job{
			{title: "Install kube-prometheus-stack", set: stackLabels("first"), goals: goals{near: 1.5, far: 4}, rival: helmCLI},
			{title: "Upgrade it", set: stackLabels("second"), upgrade: true, goals: goals{near: 2.5, far: 7}, rival: helmCLI},
		}},
		{"bulk", filepath.Join(b.charts, "podinfo-6.14.1.tgz"), many, []job{
			{title: "Install 200 podinfo releases", goals: goals{near: 2.5, far: 3}, rival: helmSDK},
		}},
	}
}

func speedBenchmark(flags *flag.FlagSet, davit *string) func(context.Context) error {
	var b speed
	flags.StringVar(&b.helm, "helm", "helm", "the helm `program`")
	flags.StringVar(&b.charts, "charts", "../shared/samples/charts", "`folder` with kube-prometheus-stack-88.5.3.tgz and podinfo-6.14.1.tgz")
	flags.StringVar(&b.only, "only", "", "run only the `course` stack or bulk")
	flags.IntVar(&b.runs, "runs", 3, "how many times each side does each row")
	flags.DurationVar(&b.settle, "settle", 2*time.Second, "how long the clusters are left alone before a row")
	flags.BoolVar(&b.near, "near", true, "run the rows without a delay")
	flags.BoolVar(&b.far, "far", true, "run the rows with a delay")
	chosen := flags.String("sides", "cli,sdk,floor,davit,instance", "the `sides` that take part")
	return func(ctx context.Context) error {
		b.davit = *davit
		b.sides = slices.DeleteFunc(b.allSides(), func(s side) bool { return !slices.Contains(strings.Split(*chosen, ","), s.flag) })
		if b.runs < 1 || len(b.sides) == 0 {
			return errors.New("-runs must be at least 1, and -sides must name cli, sdk, floor, davit or instance")
		}
		return b.run(ctx)
	}
}

func (b *speed) run(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "davit-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b.rival = filepath.Join(dir, "rival")
	if _, err := output(ctx, nil, "go", "build", "-o", b.rival, "./bench/rival"); err != nil {
		return err
	}
	machine, err := describeMachine(ctx, b.helm)
	if err != nil {
		return err
	}
	var rows []*row
	for _, c := range b.courses() {
		for _, delay := range []time.Duration{0, distance} {
			if b.only != "" && b.only != c.name || delay == 0 && !b.near || delay > 0 && !b.far {
				continue
			}
			more, err := b.race(ctx, c, delay)
			if err != nil {
				return err
			}
			rows = append(rows, more...)
		}
	}
	_, err = fmt.Fprintf(os.Stdout, "%s\n\n%s", machine, speedReport(rows))
	return err
}

// race has the sides take turns at a course, and checks that each leaves the objects that the first did.
func (b *speed) race(ctx context.Context, c course, delay time.Duration) ([]*row, error) {
	rows := make([]*row, len(c.jobs))
	for i, j := range c.jobs {
		rows[i] = &row{job: j, delay: delay, goal: j.goals.at(delay), samples: map[string][]sample{}}
	}
	// Nobody would start a command for each of many releases.
	order := slices.DeleteFunc(slices.Clone(b.sides), func(s side) bool { return s.name == davitCLI && len(c.releases) > 1 })
	for run := 0; run < b.runs && len(order) > 0; run++ {
		for _, s := range order {
			if err := b.trial(ctx, s, c, rows); err != nil {
				return nil, fmt.Errorf("%s, run %d of %s: %w", c.name, run+1, s.name, err)
			}
		}
		order = append(order[1:], order[0])
	}
	return rows, nil
}

func (b *speed) trial(ctx context.Context, s side, c course, rows []*row) error {
	at, err := b.newStage(ctx, c, rows[0].delay, isDavit(s.name))
	defer at.close()
	if err != nil {
		return err
	}
	var before objects
	for _, r := range rows {
		work, err := s.prepare(ctx, at, c, r.job)
		if err != nil {
			return err
		}
		got, err := at.measure(ctx, b.settle, work)
		if err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "%s, %s: %-14s %s, %d requests\n", r.title, r.delay, s.name, seconds(got.took), got.requests)
		r.samples[s.name] = append(r.samples[s.name], got)
		left, err := readObjects(ctx, at.target.Kubeconfig())
		if err != nil {
			return err
		}
		if err := r.check(before, left, s.name == floorSide); err != nil {
			return fmt.Errorf("%s: %w", r.title, err)
		}
		before = left
	}
	return nil
}
