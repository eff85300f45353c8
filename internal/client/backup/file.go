// Package backup saves davit's objects on a hub, and brings them back on another.
//
// A status is a journal, and cannot be created together with its object. So a restore creates each object under a mark that keeps
// the operator off it, writes the statuses, and takes the marks off only when all is there. Every step can be repeated.
package backup

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	format = "davit.io/backup/v1"
	// maxSize bounds what a file may unpack to.
	maxSize = 8 << 30
)

// A Backup is a hub at one moment. It holds secrets in the clear.
type Backup struct {
	Format  string                       `json:"format"`
	Time    time.Time                    `json:"time"`
	Objects []*unstructured.Unstructured `json:"objects"`
}

// Write stores the backup as JSON, packed by gzip, whose checksum shows a file that is cut short or damaged.
func (b *Backup) Write(w io.Writer) error {
	packer := gzip.NewWriter(w)
	return errors.Join(json.NewEncoder(packer).Encode(b), packer.Close())
}

// Read reads and checks what Write has stored. Its errors quote nothing of it.
func Read(r io.Reader) (*Backup, error) { return read(r, maxSize) }

func read(r io.Reader, limit int64) (*Backup, error) {
	// It is measured first, so that one that is too large takes no more memory than it does packed.
	var packed, text bytes.Buffer
	if err := unpack(io.Discard, io.TeeReader(r, &packed), limit); err != nil {
		return nil, err
	}
	if err := unpack(&text, &packed, limit); err != nil {
		return nil, err
	}
	b := &Backup{}
	switch err := json.Unmarshal(text.Bytes(), b); {
	case b.Format != "" && b.Format != format:
		return nil, fmt.Errorf("it has the format %.40q, and this davit reads %q", b.Format, format)
	case err != nil || b.Format == "":
		return nil, errors.New("it is no file of `davit backup`")
	}
	for i, object := range b.Objects {
		if object == nil || object.GetName() == "" || object.GetUID() == "" {
			return nil, fmt.Errorf("its object %d has no name or no UID", i+1)
		}
		if kindOf(object) == nil {
			return nil, fmt.Errorf("it has a %.40s of %.60s, which this davit does not restore: use the version that made it", object.GetKind(), object.GetAPIVersion())
		}
	}
	return b, nil
}

func unpack(to io.Writer, packed io.Reader, limit int64) error {
	unpacker, err := gzip.NewReader(packed)
	if err != nil {
		return errors.New("it is no file of `davit backup`")
	}
	switch size, err := io.Copy(to, io.LimitReader(unpacker, limit+1)); {
	case err != nil:
		return fmt.Errorf("it is damaged or cut short: %w", err)
	case size > limit:
		return fmt.Errorf("it unpacks to more than the limit of %d MiB", limit>>20)
	}
	return nil
}

// A Count is how many objects there are of a kind.
type Count struct {
	Kind    string `json:"kind"`
	Objects int    `json:"objects"`
}

// Counts leaves out the kinds that have none.
func (b *Backup) Counts() (counts []Count) {
	for _, k := range kinds {
		if n := len(b.of(k)); n > 0 {
			counts = append(counts, Count{k.name, n})
		}
	}
	return counts
}

func (b *Backup) of(k *kind) (objects []*unstructured.Unstructured) {
	for _, object := range b.Objects {
		if k.has(object) {
			objects = append(objects, object)
		}
	}
	return objects
}
