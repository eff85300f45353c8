// Package redact keeps the values of Secrets out of errors, statuses, logs and diffs.
//
// A [Masker] learns values from Secrets and replaces them wherever they turn up.
// Secrets also hold ports, flags and user names, and masking those everywhere
// would shred the message that the user needs. So:
//
//   - A value of 8 bytes or more is masked anywhere.
//   - A value of 4 to 7 bytes is masked only as a whole word: "admin" is masked
//     in "user=admin" but not in "administer" or "admin-7d9f".
//   - A shorter value is not masked, nor are true, false and null.
//   - The names, namespaces and kinds of the objects given to [New] are public,
//     so nothing inside them is masked.
//
// Where the server refuses a Secret itself, [SecretError] removes values of any length.
package redact

import (
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Mask is what stands in place of a secret value.
const Mask = "***"

// A Masker hides the values that it has learnt. It is safe for concurrent use.
// A nil Masker hides nothing.
type Masker struct {
	matcher func() *matcher
}

// New learns the values of the v1 Secrets among objs, and the names of all of them.
// Nil objects are skipped, and later changes to the objects have no effect.
// It is cheap: the matcher is built on first use.
func New(objs ...*unstructured.Unstructured) *Masker {
	var known knowledge
	for _, obj := range objs {
		if obj != nil {
			known.learn(obj)
		}
	}
	if len(known.plain)+len(known.encoded) == 0 {
		return &Masker{}
	}
	return &Masker{matcher: sync.OnceValue(func() *matcher {
		return &matcher{secrets: newIndex(known.forms()), names: newIndex(known.names)}
	})}
}

// IsSecret reports whether obj is a v1 Secret.
func IsSecret(obj *unstructured.Unstructured) bool {
	return obj != nil && obj.GetKind() == "Secret" && obj.GroupVersionKind().Group == ""
}

// Text masks the known values in s, and the start of one that was cut short by "…".
// The result has as many lines as s.
func (m *Masker) Text(s string) string {
	if m == nil || m.matcher == nil || len(s) < minLength {
		return s
	}
	return m.matcher().mask(s)
}

// Lines returns a masked copy of lines.
func (m *Masker) Lines(lines []string) []string {
	if lines == nil {
		return nil
	}
	masked := make([]string, len(lines))
	for i, line := range lines {
		masked[i] = m.Text(line)
	}
	return masked
}

// Error returns err with its text masked. errors.Is and errors.As still reach
// the original, whose own text is not masked.
func (m *Masker) Error(err error) error {
	if err == nil {
		return nil
	}
	return reword(err, m.Text)
}

// Cause masks the free text of c in place. Names of objects, pods and containers stay.
func (m *Masker) Cause(c *v1alpha1.Cause) {
	if c == nil {
		return
	}
	c.Message = m.Text(c.Message)
	for i := range c.Objects {
		d := &c.Objects[i]
		d.Message, d.Reason = m.Text(d.Message), m.Text(d.Reason)
		d.Events, d.Logs = m.Lines(d.Events), m.Lines(d.Logs)
	}
}

type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }

func reword(err error, mask func(string) string) error {
	text := err.Error()
	if masked := mask(text); masked != text {
		return &maskedError{text: masked, cause: err}
	}
	return err
}
