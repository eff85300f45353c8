package sandbox

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
)

// A startReport is the one thing that a supervisor says to the command that started it.
type startReport struct {
	Error    string `json:"error,omitempty"`
	Operator string `json:"operator,omitempty"`
}

// Supervise is the body of the process that [Up] starts, which must exit when
// it returns. It writes the outcome of the start to report, and then runs the
// sandbox until it is signalled or one of the control plane's programs dies.
//
// Once started, it leaves the sandbox's files for [Down] or the next [Up],
// and its lock for the end of the process, which is what they wait for.
func Supervise(ctx context.Context, opts UpOptions, report io.Writer) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, operator, err := startSupervised(ctx, opts)
	if err != nil {
		_ = json.NewEncoder(report).Encode(startReport{Error: err.Error()})
		return err
	}
	defer s.stopClusters()
	lastWords, err := os.Create(s.workspace.state(lastWordsFile))
	if err != nil {
		return err
	}
	defer func() { _ = lastWords.Close() }()
	_ = debug.SetCrashOutput(lastWords, debug.CrashOptions{})
	if err := json.NewEncoder(report).Encode(startReport{Operator: operator}); err != nil {
		return err
	}

	select {
	case <-ctx.Done():
		_, err := io.WriteString(lastWords, "it was told to stop")
		return err
	case <-s.hub.alive.Done():
		cause := context.Cause(s.hub.alive)
		_, _ = io.WriteString(lastWords, cause.Error())
		return cause
	}
}

// startSupervised also returns the operator's address, if there is one.
func startSupervised(ctx context.Context, opts UpOptions) (*Sandbox, string, error) {
	s, err := Start(ctx, Options{Dir: opts.Dir, Nodes: opts.Nodes, Clusters: opts.Clusters, Progress: io.Discard, operator: opts.Operator})
	if err != nil {
		return nil, "", err
	}
	var address, broker string
	env := os.Environ()
	if slices.Contains(opts.Modules, nodesModule) {
		var cloud []string
		cloud, err = s.startCloud(ctx)
		env = append(withoutAWS(env), cloud...)
	}
	services := slices.Contains(opts.Modules, servicesModule)
	if err == nil && services {
		broker, err = s.startMarket(ctx)
		env = append(env, servicesEnv...)
	}
	switch {
	case err != nil:
	case opts.Operator:
		address, err = s.startOperator(ctx, opts.Modules, env)
	case opts.Clusters > 0 || services:
		err = opts.InstallCRDs(ctx, s.RESTConfig())
	}
	if err == nil && opts.Clusters > 0 {
		err = s.registerEdges(ctx, opts.Operator)
	}
	if err == nil && services {
		err = s.registerBroker(ctx, broker, opts.Operator)
	}
	if err != nil {
		s.Stop()
		return nil, "", err
	}
	return s, address, nil
}
