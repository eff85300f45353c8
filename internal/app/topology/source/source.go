// Package source turns what a Topology refers to into a compiled topology.
package source

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/lru"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/tosca"
)

const cached = 256

// storedInputs is the form of a Topology's inputs on the hub.
type storedInputs struct {
	Salt   string            `json:"salt,omitempty"`
	Inputs map[string]string `json:"inputs"`
}

func (s storedInputs) blob() content.Blob {
	text, _ := json.Marshal(s) // strings always encode
	return content.NewBlob(text)
}

// StoreInputs makes the content of spec.storedInputs. Its digest is new each time.
func StoreInputs(inputs map[string]string) content.Blob {
	return storedInputs{Salt: rand.Text(), Inputs: inputs}.blob()
}

// ReadInputs reads such content. An empty digest has none.
func ReadInputs(ctx context.Context, store *content.Store, namespace string, digest v1alpha1.ContentDigest) (map[string]string, error) {
	if digest == "" {
		return nil, nil
	}
	text, err := store.Get(ctx, namespace, digest)
	if err != nil {
		return nil, fmt.Errorf("reading the inputs: %w", err)
	}
	var stored storedInputs
	if json.Unmarshal(text, &stored) != nil {
		return nil, &InvalidError{errors.New("storedInputs names content that holds no inputs")}
	}
	return stored.Inputs, nil
}

// Texts gives a spec's inline inputs as the compiler takes them.
func Texts(inputs map[string]apiextensionsv1.JSON) map[string]string {
	texts := make(map[string]string, len(inputs))
	for name, value := range inputs {
		var text string
		if json.Unmarshal(value.Raw, &text) != nil {
			text = string(value.Raw)
		}
		texts[name] = text
	}
	return texts
}

// Wanted is the snapshot of a spec, with the copies of what the spec has inline.
func Wanted(spec *v1alpha1.TopologySpec) (snapshot v1alpha1.TopologySnapshot, copies []content.Blob) {
	snapshot = v1alpha1.TopologySnapshot{Archive: spec.Archive, StoredInputs: spec.StoredInputs, Prefix: spec.Prefix}
	if spec.Archive == "" {
		copies = append(copies, content.NewBlob([]byte(spec.Definitions)))
		snapshot.Archive = copies[0].Digest
	}
	if len(spec.Inputs) > 0 {
		inputs := storedInputs{Inputs: Texts(spec.Inputs)}.blob()
		snapshot.Inputs, copies = inputs.Digest, append(copies, inputs)
	}
	return snapshot, copies
}

// An InvalidError is a fault of the archive or the inputs, which trying again does not mend.
type InvalidError struct{ error }

func (e *InvalidError) Unwrap() error { return e.error }

// IsInvalid reports whether err is or wraps an InvalidError.
func IsInvalid(err error) bool {
	_, invalid := errors.AsType[*InvalidError](err)
	return invalid
}

// A Compiler remembers its recent results. It is safe for concurrent use.
type Compiler struct {
	store   *content.Store
	results *lru.Cache
}

// NewCompiler reads with the rights of a store.
func NewCompiler(store *content.Store) *Compiler { return &Compiler{store, lru.New(cached)} }

// Deployed compiles the revision that a Topology's tasks go by.
func (c *Compiler) Deployed(ctx context.Context, t *v1alpha1.Topology) (*tosca.Topology, error) {
	return c.Compile(ctx, t, t.Status.Deployed, t.Status.Namespace)
}

// Compile compiles a snapshot for a Topology, with the default namespace of its objects.
func (c *Compiler) Compile(ctx context.Context, t *v1alpha1.Topology, snapshot v1alpha1.TopologySnapshot, namespace string) (*tosca.Topology, error) {
	type result struct {
		compiled *tosca.Topology
		err      error
	}
	key := fmt.Sprint(t.Namespace, "/", t.ID(), "/", namespace, snapshot)
	if known, ok := c.results.Get(key); ok {
		return known.(result).compiled, known.(result).err
	}
	data, err := c.store.Get(ctx, t.Namespace, snapshot.Archive)
	if err != nil {
		return nil, fmt.Errorf("reading the archive: %w", err)
	}
	inputs := map[string]string{}
	for _, digest := range []v1alpha1.ContentDigest{snapshot.Inputs, snapshot.StoredInputs} {
		layer, err := ReadInputs(ctx, c.store, t.Namespace, digest)
		if err != nil {
			return nil, err
		}
		maps.Copy(inputs, layer)
	}
	var r result
	archive, err := tosca.ParseArchive(data)
	if err == nil {
		r.compiled, err = tosca.Compile(archive, tosca.Options{ID: t.ID(), Namespace: namespace, Inputs: inputs, LegacyPrefix: snapshot.Prefix})
	}
	if err != nil {
		r.err = &InvalidError{err}
	}
	c.results.Add(key, r)
	return r.compiled, r.err
}
