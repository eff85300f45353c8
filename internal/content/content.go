// Package content keeps charts and values on the hub, addressed by digest.
//
// A piece of content is one immutable Secret, its head, named after the digest.
// What does not fit in it goes into chunks that the head owns, so Kubernetes
// deletes them with it. Such a head is created first and lists its chunks last:
// until then the content counts as missing, and any writer can finish it.
//
// Content is collected with its last user. The collector marks a head, looks
// for users without a cache, and deletes the head only if it is still as it was
// marked. A writer calls [Store.Put] before and again after it writes the object
// that refers to the content. So the collector sees that object, or the second
// Put removes the mark in time, or it finds the content gone and uploads it again.
package content

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// MaxSize is the most bytes that a piece of content may have. It has room for the largest chart with its tar headers.
const MaxSize = 160 << 20

var (
	// ErrMissing means that the content is not on the hub. A writer may be about to upload it.
	ErrMissing = errors.New("not on the hub")
	// ErrCorrupt means that what is on the hub does not match its digest.
	ErrCorrupt = errors.New("corrupt")
)

// A Blob is content with its digest.
type Blob struct {
	Digest v1alpha1.ContentDigest
	Data   []byte
}

// NewBlob computes the digest of data, which must not be changed afterwards.
func NewBlob(data []byte) Blob {
	return Blob{Digest: v1alpha1.ContentDigest(fmt.Sprintf("sha256:%x", sha256.Sum256(data))), Data: data}
}
