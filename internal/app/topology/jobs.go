package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/tosca"
)

const (
	noPods         = "No pods created"
	outputPatience = 15 * time.Second
)

// syncJobs asks each node's Instance for the run that the stored journal has, and takes back one that is over, which deletes its Job.
func (p *pass) syncJobs(ctx context.Context) (errs error) {
	for i := range p.status.Nodes {
		node := &p.status.Nodes[i]
		inst := p.members[node.Name]
		if node.Job == nil || inst == nil || inst.DeletionTimestamp != nil {
			continue
		}
		var wanted []string
		// A Job that has begun is never asked for again, not even of a new Instance.
		if !node.Job.Over && (node.Job.Name == "" || slices.Contains(inst.Spec.TestRuns, node.Job.Run)) {
			wanted = []string{node.Job.Run}
		}
		if !slices.Equal(inst.Spec.TestRuns, wanted) {
			errs = errors.Join(errs, ignoreWait(p.change(ctx, node.Name, nil, func(inst *v1alpha1.Instance) { inst.Spec.TestRuns = wanted })))
		}
	}
	return errs
}

// runOf is nil until the Instance has begun a node's run.
func (p *pass) runOf(node *v1alpha1.TopologyNode) *v1alpha1.TestRun {
	if inst := p.members[node.Name]; inst != nil && node.Job != nil {
		if i := slices.IndexFunc(inst.Status.TestRuns, func(run v1alpha1.TestRun) bool { return run.Name == node.Job.Run }); i >= 0 {
			return &inst.Status.TestRuns[i]
		}
	}
	return nil
}

// hasRun reports whether a node's Job may exist.
func (p *pass) hasRun(node *v1alpha1.TopologyNode) bool {
	inst := p.members[node.Name]
	return inst != nil && (p.runOf(node) != nil || slices.Contains(inst.Spec.TestRuns, node.Job.Run))
}

// makeRoom is nil once no earlier Job is in the way, of this node or of another with the same name.
func (s *step) makeRoom(node *tosca.Node) error {
	for _, other := range s.compiled.Nodes {
		state := s.status.Node(other.Name)
		if other != node && (other.Kind != tosca.Job || workloadOf(node).Name == "" || workloadOf(other) != workloadOf(node)) || state.Job == nil || !s.hasRun(state) && state.Job.Over {
			continue
		}
		// One that was submitted and never awaited goes when it has ended.
		task, run := s.status.Task(state.Job.Task), s.runOf(state)
		if (task == nil || task.State != v1alpha1.TaskRunning || task == s.task && other == node) && (!s.hasRun(state) || run != nil && run.FinishedAt != nil) {
			state.Job.Over = true
		}
		if limit := member.JobTimeout(s.t).Duration; s.age() > limit {
			return fail("the Job %s of the node %s has been in its way for %s", state.Job.Name, other.Name, limit)
		}
		s.comeBack(time.Minute)
		return waitError{fmt.Errorf("waiting for the Job %s of the node %s", state.Job.Name, other.Name), true}
	}
	return nil
}

func (s *step) submit(ctx context.Context, node *tosca.Node) error {
	state := s.state()
	if state.Job == nil || state.Job.Run != s.token() {
		if err := s.makeRoom(node); err != nil {
			// It is that Job's own step which must get on.
			s.idle = true
			return err
		}
		if err := s.apply(ctx, node); err != nil {
			return err
		}
		state.Job = &v1alpha1.JobRun{Run: s.token(), Task: s.task.ID}
		if state.State == string(corev1.PodRunning) {
			s.setState(s.task, node.Name, noPods)
		}
	}
	run := s.runOf(state)
	switch {
	case state.Job.Over:
		return fail("its Job was canceled")
	case run != nil && len(run.Operation.Hooks) > 0 && run.Operation.Hooks[0].UID != "":
		state.Job.Name = run.Operation.Hooks[0].Name
		return nil
	case run != nil && run.FinishedAt != nil:
		state.Job.Over = true
		return fail("%s", failureOf(run))
	}
	return wait("its Job is about to be created")
}

func failureOf(run *v1alpha1.TestRun) string {
	cause := *cmp.Or(run.Operation.Cause, &v1alpha1.Cause{Message: "the Job has no result"})
	cause.Message = strings.TrimPrefix(cause.Message, "test hook ")
	return explain(&cause)
}

// await follows a Job to its end. Its last lines are relayed before it is given up.
func (s *step) await(ctx context.Context, node *tosca.Node) error {
	state := s.state()
	// Whoever resumes the task asks for the failed Job to run again.
	if job := state.Job; s.task.Attempt > 0 && (job == nil || job.Over && job.Run != s.token() || job.Name == "") {
		if err := s.submit(ctx, node); err != nil {
			return err
		}
	}
	run := s.runOf(state)
	switch {
	case state.Job == nil:
		return fail("it has no Job to wait for: submit comes first")
	case state.Job.Over:
		return fail("the Job %s was canceled, or has been waited for already", state.Job.Name)
	case run == nil || len(run.Operation.Hooks) == 0:
		state.Job.Over = true
		return fail("the Job %s is gone with its Instance, so its result is unknown", state.Job.Name)
	case run.FinishedAt == nil && !s.isSurveyDue():
		return waitError{errors.New(cmp.Or(state.Message, "its Job is running")), true}
	}
	hook := run.Operation.Hooks[0]
	if run.FinishedAt != nil {
		delete(s.surveys, node.Namespace)
	}
	seen := s.observe(ctx, node, hook.UID)
	if seen.err != nil && !apierrors.IsForbidden(seen.err) {
		return seen.err
	}
	// The output goes with the Job, so a read that has failed is worth another try.
	if more := s.relayOutput(ctx, node, seen.pods); more || s.unread && run.FinishedAt != nil && time.Since(run.FinishedAt.Time) < outputPatience {
		if s.comeBack(quickSurvey); more {
			s.comeBack(0)
		}
		return waitError{errors.New("its Job's output is being read"), true}
	}
	if run.FinishedAt == nil {
		return s.whileRunning(node, seen)
	}
	if state.Job.Over = true; hook.State == v1alpha1.HookSucceeded {
		s.setState(s.task, node.Name, "Succeeded")
		return nil
	}
	s.setState(s.task, node.Name, "Failed")
	counts := s.countsOf(ctx, node, hook)
	return fail("%s (succeeded pods: %d, failed pods: %d)", failureOf(run), counts.Succeeded, counts.Failed)
}

// whileRunning gives the node the state of its pods, and gives up on those that do not start.
func (s *step) whileRunning(node *tosca.Node, seen observation) error {
	// The pods of a Job that is being stopped are gone.
	phase, started := noPods, s.state().State == string(corev1.PodRunning)
	for _, pod := range seen.pods {
		started = started || pod.Status.Phase != corev1.PodPending
		if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed && phase != string(corev1.PodRunning) {
			phase = string(cmp.Or(pod.Status.Phase, corev1.PodUnknown))
		}
	}
	if started && phase == noPods {
		// That is the pause between two tries.
		phase = string(corev1.PodRunning)
	}
	s.setState(s.task, node.Name, phase)
	message := "its Job is running"
	if worst := seen.worst; worst != nil {
		message = blamePod(worst.Name, worst.Container, worst.Reason, nil)
	} else if !started {
		message = "its Job has no pod that runs"
	}
	limit := timeoutOf(s.t.Spec.Timeouts.Ready)
	switch {
	case seen.worst != nil && seen.worst.Hopeless:
	case !started && seen.err == nil && s.age() > limit:
		message = fmt.Sprintf("not started within %s: %s", limit, message)
	default:
		return waitError{errors.New(message), true}
	}
	s.state().Job.Over = true
	return fail("%s", message)
}

// countsOf is zero for a Job that cannot be read.
func (s *step) countsOf(ctx context.Context, node *tosca.Node, hook v1alpha1.HookRun) batchv1.JobStatus {
	if target, err := s.reach(ctx, node.Namespace); err == nil {
		if job, err := target.Cluster.Clientset.BatchV1().Jobs(hook.Namespace).Get(ctx, hook.Name, metav1.GetOptions{}); err == nil {
			return job.Status
		}
	}
	return batchv1.JobStatus{}
}

func (s *step) cancelJob() error {
	state := s.state()
	if state.Job == nil {
		return nil
	}
	if state.Job.Over = true; s.hasRun(state) {
		return wait("the Job %s is being deleted", state.Job.Name)
	}
	return nil
}
