package survey

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

// The limits that hold unless a spec sets others, in seconds.
const (
	DefaultDrainTimeout       = 900
	DefaultReplacementTimeout = 900
	defaultScriptTimeout      = 600
	defaultNodeLeaveTimeout   = 120
)

const (
	// maxSeconds, some 68 years, keeps a duration from overflowing.
	maxSeconds = 1<<31 - 1
	// maxGroupName is AWS's limit.
	maxGroupName = 255
	// maxJoinTime is how long an instance is given to become a Node, before it counts as one that never will.
	maxJoinTime = 5 * time.Minute
)

// Defaults are the operator's, for what a spec leaves open.
type Defaults struct {
	// DrainTimeout is in seconds, as in a spec.
	DrainTimeout        int
	IgnoreDrainFailures bool
}

// Settings are a valid spec with nothing left open.
type Settings struct {
	Group                         string
	Eager, Uniform                bool
	IgnoreDrainFailures           bool
	SoftTaint, LeaveLoadBalancers bool
	// DrainTimeout is zero for no limit.
	DrainTimeout                                        time.Duration
	NodeInterval, PostDrainWait, LoadBalancerDelay      time.Duration
	ReplacementTimeout, ScriptTimeout, NodeLeaveTimeout time.Duration
	// Scripts has those that are not blank, by the step that runs them.
	Scripts map[v1alpha1.Step]Script

	canary, forceRefresh bool
	size                 int
	percent              bool
	gates                []v1alpha1.ReadinessGate
}

// A Script is text for a shell, with the field that has it.
type Script struct{ Field, Text string }

// Seconds is a spec's number of seconds as a duration, which is never below zero.
func Seconds[N int | int64](n N) time.Duration {
	return time.Duration(min(max(n, 0), maxSeconds)) * time.Second
}

// Resolve checks a spec. Its error names the field.
func Resolve(spec *v1alpha1.RollingUpgradeSpec, defaults Defaults) (Settings, error) {
	s := Settings{
		Group: cmp.Or(spec.AsgName, spec.PlanFor), canary: spec.Canary, forceRefresh: spec.ForceRefresh, gates: spec.ReadinessGates,
		IgnoreDrainFailures: ptr.Deref(spec.IgnoreDrainFailures, defaults.IgnoreDrainFailures),
		SoftTaint:           ptr.Deref(spec.SoftTaint, true),
		LeaveLoadBalancers:  ptr.Deref(spec.LeaveLoadBalancers, true),
		DrainTimeout:        Seconds(ptr.Deref(spec.Strategy.DrainTimeout, defaults.DrainTimeout)),
		NodeInterval:        Seconds(spec.NodeIntervalSeconds),
		PostDrainWait:       max(Seconds(spec.PostDrainDelaySeconds), Seconds(spec.PostDrain.WaitSeconds)),
		ReplacementTimeout:  Seconds(cmp.Or(spec.ReplacementTimeoutSeconds, DefaultReplacementTimeout)),
		ScriptTimeout:       Seconds(cmp.Or(spec.ScriptTimeoutSeconds, defaultScriptTimeout)),
		NodeLeaveTimeout:    Seconds(cmp.Or(spec.NodeLeaveTimeoutSeconds, defaultNodeLeaveTimeout)),
		Scripts: map[v1alpha1.Step]Script{
			v1alpha1.StepPreDrainScript:  {"preDrain.script", spec.PreDrain.Script},
			v1alpha1.StepPostDrainScript: {"postDrain.script", spec.PostDrain.Script},
			v1alpha1.StepPostWait:        {"postDrain.postWaitScript", spec.PostDrain.PostWaitScript},
			v1alpha1.StepPostTerminate:   {"postTerminate.script", spec.PostTerminate.Script},
		},
	}
	maps.DeleteFunc(s.Scripts, func(_ v1alpha1.Step, script Script) bool { return strings.TrimSpace(script.Text) == "" })
	if s.LeaveLoadBalancers {
		s.LoadBalancerDelay = Seconds(spec.LoadBalancerDelaySeconds)
	}
	var modeErr, typeErr, sizeErr error
	s.Eager, modeErr = either("strategy.mode", spec.Strategy.Mode, v1alpha1.ModeLazy, v1alpha1.ModeEager)
	s.Uniform, typeErr = either("strategy.type", spec.Strategy.Type, v1alpha1.RandomUpdate, v1alpha1.UniformAcrossAzUpdate)
	s.size, s.percent, sizeErr = parseSize(spec.Strategy.MaxUnavailable)
	return s, cmp.Or(checkNames(spec), modeErr, typeErr, sizeErr, checkTimes(spec))
}

// either reports whether a field, in any case, has the second of its two values. The first is the default.
func either(field, value, first, second string) (bool, error) {
	if value != "" && !strings.EqualFold(value, first) && !strings.EqualFold(value, second) {
		return false, fmt.Errorf("spec.%s is %.40q: use %s or %s", field, value, first, second)
	}
	return strings.EqualFold(value, second), nil
}

func parseSize(value *intstr.IntOrString) (size int, percent bool, err error) {
	switch {
	case value == nil:
		return 1, false, nil
	case value.Type == intstr.Int && value.IntVal >= 0:
		return max(int(value.IntVal), 1), false, nil
	case value.Type == intstr.String:
		digits, percent := strings.CutSuffix(value.StrVal, "%")
		if n, err := strconv.ParseUint(digits, 10, 8); err == nil && n <= 100 && (n > 0 || !percent) {
			return max(int(n), 1), percent, nil
		}
	}
	return 0, false, fmt.Errorf("spec.strategy.maxUnavailable is %.40q: use a number of nodes (at most 100 if it is in quotes), or a whole percentage from 1%% to 100%%", value.String())
}

func checkNames(spec *v1alpha1.RollingUpgradeSpec) error {
	switch name := spec.AsgName + spec.PlanFor; {
	case strings.TrimSpace(name) == "":
		return errors.New("spec.asgName is empty: name the Auto Scaling group")
	case spec.AsgName != "" && spec.PlanFor != "":
		return errors.New("spec.asgName and spec.planFor exclude each other: set one")
	case len([]rune(name)) > maxGroupName:
		return fmt.Errorf("spec.asgName has more than %d characters, which no Auto Scaling group's name has", maxGroupName)
	case spec.Cluster != "" && len(validation.IsDNS1123Subdomain(spec.Cluster)) > 0:
		return fmt.Errorf("spec.cluster is %.80q, which is no name of a Cluster", spec.Cluster)
	}
	return nil
}

func checkTimes(spec *v1alpha1.RollingUpgradeSpec) error {
	if limit := ptr.Deref(spec.Strategy.DrainTimeout, 0); limit < -1 {
		return fmt.Errorf("spec.strategy.drainTimeout is %d: use a number of seconds, or 0 or -1 for no limit", limit)
	}
	// upgrade-manager took a pause below zero for none, so those pass.
	added := map[string]int{
		"loadBalancerDelaySeconds": spec.LoadBalancerDelaySeconds, "replacementTimeoutSeconds": spec.ReplacementTimeoutSeconds,
		"scriptTimeoutSeconds": spec.ScriptTimeoutSeconds, "nodeLeaveTimeoutSeconds": spec.NodeLeaveTimeoutSeconds,
		"ttlSecondsAfterFinished": ptr.Deref(spec.TTLSecondsAfterFinished, 0),
	}
	for _, field := range slices.Sorted(maps.Keys(added)) {
		if added[field] < 0 {
			return fmt.Errorf("spec.%s is %d, and cannot be below zero", field, added[field])
		}
	}
	return nil
}

// Mode is lazy or eager.
func (s Settings) Mode() string {
	if s.Eager {
		return v1alpha1.ModeEager
	}
	return v1alpha1.ModeLazy
}

// JoinTime is how long an instance is given to become a Node. It ends before the wait for capacity does.
func (s Settings) JoinTime() time.Duration { return min(maxJoinTime, s.ReplacementTimeout/2) }

// missingLabel names a label that the gates ask for and a Node lacks, or is empty.
func (s Settings) missingLabel(labels map[string]string) string {
	for _, gate := range s.gates {
		for _, key := range slices.Sorted(maps.Keys(gate.MatchLabels)) {
			if labels[key] != gate.MatchLabels[key] {
				return key + "=" + gate.MatchLabels[key]
			}
		}
	}
	return ""
}
