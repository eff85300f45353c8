package rotation

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

// prefix keeps upgrade-manager's dashboards working.
const prefix = "upgrade_manager_"

var (
	resourceStatus = gauge("resource_status", "A RollingUpgrade's status: 0 for init or running, 1 for completed, -1 for error.", "resource_name")
	totalNodes     = gauge("total_nodes", "The desired capacity of the group.", "group")
	nodesProcessed = gauge("nodes_processed", "The desired capacity of the group, less what is stale.", "group")
	processingTime = summary("total_processing_time_seconds", "The time that completed rotations took.")
	rotationTime   = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: prefix + "node_rotation_total_seconds", Help: "The time that it took to replace a node.", Buckets: []float64{10, 30, 60, 90, 120, 180, 300, 600, 900},
	})
	stepTimes = map[v1alpha1.Step]*prometheus.SummaryVec{}
)

func gauge(name, help, label string) *prometheus.GaugeVec {
	return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: prefix + name, Help: help}, []string{label})
}

func summary(name, help string) *prometheus.SummaryVec {
	return prometheus.NewSummaryVec(prometheus.SummaryOpts{Name: prefix + name, Help: help}, []string{"group"})
}

// registerMetrics is called only where rotations are enabled, so that other operators show none of these.
var registerMetrics = sync.OnceFunc(func() {
	metrics.Registry.MustRegister(resourceStatus, totalNodes, nodesProcessed, processingTime, rotationTime)
	for _, step := range steps[:rank(v1alpha1.StepCompleted)] {
		stepTimes[step] = summary("node_"+string(step)+"_seconds", "The time that nodes spent in the step "+string(step)+".")
		metrics.Registry.MustRegister(stepTimes[step])
	}
})

// A sample is one node's time in one step.
type sample struct {
	step v1alpha1.Step
	took time.Duration
}

// observe takes in the stored status of a rotation that runs, or has just ended.
func observe(ru *v1alpha1.RollingUpgrade, samples []sample) {
	group, status := ru.Spec.AsgName, &ru.Status
	if showStatus(ru); group == "" || status.Journal.Target == "" {
		return
	}
	totalNodes.WithLabelValues(group).Set(float64(status.TotalNodes))
	nodesProcessed.WithLabelValues(group).Set(float64(status.NodesProcessed))
	for _, s := range samples {
		if s.step == v1alpha1.StepTotal {
			rotationTime.Observe(s.took.Seconds())
		} else if times := stepTimes[s.step]; times != nil {
			times.WithLabelValues(group).Observe(s.took.Seconds())
		}
	}
	if took, err := time.ParseDuration(status.TotalProcessingTime); err == nil && status.CurrentStatus == v1alpha1.PhaseCompleted {
		processingTime.WithLabelValues(group).Observe(took.Seconds())
	}
}

func showStatus(ru *v1alpha1.RollingUpgrade) {
	if ru.Spec.PlanFor == "" {
		resourceStatus.WithLabelValues(ru.Name).Set(map[v1alpha1.Phase]float64{v1alpha1.PhaseCompleted: 1, v1alpha1.PhaseError: -1}[ru.Status.CurrentStatus])
	}
}

func forgetMetrics(name string) { resourceStatus.DeleteLabelValues(name) }
