package rotation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/kube"
)

// component is what dashboards select these events by.
const component = "upgrade-manager"

// A notice is an event in upgrade-manager's form.
type notice struct {
	reason string
	// about tells it from others of its reason. Its name is made of both, so a successor repeats none.
	about   string
	warning bool
	status  string
	// key is the field of the message that has text.
	key, text string
}

const inProgress = "in-progress"

func (p *pass) tellStarted() {
	p.events = append(p.events, notice{reason: v1alpha1.EventStarted, status: "started", key: "msg", text: "the rotation has started"})
}

func (p *pass) tellInstanceStarted(node v1alpha1.StaleNode) {
	p.events = append(p.events, notice{reason: v1alpha1.EventInstanceStarted, about: node.InstanceID, status: inProgress, key: "msg",
		text: fmt.Sprintf("replacing instance %s in zone %s: %s", node.InstanceID, node.Zone, node.Why)})
}

func (p *pass) tellInstanceFinished(node v1alpha1.StaleNode, done, errors int) {
	p.events = append(p.events, notice{reason: v1alpha1.EventInstanceFinished, about: node.InstanceID, status: inProgress, key: "msg",
		text: fmt.Sprintf("finished with instance %s: %d/%d of its batch done, %d errors", node.InstanceID, done, len(p.status.Batch), errors)})
}

func (p *pass) tellFinished(message string) {
	phase := p.status.CurrentStatus
	p.events = append(p.events, notice{reason: v1alpha1.EventFinished, about: string(phase), warning: phase == v1alpha1.PhaseError, status: string(phase), key: "info", text: message})
}

func (p *pass) warn(about, format string, args ...any) {
	p.events = append(p.events, notice{reason: v1alpha1.EventWarning, about: about, warning: true, status: inProgress, key: "msg", text: fmt.Sprintf(format, args...)})
}

// tellDeleted names what a rotation that was deleted on its way leaves behind.
func (r *reconciler) tellDeleted(ctx context.Context, ru *v1alpha1.RollingUpgrade) {
	if ru.Status.CurrentStatus != v1alpha1.PhaseRunning {
		return
	}
	text := "deleted while it ran: its drains are stopped and its cordons lifted" + leftInStandby(ru.Status.Standby)
	ctrl.LoggerFrom(ctx).Info(text)
	r.publish(ctx, ru, []notice{{reason: v1alpha1.EventWarning, about: "deleted", warning: true, status: "deleted", key: "msg", text: text}})
}

// publish creates events. One that cannot be stops nothing.
func (r *reconciler) publish(ctx context.Context, ru *v1alpha1.RollingUpgrade, notices []notice) {
	if ru.Spec.PlanFor != "" {
		return
	}
	err := kube.Each(notices, func(_ int, n notice) error { return client.IgnoreAlreadyExists(r.hub.Create(ctx, n.event(ru))) })
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot create an event")
	}
}

func (n notice) event(ru *v1alpha1.RollingUpgrade) *corev1.Event {
	message, _ := json.Marshal(map[string]string{ // strings always encode
		"status": n.status, "asgName": condition.Cut(ru.Spec.AsgName), "strategy": condition.Cut(cmp.Or(ru.Spec.Strategy.Type, v1alpha1.RandomUpdate)), n.key: condition.Cut(n.text),
	})
	run := ru.Status.StartTime
	if n.reason == v1alpha1.EventStarted {
		// A start that could not be stored is made again, at a later time.
		run = ""
	}
	id, now := sha256.Sum256(fmt.Appendln(nil, ru.UID, run, n.reason, n.about)), metav1.Now()
	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: ru.Namespace, Name: fmt.Sprintf("%s.%.8x", strings.TrimRight(fmt.Sprintf("%.200s", ru.Name), ".-"), id)},
		InvolvedObject: corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind, Namespace: ru.Namespace, Name: ru.Name, UID: ru.UID},
		Reason:         n.reason, Message: string(message), Type: corev1.EventTypeNormal,
		Source: corev1.EventSource{Component: component}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if n.warning {
		event.Type = corev1.EventTypeWarning
	}
	return event
}
