package inputs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

// A failingHub answers each read with one error, or with a Secret that holds nothing if that is nil.
type failingHub struct {
	client.Client
	err error
}

func (h failingHub) Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error {
	return h.err
}

func copyOf(kind, text string) content.Blob {
	return encode(sourcesCopy{Salt: "s", Parts: []part{{Kind: kind, Path: "password", Text: []byte(text)}}})
}

func revision(number int, copied content.Blob) v1alpha1.Revision {
	return v1alpha1.Revision{Number: number, Inputs: v1alpha1.Snapshot{ValuesFrom: copied.Digest}}
}

func TestMaskingFailsClosedWhileACopyCannotBeRead(t *testing.T) {
	readable, stored := copyOf(KindSecret, "readable"), copyOf(KindSecret, "stored")
	places := map[string]func(*v1alpha1.InstanceStatus, *v1alpha1.Snapshot){
		"the deployed revision": func(s *v1alpha1.InstanceStatus, _ *v1alpha1.Snapshot) {
			s.History = append(s.History, revision(1, stored))
		},
		"the operation": func(s *v1alpha1.InstanceStatus, _ *v1alpha1.Snapshot) {
			s.Operation = &v1alpha1.Operation{Inputs: v1alpha1.Snapshot{ValuesFrom: stored.Digest}}
		},
		"the plan": func(_ *v1alpha1.InstanceStatus, planned *v1alpha1.Snapshot) { planned.ValuesFrom = stored.Digest },
	}
	for name, tt := range map[string]struct {
		err   error
		fails bool
	}{
		"the hub fails":               {apierrors.NewInternalError(errors.New("etcd has no leader")), true},
		"the hub is overloaded":       {apierrors.NewTooManyRequests("later", 1), true},
		"the credentials are refused": {apierrors.NewUnauthorized("expired"), true},
		"the hub does not answer":     {context.DeadlineExceeded, true},
		// To fail on these would keep a release from being mended or removed.
		"the copy is lost":                 {err: apierrors.NewNotFound(corev1.Resource("secrets"), "copy")},
		"the copy is ruined":               {},
		"the copy is kept from the caller": {err: apierrors.NewForbidden(corev1.Resource("secrets"), "copy", errors.New("no"))},
	} {
		for place, put := range places {
			inst := &v1alpha1.Instance{Status: v1alpha1.InstanceStatus{Revision: 1, History: []v1alpha1.Revision{revision(2, readable)}}}
			var planned v1alpha1.Snapshot
			put(&inst.Status, &planned)
			got, err := (&Resolver{Store: content.NewStore(failingHub{err: tt.err})}).Secrets(t.Context(), inst, planned, []content.Blob{readable})
			if tt.fails && (!errors.Is(err, tt.err) || got != nil) || !tt.fails && (err != nil || len(got) != 1) {
				t.Errorf("%s, for %s: got %v, %v", name, place, got, err)
			}
		}
	}
}

func TestMaskingLearnsWhatSecretsGaveToLiveRevisions(t *testing.T) {
	file := encode(sourcesCopy{Salt: "s", Parts: []part{{Kind: KindSecret, Text: []byte("key: {list: [nested], port: 5432}")}}})
	copies := []content.Blob{copyOf(KindSecret, "superseded"), copyOf(KindSecret, "deployed"), copyOf("ConfigMap", "public"), file}
	inst := &v1alpha1.Instance{Status: v1alpha1.InstanceStatus{Revision: 2}}
	for i, copied := range copies {
		inst.Status.History = append(inst.Status.History, revision(i+1, copied))
	}
	secrets, err := (&Resolver{}).Secrets(t.Context(), inst, v1alpha1.Snapshot{}, copies)
	var got []string
	for _, secret := range secrets {
		got = append(got, fmt.Sprint(secret.Object["stringData"]))
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{"[deployed]", "[nested]"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
