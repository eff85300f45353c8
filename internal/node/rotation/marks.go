package rotation

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/node/nodes"
)

func (p *pass) owner() nodes.Owner {
	return nodes.Owner{Cluster: p.status.Journal.Cluster, Namespace: p.ru.Namespace, Name: p.ru.Name, UID: p.ru.UID}
}

// wantedMarks follow from the stored steps, by instance. None is made before the first batch.
func (p *pass) wantedMarks() map[string]nodes.Marks {
	wanted := map[string]nodes.Marks{}
	if p.status.Journal.Batches == 0 {
		return wanted
	}
	waiting := nodes.Marks{SoftTaint: p.settings.SoftTaint, Cordon: p.options.EarlyCordon, Early: p.options.EarlyCordon}
	for _, m := range p.survey.Stale() {
		wanted[m.ID] = waiting
	}
	for _, m := range p.status.Batch {
		marks := waiting
		if rank(m.Step) >= rank(v1alpha1.StepDrain) && m.NodeName != "" {
			marks.Cordon, marks.LeaveLoadBalancers = true, p.settings.LeaveLoadBalancers
			marks.ForGood = rank(m.Step) > rank(v1alpha1.StepTerminate)
		}
		wanted[m.InstanceID] = marks
	}
	return wanted
}

// mark brings the Nodes in line with the stored steps. No pod is evicted before that has succeeded.
func (p *pass) mark(ctx context.Context) error {
	wanted, owner := p.wantedMarks(), p.owner()
	var concerned []*corev1.Node
	for _, node := range p.memo.nodes.All() {
		if _, ours := wanted[nodes.InstanceOf(node)]; ours || nodes.OwnerOf(node) == owner {
			concerned = append(concerned, node)
		}
	}
	return kube.Each(concerned, func(_ int, node *corev1.Node) error {
		return p.memo.nodes.Mark(ctx, node, owner, wanted[nodes.InstanceOf(node)])
	})
}
