package onap

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/hook"
)

const (
	// maxHealthchecks is what an Instance has room for. One more takes the place of the oldest.
	maxHealthchecks = 32
	// startLimit is how long a caller waits to hear whether the tests could be created.
	startLimit = 10 * time.Second
)

type healthcheckSummary struct {
	ID     string             `json:"healthcheck-id"`
	Status v1alpha1.HookState `json:"status"`
}

type healthcheckList struct {
	Instance  string               `json:"instance-id"`
	Summaries []healthcheckSummary `json:"healthcheck-summary" openapi:"notNull"`
	Hooks     []hookAnswer         `json:"hooks"`
}

type healthcheck struct {
	Instance string `json:"instance-id"`
	healthcheckSummary
	Suite struct {
		StartedAt, CompletedAt string
		Results                []testResult
	} `json:"test-suite"`
}

type testResult struct {
	Name        string             `json:"name"`
	Status      v1alpha1.HookState `json:"status"`
	StartedAt   string             `json:"started_at"`
	CompletedAt string             `json:"completed_at"`
}

func timeText(t *metav1.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// runOf finds a run. One that has not begun is zero.
func runOf(inst *v1alpha1.Instance, id string) v1alpha1.TestRun {
	if i := slices.IndexFunc(inst.Status.TestRuns, func(run v1alpha1.TestRun) bool { return run.Name == id }); i >= 0 {
		return inst.Status.TestRuns[i]
	}
	return v1alpha1.TestRun{}
}

func resultOf(test v1alpha1.HookRun) testResult {
	result := testResult{test.Name, test.State, timeText(test.StartedAt), timeText(test.FinishedAt)}
	switch {
	case test.FinishedAt == nil:
		result.Status = v1alpha1.HookRunning
	case test.State == v1alpha1.HookSucceeded && !hook.Runs(test.ObjectRef):
		result.Status = v1alpha1.HookUnknown
	}
	return result
}

// unstarted reports whether a run has a test that could not be created, or could not even read its tests.
func unstarted(op v1alpha1.Operation) bool {
	return op.Cause != nil && len(op.Hooks) == 0 ||
		slices.ContainsFunc(op.Hooks, func(test v1alpha1.HookRun) bool { return test.State == v1alpha1.HookFailed && test.UID == "" })
}

func (i instance) healthcheck(id string) healthcheck {
	run := runOf(i.Instance, id)
	answer := healthcheck{Instance: i.id(), healthcheckSummary: healthcheckSummary{id, v1alpha1.HookSucceeded}}
	suite := &answer.Suite
	suite.StartedAt, suite.CompletedAt = timeText(&run.Operation.StartedAt), timeText(run.FinishedAt)
	for _, test := range run.Operation.Hooks {
		suite.Results = append(suite.Results, resultOf(test))
	}
	has := func(status v1alpha1.HookState) bool {
		return slices.ContainsFunc(suite.Results, func(result testResult) bool { return result.Status == status })
	}
	switch {
	case unstarted(run.Operation), run.FinishedAt != nil && has(v1alpha1.HookFailed):
		answer.Status = v1alpha1.HookFailed
	case run.FinishedAt == nil:
		answer.Status = v1alpha1.HookRunning
	case has(v1alpha1.HookUnknown):
		answer.Status = v1alpha1.HookUnknown
	}
	return answer
}

// changeTestRuns stores what change makes of the path's instance.
func (c *call) changeTestRuns(ctx context.Context, change func(instance) error) (i instance, err error) {
	err = persist(func() (err error) {
		if i, err = c.instance(ctx); err != nil {
			return err
		}
		if err := change(i); err != nil {
			return err
		}
		if _, err := c.reach(ctx, i.Place().Cluster); err != nil {
			return err
		}
		return c.hub.Update(ctx, i.Instance)
	})
	return i, err
}

func (c *call) startHealthcheck(ctx context.Context, _ none) (healthcheckSummary, error) {
	started := healthcheckSummary{newID(), v1alpha1.HookRunning}
	i, err := c.changeTestRuns(ctx, func(i instance) error {
		if i.DeletionTimestamp != nil {
			return failf("Instance %s is being deleted", i.id())
		}
		runs := i.Spec.TestRuns
		i.Spec.TestRuns = slices.Concat(runs[max(0, len(runs)+1-maxHealthchecks):], []string{started.ID})
		return nil
	})
	if err != nil {
		return started, err
	}
	// The run is asked for, however this wait ends.
	bounded, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	_ = c.await(bounded, &i, func(inst *v1alpha1.Instance) (bool, error) {
		phase := runOf(inst, started.ID).Operation.Phase
		return inst.Status.Operation != nil || phase != "" && phase != v1alpha1.PhasePreparing, nil
	})
	if unstarted(runOf(i.Instance, started.ID).Operation) {
		started.Status = v1alpha1.HookFailed
	}
	return started, nil
}

func (c *call) listHealthchecks(ctx context.Context, _ none) (healthcheckList, error) {
	i, err := c.instance(ctx)
	if err != nil {
		return healthcheckList{}, err
	}
	hooks, err := c.hooksOf(ctx, i)
	return healthcheckList{i.id(), mapped(i.Spec.TestRuns, func(id string) healthcheckSummary { return i.healthcheck(id).healthcheckSummary }), hooks}, err
}

func (i instance) checkHealthcheck(id string) error {
	if !slices.Contains(i.Spec.TestRuns, id) {
		return failf("Get Healthcheck: %w", errNoDocument)
	}
	return nil
}

func (c *call) getHealthcheck(ctx context.Context, _ none) (healthcheck, error) {
	i, err := c.instance(ctx)
	if err != nil {
		return healthcheck{}, err
	}
	return i.healthcheck(c.param("healthcheck-id")), i.checkHealthcheck(c.param("healthcheck-id"))
}

func (c *call) deleteHealthcheck(ctx context.Context, _ none) (none, error) {
	id := c.param("healthcheck-id")
	i, err := c.changeTestRuns(ctx, func(i instance) error {
		err := i.checkHealthcheck(id)
		i.Spec.TestRuns = slices.DeleteFunc(i.Spec.TestRuns, func(run string) bool { return run == id })
		return err
	})
	if err != nil {
		return none{}, err
	}
	return none{}, c.await(ctx, &i, func(inst *v1alpha1.Instance) (bool, error) {
		return runOf(inst, id).Name == "" || inst.DeletionTimestamp != nil, nil
	})
}
