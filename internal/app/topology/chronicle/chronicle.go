// Package chronicle keeps the events and the log of Topologies on the hub.
//
// Entries are stored in pages, each an immutable Secret. A page's index is its resourceVersion. So indexes grow across
// Topologies, writers and restarts, and a reader that has seen one index has seen all before it.
package chronicle

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	prefix = "davit.log."
	// uidLabel is on each page, and has the UID of its Topology.
	uidLabel       = "davit.io/log"
	sizeAnnotation = "davit.io/size"
	dataKey        = "page"
	secretType     = "davit.io/log"
	// maxExpanded is far above what is written. A tenant can write Secrets too.
	maxExpanded = 16 << 20
)

// A Page is entries that were stored together.
type Page struct {
	// Index is set when it is read.
	Index uint64 `json:"-"`
	// Deployment is the Topology's ID.
	Deployment string              `json:"deployment"`
	Entries    []v1alpha1.LogEntry `json:"entries"`
	// Cursors say how far pods have been relayed, this page included.
	Cursors map[string]string `json:"cursors,omitempty"`
}

// TopologyOf names the Topology whose log a Secret of that name is a page of.
func TopologyOf(secret string) (name string, isPage bool) {
	rest, isPage := strings.CutPrefix(secret, prefix)
	name, _, _ = strings.Cut(rest, ".")
	return name, isPage
}

func indexOf(page metav1.Object) uint64 {
	index, _ := strconv.ParseUint(page.GetResourceVersion(), 10, 64) // the API server's are numbers
	return index
}

func uidOf(page metav1.Object) types.UID { return types.UID(page.GetLabels()[uidLabel]) }

func encode(t *v1alpha1.Topology, name string, page Page) *corev1.Secret {
	var data bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // that is a level
	_ = json.NewEncoder(packer).Encode(page)                // strings and times, into memory
	_ = packer.Close()
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: t.Namespace, Name: fmt.Sprintf("%s%s.%.8s.%s", prefix, t.Name, t.UID, name),
			Labels:      map[string]string{v1alpha1.TopologyLabel: t.Name, uidLabel: string(t.UID)},
			Annotations: map[string]string{sizeAnnotation: strconv.Itoa(data.Len())},
		},
		Type: secretType, Immutable: new(true), Data: map[string][]byte{dataKey: data.Bytes()},
	}
}

// decode makes a page that is damaged say so, since it must not stop the reading of all others.
func decode(secret *corev1.Secret) Page {
	var page Page
	text, err := gzip.NewReader(bytes.NewReader(secret.Data[dataKey]))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(text, maxExpanded)).Decode(&page)
	}
	if err != nil {
		page = Page{Deployment: secret.Labels[v1alpha1.TopologyLabel], Entries: []v1alpha1.LogEntry{{
			Time: metav1.MicroTime(secret.CreationTimestamp), Level: v1alpha1.LevelWarn, Text: "The Secret " + secret.Name + " is no page of a log",
		}}}
	}
	page.Index = indexOf(secret)
	return page
}
