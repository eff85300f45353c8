package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/backing"
	"github.com/davit-io/davit/internal/client/rotations"
	"github.com/davit-io/davit/internal/client/topologies"
)

// A Tone says how much a state should worry its reader.
type Tone string

// The tones.
const (
	Failing   Tone = "failing"
	Attention Tone = "attention"
	Busy      Tone = "busy"
	Ready     Tone = "ready"
	// Idle is what has not begun, or has been left out.
	Idle Tone = "idle"
)

// Tones are in the order in which a list shows them.
var Tones = []Tone{Failing, Attention, Busy, Ready, Idle}

// A Status is a state's name with its tone.
type Status struct {
	Tone Tone
	Word string
}

// tones knows the states of every kind. One that is missing asks for attention.
var tones = map[string]Tone{
	"Failed": Failing, "Failing": Failing, "Unhealthy": Failing, "Unavailable": Failing, "Unreachable": Failing, "Missing": Failing, "Error": Failing,
	"Halted": Failing, "ClustersFailed": Failing, "Invalid": Failing,
	"Pending": Busy, "Progressing": Busy, "Moving": Busy, "Uninstalling": Busy, "Deleting": Busy, "Updating": Busy, "Leaving": Busy,
	"Soaking": Busy, "Running": Busy, "Stopping": Busy,
	"Ready": Ready, "Succeeded": Ready, "Completed": Ready, "Done": Ready, "Deployed": Ready,
	"Superseded": Idle, "Skipped": Idle, "Disabled": Idle, "Forgotten": Idle, "Initial": Idle, "Undeployed": Idle, "Purged": Idle,
}

// StatusOf gives a state of any kind its tone, and spells it as words.
func StatusOf(state string) Status {
	if state == strings.ToUpper(state) || state == strings.ToLower(state) {
		state = strings.ToUpper(state[:min(len(state), 1)]) + strings.ToLower(state[min(len(state), 1):])
	}
	var word strings.Builder
	for i, letter := range state {
		if i > 0 && unicode.IsUpper(letter) {
			word.WriteByte(' ')
			letter = unicode.ToLower(letter)
		}
		word.WriteRune(letter)
	}
	return Status{cmp.Or(tones[state], Attention), strings.NewReplacer("_", " ", "-", " ").Replace(word.String())}
}

// An Entry is what the lists show of one object. It must not be altered.
type Entry struct {
	// ObjectMeta has only the names, the labels and the resourceVersion.
	metav1.ObjectMeta
	Kind *Kind
	Status
	// Cluster is empty for the hub, and for a kind that is not [Kind.Placed].
	Cluster string
	// About says what it runs or is made of.
	About, Message string
	Updated        time.Time
	// Parent is a binding's instance, as namespace/name.
	Parent string
	// Latency is a Cluster's.
	Latency time.Duration
}

// EntryOf sums up an object of any [Kind].
func EntryOf(object ctrlclient.Object) *Entry {
	var e Entry
	switch o := object.(type) {
	case *v1alpha1.Instance:
		e = instanceEntry(o)
	case *v1alpha1.Rollout:
		s := client.SummarizeRollout(o)
		e = Entry{Kind: Rollouts, Status: StatusOf(s.State), Message: s.Message, Updated: lastChange(o.Status.Conditions)}
		e.About = fmt.Sprintf("version %d on %d of %d clusters", s.Version, s.Updated, s.Clusters)
	case *v1alpha1.Topology:
		e = topologyEntry(o)
	case *upgrademgr.RollingUpgrade:
		e = rotationEntry(o)
	case *v1alpha1.Cluster:
		s := client.SummarizeCluster(o)
		e = Entry{Kind: Clusters, Status: StatusOf(string(s.State)), Cluster: s.Name, About: s.Version, Message: s.Message, Updated: s.Since}
		e.Latency = cmp.Or(s.Latency, &metav1.Duration{}).Duration
	case *v1alpha1.ServiceBroker:
		s := backing.SummarizeBroker(o)
		e = Entry{Kind: Brokers, Status: StatusOf(string(s.State)), About: s.URL, Message: s.Message, Updated: lastChange(o.Status.Conditions)}
	case services.Object:
		e = serviceEntry(backing.Summarize(o))
	}
	if e.Updated.IsZero() {
		e.Updated = object.GetCreationTimestamp().Time
	}
	e.ObjectMeta = metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName(), Labels: object.GetLabels(), ResourceVersion: object.GetResourceVersion()}
	return &e
}

func instanceEntry(inst *v1alpha1.Instance) Entry {
	s := client.Summarize(inst)
	e := Entry{Kind: Instances, Status: StatusOf(string(s.State)), Cluster: s.Cluster, About: s.Chart, Message: s.Message, Updated: s.Updated}
	faults := slices.Concat(cmp.Or(inst.Status.Failure, &v1alpha1.Failure{}).Objects, inst.Status.Unhealthy)
	switch {
	case e.Tone == Failing && len(faults) > 0 && !strings.Contains(e.Message, faults[0].Reason):
		e.Message = faults[0].Reason + "; " + e.Message
	case s.State == client.StateReady && s.Drifted > 0:
		e.Status, e.Message = StatusOf("Drifted"), inst.Status.Drift[0].String()+" differs from the release"
	case s.State == client.StateProgressing && client.HoldOf(inst) != nil:
		e.Status = StatusOf("Retrying")
	}
	return e
}

func topologyEntry(t *v1alpha1.Topology) Entry {
	s := topologies.Summarize(t)
	e := Entry{Kind: Topologies, Status: StatusOf(cmp.Or(string(s.Phase), "Pending")), Cluster: s.Cluster, Message: s.Message, Updated: lastChange(t.Status.Conditions)}
	e.About = fmt.Sprintf("revision %d", s.Revision)
	switch phase := string(s.Phase); {
	case strings.HasSuffix(phase, "_IN_PROGRESS"):
		e.Tone = Busy
	case strings.HasSuffix(phase, "_FAILED"), s.Phase != v1alpha1.TopologyUndeployed && stalled(t.Status.Conditions):
		e.Status = StatusOf("Failed")
	case s.Phase == v1alpha1.TopologyDeployed && !s.Ready:
		e.Status = StatusOf("NotReady")
	}
	return e
}

func rotationEntry(ru *upgrademgr.RollingUpgrade) Entry {
	s := rotations.Summarize(ru)
	e := Entry{Kind: Rotations, Status: StatusOf(string(s.Status)), Cluster: s.Cluster, Message: s.Message, Updated: ru.Status.Condition(v1alpha1.ConditionReady).LastTransitionTime.Time}
	e.About = fmt.Sprintf("%s: %d of %d nodes current", cmp.Or(s.Group, ru.Spec.PlanFor), s.Processed, s.Total)
	switch {
	case s.Reason == upgrademgr.ReasonPaused:
		e.Status = StatusOf(s.Reason)
	case s.Status == upgrademgr.PhaseRunning && slices.ContainsFunc(s.Nodes, Held):
		e.Status = StatusOf("Held")
	case s.Status == upgrademgr.PhaseInit:
		e.Status = StatusOf("Pending")
	}
	return e
}

// Held reports whether a disruption budget holds a node's drain up.
func Held(m upgrademgr.Member) bool {
	return slices.ContainsFunc(m.Blocked, func(pod upgrademgr.BlockedPod) bool { return len(pod.Budgets) > 0 })
}

func serviceEntry(s backing.Summary) Entry {
	e := Entry{Kind: Services, Status: StatusOf(string(s.State)), Message: s.Message, About: fmt.Sprintf("%s, plan %s, from %s", s.Offering, s.Plan, backing.ServerName(s.Broker))}
	if s.Kind == services.BindingKind {
		e.Kind, e.Parent, e.About = Bindings, s.Instance, "Secret "+s.Secret
	}
	if s.Retired && e.Tone == Ready {
		e.Status = Status{Idle, "Retired"}
	}
	return e
}

func stalled(conditions []metav1.Condition) bool {
	return meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionStalled)
}

func lastChange(conditions []metav1.Condition) (last time.Time) {
	for _, c := range conditions {
		if c.LastTransitionTime.After(last) {
			last = c.LastTransitionTime.Time
		}
	}
	return last
}
