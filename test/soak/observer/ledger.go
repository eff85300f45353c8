package observer

import (
	"errors"
	"fmt"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The marks that the soak's charts and users put on objects.
const (
	// ActAnnotation names what a pod does, which must happen no more often than a user has asked for.
	ActAnnotation = "soak.davit.io/act"
	// PasswordAnnotation has the generated password that a pod was given.
	PasswordAnnotation = "soak.davit.io/password"
	// TokenAnnotation says which change has written an object. Changes must arrive in the order in which they were asked for.
	TokenAnnotation = "soak.davit.io/token"
	// BystanderLabel is on objects that are not davit's, and must never change.
	BystanderLabel = "soak.davit.io/bystander"

	releaseAnnotation = "meta.helm.sh/release-name"
)

// An Act is a hook or a Job on one cluster.
type Act struct{ Cluster, Name string }

type account struct {
	allowed, started int
	password         string
}

// A Ledger holds each change against what the users have asked for. It is safe for concurrent use.
type Ledger struct {
	violation func(error)

	mu     sync.Mutex
	acts   map[Act]account
	starts int
	// tokens are those that each object may yet get, in order.
	tokens map[tokenKey][]string
	drains drains
}

// NewLedger returns one that reports to violation.
func NewLedger(violation func(error)) *Ledger {
	return &Ledger{violation: violation, acts: map[Act]account{}, tokens: map[tokenKey][]string{}, drains: newDrains()}
}

// See judges a change.
func (l *Ledger) See(c Change) {
	if pod := runnable(c.After); pod != nil && runnable(c.Before) == nil && pod.Annotations[ActAnnotation] != "" {
		l.start(Act{c.Cluster, pod.Annotations[ActAnnotation]}, pod.Annotations[PasswordAnnotation])
	}
	l.mu.Lock()
	err := errors.Join(l.seeToken(c), l.drains.see(c))
	l.mu.Unlock()
	if err != nil {
		l.violation(err)
	}
	if c.Before == nil {
		return
	}
	if c.Before.GetLabels()[BystanderLabel] != "" && !isHeartbeat(c) {
		l.violation(fmt.Errorf("%s on %s is another owner's, and was touched", Name(c.Before), c.Cluster))
	}
	if was := c.Before.GetAnnotations()[releaseAnnotation]; was != "" && c.After != nil && c.After.GetAnnotations()[releaseAnnotation] != was {
		l.violation(fmt.Errorf("%s on %s was taken from release %s", Name(c.Before), c.Cluster, was))
	}
}

// runnable gives the pod of a Job that is not suspended, or a Pod of nobody's that has no gate. A Job's own retries are no starts.
func runnable(object client.Object) *metav1.ObjectMeta {
	switch object := object.(type) {
	case *batchv1.Job:
		if suspend := object.Spec.Suspend; suspend == nil || !*suspend {
			return &object.Spec.Template.ObjectMeta
		}
	case *corev1.Pod:
		if len(object.OwnerReferences) == 0 && len(object.Spec.SchedulingGates) == 0 {
			return &object.ObjectMeta
		}
	}
	return nil
}

func (l *Ledger) change(act Act, change func(*account)) account {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.acts[act]
	change(&a)
	l.acts[act] = a
	return a
}

func (l *Ledger) start(act Act, password string) {
	a := l.change(act, func(a *account) { a.started, a.password, l.starts = a.started+1, password, l.starts+1 })
	if a.started > a.allowed {
		l.violation(fmt.Errorf("%s has started once too often on %s: %d times, of %d asked for", act.Name, act.Cluster, a.started, a.allowed))
	}
}

// Allow lets each act start once more.
func (l *Ledger) Allow(acts ...Act) {
	for _, act := range acts {
		l.change(act, func(a *account) { a.allowed++ })
	}
}

// Owed fails for an act that was allowed and has not started.
func (l *Ledger) Owed(acts ...Act) error {
	for _, act := range acts {
		if a := l.change(act, func(*account) {}); a.started < a.allowed {
			return fmt.Errorf("%s has not started on %s", act.Name, act.Cluster)
		}
	}
	return nil
}

// Password is the one that an act had at its last start.
func (l *Ledger) Password(act Act) string { return l.change(act, func(*account) {}).password }

// Starts counts those of all acts.
func (l *Ledger) Starts() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.starts
}
