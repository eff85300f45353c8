package soak

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
	"github.com/davit-io/davit/test/soak/observer"
)

// A topologyUser has a Topology with a Service, a Deployment and a Job. Its namespace has its name.
type topologyUser struct {
	actor
	at *site

	topology *v1alpha1.Topology
	image    string
	replicas int32
}

func (u *topologyUser) live(ctx context.Context, goOn func() bool) error {
	return u.life(ctx, goOn, step{"deployment of a Topology", u.deploy}, func() []step {
		return []step{{"update of a Topology", u.update}, {"scaling by a difference", u.scale}, {"Job of a Topology", u.runJob}}
	}, step{"deletion of a Topology", u.undeploy})
}

func (u *topologyUser) job() observer.Act {
	return observer.Act{Cluster: u.at.name, Name: u.name + "/report"}
}

func (u *topologyUser) definitions() string {
	const pods = "metadata: {name: %s}, spec: {template: {metadata: {labels: {app: %[1]s}, annotations: {%s}}, spec: {containers: [{name: main, image: %s}]}}}"
	return tt.File(
		tt.Resource("Front", "Service", "metadata: {name: front}, spec: {ports: [{port: 80}]}"),
		tt.Resource("Web", "Deployment", fmt.Sprintf(pods, "web", "", u.image), "needs Front"),
		tt.Resource("Report", "Job", fmt.Sprintf(pods, "report", observer.ActAnnotation+": "+u.job().Name, "report")),
	)
}

func (u *topologyUser) deploy(ctx context.Context) error {
	u.image, u.replicas = u.newToken(), 1
	u.topology = &v1alpha1.Topology{ObjectMeta: u.meta(), Spec: v1alpha1.TopologySpec{Cluster: u.at.cluster(), Definitions: u.definitions()}}
	if err := u.create(ctx, u.topology); err != nil {
		return err
	}
	return u.settle(ctx)
}

func (u *topologyUser) change(ctx context.Context, change func(*v1alpha1.TopologySpec)) error {
	if err := u.hub.patch(ctx, u.topology, func() { change(&u.topology.Spec) }); err != nil {
		return err
	}
	return u.settle(ctx)
}

func (u *topologyUser) update(ctx context.Context) error {
	u.image = u.newToken()
	return u.change(ctx, func(spec *v1alpha1.TopologySpec) { spec.Definitions = u.definitions() })
}

func (u *topologyUser) ask(ctx context.Context, request v1alpha1.TopologyRequest) error {
	request.ID = u.newToken()
	return u.change(ctx, func(spec *v1alpha1.TopologySpec) { spec.Requests = []v1alpha1.TopologyRequest{request} })
}

// scale asks for what would show if it were done twice.
func (u *topologyUser) scale(ctx context.Context) error {
	delta := int32(1)
	if u.replicas > 2 {
		delta = -1
	}
	u.replicas += delta
	return u.ask(ctx, v1alpha1.TopologyRequest{Action: v1alpha1.AskScale, Node: "Web", Delta: delta})
}

func (u *topologyUser) runJob(ctx context.Context) error {
	u.ledger.Allow(u.job())
	return u.ask(ctx, v1alpha1.TopologyRequest{Action: v1alpha1.AskRun, Workflow: "run"})
}

func (u *topologyUser) settle(ctx context.Context) error {
	return await(ctx, "its task to end", func() error {
		now, err := current(&u.actor, u.topology)
		if err != nil {
			return err
		}
		if err := says(v1alpha1.ConditionReady, now.Generation, now.Status.Conditions); err != nil {
			return err
		}
		last, web := now.Status.Tasks[len(now.Status.Tasks)-1], observer.Find[*appsv1.Deployment](u.at.seen, u.name, "web")
		if web == nil {
			return errors.New("it has no Deployment")
		}
		return errors.Join(u.ledger.Owed(u.job()), expect("the task", string(last.State)+last.Error, string(v1alpha1.TaskDone)),
			expect("the count", *web.Spec.Replicas, u.replicas), expect("the image", web.Spec.Template.Spec.Containers[0].Image, u.image))
	})
}

func (u *topologyUser) undeploy(ctx context.Context) error {
	if err := u.remove(ctx, u.topology); err != nil {
		return err
	}
	return await(ctx, "its namespace to go", func() error {
		return expect("whether it is gone", observer.Find[*corev1.Namespace](u.at.seen, "", u.name) == nil, true)
	})
}
