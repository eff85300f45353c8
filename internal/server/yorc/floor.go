package yorc

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/kube"
)

// The log of a purged deployment goes, and may have had the highest index. A ConfigMap keeps that, so that the streams
// of all deployments never fall back.
const (
	floorName = "davit-yorc-index"
	floorKey  = "index"
)

// readFloor returns the ConfigMap, which has no resourceVersion if it is yet to be created.
func (a *api) readFloor(ctx context.Context) (*corev1.ConfigMap, error) {
	kept := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: a.Namespace, Name: floorName}}
	if err := a.callers.Operator.Hub().Get(ctx, ctrlclient.ObjectKeyFromObject(kept), kept); ctrlclient.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the ConfigMap %s: %w", floorName, err)
	}
	index, _ := strconv.ParseUint(kept.Data[floorKey], 10, 64) // none is zero
	// After a restore into another etcd, indexes have begun anew.
	if written, _ := strconv.ParseUint(kept.ResourceVersion, 10, 64); index > written {
		index = 0
	}
	a.floor.Store(index)
	return kept, nil
}

// raiseFloor must run at least once while a purged deployment's log stays.
func (a *api) raiseFloor(ctx context.Context) error {
	reader := topologies.On(a.callers.Operator).Log(a.Namespace, "")
	last, err := reader.Last(ctx)
	if err != nil || last <= a.floor.Load() {
		return err
	}
	pages, err := reader.After(ctx, last-1)
	if err != nil || !slices.ContainsFunc(pages, endsLog) {
		return err
	}
	kept, err := a.readFloor(ctx)
	if err != nil || last <= a.floor.Load() {
		return err
	}
	kept.Data = map[string]string{floorKey: strconv.FormatUint(last, 10)}
	if hub := a.callers.Operator.Hub(); kept.ResourceVersion == "" {
		err = hub.Create(ctx, kept)
	} else {
		err = hub.Update(ctx, kept)
	}
	if kube.IsRace(err) {
		return nil // the next turn reads what another replica has written, or tries again
	}
	if err != nil {
		return fmt.Errorf("writing the ConfigMap %s: %w", floorName, err)
	}
	a.floor.Store(last)
	return nil
}

func endsLog(page chronicle.Page) bool {
	return slices.ContainsFunc(page.Entries, func(e v1alpha1.LogEntry) bool {
		return e.Kind == v1alpha1.EventDeployment && strings.EqualFold(e.Text, string(v1alpha1.TopologyPurged))
	})
}
