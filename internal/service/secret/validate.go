package secret

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
)

const keyRule = "is no legal key of a Secret (up to 253 letters, digits, '-', '_' and '.')"

var errSecretSize = errors.New("the Secret's data would be larger than 1 MiB")

// requiredKeys are what the API server asks of a type.
var requiredKeys = map[corev1.SecretType][]string{
	corev1.SecretTypeTLS:              {corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
	corev1.SecretTypeSSHAuth:          {corev1.SSHAuthPrivateKey},
	corev1.SecretTypeDockercfg:        {corev1.DockerConfigKey},
	corev1.SecretTypeDockerConfigJson: {corev1.DockerConfigJsonKey},
}

func legalKey(key string) bool { return len(validation.IsConfigMapKey(key)) == 0 }

func (c Content) checkData() error {
	size := 0
	for _, value := range c.Data {
		size += len(value)
	}
	if size > corev1.MaxSecretSize {
		return errSecretSize
	}
	for _, key := range requiredKeys[c.Type] {
		value, ok := c.Data[key]
		if !ok {
			return fmt.Errorf("a Secret of type %s needs the key %q", c.Type, key)
		}
		if strings.HasPrefix(key, ".docker") && json.Unmarshal(value, new(map[string]any)) != nil {
			return fmt.Errorf("a Secret of type %s needs a JSON object under %q", c.Type, key)
		}
	}
	return nil
}

// checkNames checks what a template has named, perhaps after a credential.
func (c Content) checkNames(public *censor) error {
	for _, key := range slices.Sorted(maps.Keys(c.Data)) {
		if !legalKey(key) {
			return fmt.Errorf("%q %s", public.text(key), keyRule)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.Labels)) {
		if len(validation.IsQualifiedName(key)) > 0 {
			return fmt.Errorf("%q is no legal name of a label", public.text(key))
		}
		if len(validation.IsValidLabelValue(c.Labels[key])) > 0 {
			return fmt.Errorf("label %q has no legal value (up to 63 letters and digits, with '-', '_' and '.' between them)", public.text(key))
		}
	}
	if apivalidation.ValidateAnnotationsSize(c.Annotations) != nil {
		return errors.New("the annotations are larger than 256 KiB")
	}
	for _, key := range slices.Sorted(maps.Keys(c.Annotations)) {
		if len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
			return fmt.Errorf("%q is no legal name of an annotation", public.text(key))
		}
	}
	return nil
}
