package lower

import (
	"fmt"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/model"
)

// scaling reads the count and bounds of a node. A Scalable capability always bounds; another only where the template says so.
func (r *reading) scaling(source *model.Node) *Scaling {
	scaling := &Scaling{Replicas: 1, Max: Unbounded}
	capability := source.Capability("scalable")
	scalable := source.CapabilitiesOf(scalableType)
	if len(scalable) > 0 {
		capability = scalable[0]
	}
	if capability == nil {
		return scaling
	}
	low, high := capability.Written.Get("min_instances"), capability.Written.Get("max_instances")
	if len(scalable) > 0 {
		low, high = capability.Properties["min_instances"], capability.Properties["max_instances"]
	}
	scaling.Min, scaling.Max = r.count(low, 0), r.count(high, Unbounded)
	scaling.Replicas = r.count(capability.Properties["default_instances"], 1)
	if scaling.Min > scaling.Max {
		r.fail(capability.Written, "min_instances is %d, which is over max_instances, %d", scaling.Min, scaling.Max)
	}
	return scaling
}

// replicas reads a manifest's count, which a function may have written as a string.
func (r *reading) replicas(at *document.Node, written any) int32 {
	check := reading{session: r.session, self: r.self}
	count := check.count(document.String(fmt.Sprint(written)), 1)
	if check.err != nil {
		r.fail(at, "spec.replicas must be a whole number of 0 or more, not %v", written)
	}
	return count
}
