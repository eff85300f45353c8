package flow

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/tosca"
)

func TestWhichStepsStart(t *testing.T) {
	plan := tosca.Plan{
		{Name: "first", OnFailure: []string{"undo"}, OnCancel: []string{"tidy"}}, {Name: "beside"}, {Name: "next", After: []string{"first"}},
		{Name: "undo", Fallback: true}, {Name: "undone", Fallback: true, After: []string{"undo"}}, {Name: "tidy", Fallback: true},
	}
	type steps = map[string]v1alpha1.StepState
	for want, task := range map[string]v1alpha1.Task{
		"first beside":     {},
		"beside next":      {Steps: steps{"first": "DONE"}},
		"undo":             {Steps: steps{"first": "ERROR"}, FailedAt: &metav1.Time{}},
		"undone":           {Steps: steps{"first": "ERROR", "undo": "DONE"}, FailedAt: &metav1.Time{}},
		"tidy":             {Steps: steps{"first": "CANCELED"}, Canceled: true},
		"beside next undo": {Steps: steps{"first": "ERROR"}, Type: v1alpha1.TaskUndeploy},
	} {
		var got []string
		for i, step := range plan {
			if task.Steps[step.Name] == "" && MayStart(&plan[i], &task, Summoned(plan, &task)) {
				got = append(got, step.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("after %v, %q start, and %q should", task.Steps, got, want)
		}
	}
}

func TestForgetKeepsWhatIsNeeded(t *testing.T) {
	tasks := []v1alpha1.Task{{ID: "earlier", Type: v1alpha1.TaskDeploy}, {ID: "deploy", Type: v1alpha1.TaskDeploy}, {ID: "running", State: v1alpha1.TaskRunning}}
	for i := range MaxTasks + 5 {
		tasks = append(tasks, v1alpha1.Task{ID: fmt.Sprint(i)})
	}
	kept := Forget(tasks)
	if got := fmt.Sprint(len(kept), " ", kept[0].ID, " ", kept[1].ID, " ", kept[2].ID); got != fmt.Sprint(MaxTasks+2, " deploy running 5") {
		t.Error("kept:", got)
	}
}
