package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/model"
)

// An Effect is what an operation does on Kubernetes.
type Effect string

// The effects. An operation that a node does not implement has none.
const (
	NoEffect  Effect = ""
	Apply     Effect = "Apply"
	Delete    Effect = "Delete"
	Scale     Effect = "Scale"
	SubmitJob Effect = "SubmitJob"
	AwaitJob  Effect = "AwaitJob"
	CancelJob Effect = "CancelJob"
)

var (
	objectEffects = map[string]Effect{model.Create: Apply, model.Delete: Delete}
	legacyEffects = map[string]Effect{model.Start: Apply, model.Stop: Delete}
	jobEffects    = map[string]Effect{model.Submit: SubmitJob, model.Run: AwaitJob, model.Cancel: CancelJob, model.Delete: Delete}
)

// Effect says what an operation of a node does. It refuses one that is implemented by something that davit cannot run.
func (t *Topology) Effect(name, operation string) (Effect, error) {
	n, err := t.node(name)
	if err != nil {
		return NoEffect, err
	}
	key := model.OperationKey(operation)
	if !n.canRun(key) {
		return NoEffect, cannotRun(name, n.source.Operations[key])
	}
	return n.effect(key), nil
}

func (n *node) effect(key string) Effect {
	switch {
	case n.Kind == Part:
		return NoEffect
	case n.Kind == Job:
		return jobEffects[key]
	case key == model.Scale && n.isWorkload():
		return Scale
	case n.role == legacyContainer:
		return legacyEffects[key]
	}
	return objectEffects[key]
}

func (n *node) isWorkload() bool { return n.Kind == Deployment || n.Kind == StatefulSet }

func (n *node) canRun(key string) bool {
	artifact, implemented := n.source.Artifacts[key]
	switch {
	case !implemented, artifact.Type.Is(embeddedType):
		return true
	case n.role == legacyContainer:
		// Some types name their image under stop too.
		return artifact.Type.Is(imageType) && strings.HasPrefix(key, "standard.")
	}
	return n.role == editorApplication && key == model.Create && artifact.Type.Is(imageType)
}

// checkOperations refuses a lifecycle that would be left half done. Another operation is refused when it is called.
func (n *node) checkOperations(warnings *document.Warnings) error {
	for _, key := range slices.Sorted(maps.Keys(n.source.Artifacts)) {
		switch op := n.source.Operations[key]; {
		case n.canRun(key):
		case strings.HasPrefix(key, "standard.") || n.effect(key) != NoEffect:
			return cannotRun(n.Name, op)
		default:
			warnings.Add(op.Implementation, "davit cannot run the operation %s, and will refuse a call of it", op.Name)
		}
	}
	for _, req := range n.source.Requirements {
		for _, key := range slices.Sorted(maps.Keys(req.Operations)) {
			if op := req.Operations[key]; op.Implementation != nil {
				op.Name += " on the requirement " + req.Name
				return cannotRun(n.Name, op)
			}
		}
	}
	return nil
}
