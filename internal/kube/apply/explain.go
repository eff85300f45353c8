package apply

import (
	"errors"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/redact"
)

var (
	// quotedStruct is a whole struct that the server prints before it comes to the point.
	quotedStruct = regexp.MustCompile(`(?s)^Invalid value: [\w.*&\[\]]*[\[{].*[\]}]: `)
	// goValue is how the server prints a value of the wrong type.
	goValue     = regexp.MustCompile(`expected (\w+), got &(?:value\.\w+)?\{(?:Value:)?(.*?)\}(\s|$)`)
	untypedLead = regexp.MustCompile(`^failed to create typed patch object \([^)]*\): (errors:\s*)?`)
)

// Explain words the failure of a write for a user: on one line, to the point, and without a Secret's values.
func Explain(ref v1alpha1.ObjectRef, err error) string {
	statusErr, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return err.Error()
	}
	text := err.Error()
	if kube.Secrets.Has(ref) {
		text = redact.SecretError(err).Error()
	} else if details := statusErr.ErrStatus.Details; apierrors.IsInvalid(err) && details != nil && len(details.Causes) > 0 {
		causes := make([]string, len(details.Causes))
		for i, cause := range details.Causes {
			causes[i] = strings.TrimPrefix(cause.Field+": "+quotedStruct.ReplaceAllString(cause.Message, ""), ": ")
		}
		text = strings.Join(causes, "; ")
	}
	text = goValue.ReplaceAllString(text, "expected $1, got $2$3")
	return strings.Join(strings.Fields(untypedLead.ReplaceAllString(text, "")), " ")
}
