package instance

import (
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// logNews logs the start and the end of each operation, once they are stored.
func logNews(log logr.Logger, before, after *v1alpha1.InstanceStatus) {
	for _, outcome := range after.Outcomes {
		if !slices.ContainsFunc(before.Outcomes, func(old v1alpha1.Outcome) bool { return equality.Semantic.DeepEqual(old, outcome) }) {
			log.Info("operation ended", "action", outcome.Action, "revision", outcome.Revision, "result", outcome.Result, "message", outcome.Message)
		}
	}
	if op := after.Operation; op != nil && (before.Operation == nil || before.Operation.ID != op.ID) {
		log.Info("operation began", "action", op.Action, "revision", op.Revision, "id", op.ID)
	}
}
