package diff

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/internal/kube/redact"
)

// bookkeeping lists the fields that nobody's chart sets.
var bookkeeping = [][]string{
	{"status"},
	{"metadata", "managedFields"},
	{"metadata", "resourceVersion"},
	{"metadata", "uid"},
	{"metadata", "generation"},
	{"metadata", "creationTimestamp"},
	{"metadata", "annotations", corev1.LastAppliedConfigAnnotation},
	{"metadata", "annotations", "deployment.kubernetes.io/revision"},
	{"metadata", "labels", "davit.io/owner"},
}

// Essence copies the fields of obj that are worth comparing.
func Essence(obj *unstructured.Unstructured) map[string]any {
	if obj == nil {
		return nil
	}
	fields, _ := normalise(obj.Object).(map[string]any)
	for _, path := range bookkeeping {
		unstructured.RemoveNestedField(fields, path...)
	}
	metadata, _ := fields["metadata"].(map[string]any)
	dropEmpty(metadata, "annotations")
	dropEmpty(metadata, "labels")
	if redact.IsSecret(obj) {
		foldStringData(fields)
	}
	return fields
}

// normalise copies a value and gives its numbers one type, since decoders disagree about them.
func normalise(value any) any {
	switch v := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, item := range v {
			fields[key] = normalise(item)
		}
		return fields
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = normalise(item)
		}
		return items
	case float64:
		return json.Number(strconv.FormatFloat(v, 'f', -1, 64))
	case int, int32, int64:
		return json.Number(fmt.Sprint(v))
	case nil, bool, string, json.Number:
		return v
	}
	return fmt.Sprint(value)
}

func dropEmpty(fields map[string]any, key string) {
	if entries, isMap := fields[key].(map[string]any); fields[key] == nil || isMap && len(entries) == 0 {
		delete(fields, key)
	}
}

// foldStringData does as the server does, so that a manifest compares with a live Secret.
func foldStringData(secret map[string]any) {
	if secret["data"] == nil {
		secret["data"] = map[string]any{}
	}
	if data, ok := secret["data"].(map[string]any); ok {
		plain, _ := secret["stringData"].(map[string]any)
		for key, value := range plain {
			if text, isText := value.(string); isText {
				value = base64.StdEncoding.EncodeToString([]byte(text))
			}
			data[key] = value
			delete(plain, key)
		}
	}
	dropEmpty(secret, "data")
	dropEmpty(secret, "stringData")
}
