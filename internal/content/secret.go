package content

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	// Label is "true" on every Secret that holds content.
	Label = "davit.io/content"
	// SecretType is the type of those Secrets.
	SecretType corev1.SecretType = "davit.io/content"
	// UnusedAnnotation is the collector's mark on a head that it means to delete.
	UnusedAnnotation = "davit.io/unused"

	// chunksAnnotation is on a head that holds no data itself: uploading, and then a chunkSet.
	chunksAnnotation = "davit.io/chunks"
	uploading        = "uploading"

	namePrefix = "davit-content-"
	dataKey    = "zstd"
	// chunkSize leaves room for metadata in the 1 MiB that a Secret may have.
	chunkSize = 950 << 10
	maxChunks = MaxSize/chunkSize + 2
)

var (
	headName        = regexp.MustCompile(`^` + namePrefix + `([0-9a-f]{64})$`)
	chunkSetPattern = regexp.MustCompile(`^([0-9a-f]{16})/([0-9]+)$`)
)

// SecretName is the name of the content's head.
func SecretName(digest v1alpha1.ContentDigest) string {
	return namePrefix + strings.TrimPrefix(string(digest), "sha256:")
}

// DigestOf tells which content a Secret is the head of. It is false for a chunk and for any other Secret.
func DigestOf(secret metav1.Object) (v1alpha1.ContentDigest, bool) {
	match := headName.FindStringSubmatch(secret.GetName())
	if _, labelled := secret.GetLabels()[Label]; !labelled || match == nil {
		return "", false
	}
	return v1alpha1.ContentDigest("sha256:" + match[1]), true
}

// SecretMetadata returns an empty object with which to read or watch Secrets without their data.
func SecretMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
}

// IsMarked reports whether a head has the collector's mark.
func IsMarked(head metav1.Object) bool {
	_, marked := head.GetAnnotations()[UnusedAnnotation]
	return marked
}

func isUploading(head metav1.Object) bool {
	return head.GetAnnotations()[chunksAnnotation] == uploading
}

func newSecret(namespace, name string, data []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{Label: "true"}},
		Type:       SecretType,
		Immutable:  new(true),
		Data:       map[string][]byte{dataKey: data},
	}
}

// A chunkSet names the chunks of one compressed stream.
type chunkSet struct {
	id    string
	count int
}

// newChunkSet derives the names from the head's UID, since the chunks of an
// earlier head are doomed, and from the stream, since two versions of davit may
// compress differently. Chunks of one name are thus always interchangeable.
func newChunkSet(head types.UID, compressed []byte) chunkSet {
	id := sha256.Sum256(fmt.Appendf(nil, "%s %d %x", head, chunkSize, sha256.Sum256(compressed)))
	return chunkSet{id: fmt.Sprintf("%x", id[:8]), count: (len(compressed) + chunkSize - 1) / chunkSize}
}

func parseChunkSet(text string) (chunkSet, bool) {
	match := chunkSetPattern.FindStringSubmatch(text)
	if match == nil {
		return chunkSet{}, false
	}
	count, err := strconv.Atoi(match[2])
	return chunkSet{id: match[1], count: count}, err == nil && count <= maxChunks
}

func (c chunkSet) String() string { return fmt.Sprintf("%s/%d", c.id, c.count) }

func (c chunkSet) name(head string, index int) string {
	return fmt.Sprintf("%s-%s-%d", head, c.id, index)
}
