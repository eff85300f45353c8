package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// knowledge is what a Masker takes from its objects.
type knowledge struct {
	plain   []string // from stringData
	encoded []string // from data, where a chart may also have forgotten to encode
	names   []string
}

func (k *knowledge) learn(obj *unstructured.Unstructured) {
	k.names = append(k.names, obj.GetName(), obj.GetNamespace(), obj.GetKind())
	if IsSecret(obj) {
		k.encoded = appendValues(k.encoded, obj.Object["data"])
		k.plain = appendValues(k.plain, obj.Object["stringData"])
	}
	items, _ := obj.Object["items"].([]any)
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok {
			k.learn(&unstructured.Unstructured{Object: fields})
		}
	}
}

// appendValues adds the values of a data field, whose own keys are no secret.
func appendValues(texts []string, field any) []string {
	entries, ok := field.(map[string]any)
	if !ok {
		return appendLeaves(texts, field)
	}
	for _, value := range entries {
		texts = appendLeaves(texts, value)
	}
	return texts
}

// appendLeaves adds all the text in a value, which a chart may have given any type.
func appendLeaves(texts []string, value any) []string {
	switch v := value.(type) {
	case nil:
	case string:
		texts = append(texts, v)
	case map[string]any:
		for key, item := range v {
			// YAML reads an unquoted {password} as a key with no value.
			if item == nil {
				texts = append(texts, key)
			}
			texts = appendLeaves(texts, item)
		}
	case []any:
		for _, item := range v {
			texts = appendLeaves(texts, item)
		}
	case int64:
		texts = append(texts, strconv.FormatInt(v, 10), fmt.Sprint(float64(v)))
	case float64:
		texts = append(texts, fmt.Sprint(v), strconv.FormatFloat(v, 'f', -1, 64), jsonText(v))
	default:
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

// forms lists every spelling in which a value may be printed.
func (k *knowledge) forms() []string {
	values := slices.Concat(k.plain, k.encoded)
	for _, text := range k.encoded {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			values = append(values, string(decoded))
		}
	}
	var forms []string
	for _, value := range values {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(value)))
		for _, part := range parts(value) {
			forms = append(forms, spellings(part)...)
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool {
		return form == "true" || form == "false" || form == "null"
	})
}

var (
	// structure matches a line of a file that holds no value: a bare key, or PEM's armour.
	structure = regexp.MustCompile(`^(?:(?:- )?[A-Za-z_]+:|-----[A-Z ]+-----)$`)
	// credential finds the password in a URL or in a line of a configuration file.
	credential = regexp.MustCompile(
		`(?i)://[^:/@\s]*:([^@\s]+)@|(?:password|passwd|secret|token|_key|apikey|"auth)"?[ \t]*[:=][ \t]*["']?([^\s"',;&]+)`)
)

// parts gives a value and the pieces of it that a program may print alone.
func parts(value string) []string {
	value = strings.TrimSpace(value)
	found := []string{value}
	if strings.ContainsAny(value, "\r\n") {
		for line := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '\r' || r == '\n' }) {
			if line = strings.TrimSpace(line); !structure.MatchString(line) {
				found = append(found, line)
			}
		}
	}
	for _, match := range credential.FindAllStringSubmatch(value, -1) {
		found = append(found, match[1]+match[2])
	}
	return found
}

// spellings gives text as it is, and as Go, JSON, YAML, a URL and a cleaned log line write it.
func spellings(text string) []string {
	if len(text) < minLength {
		return nil
	}
	quoted, asJSON := inner(strconv.Quote(text)), inner(jsonText(text))
	return []string{
		text, quoted, asJSON, inner(strconv.Quote(quoted)), inner(strconv.Quote(asJSON)),
		strings.ReplaceAll(text, "'", "''"), strings.ReplaceAll(text, "\t", " "),
		url.QueryEscape(text), url.PathEscape(text),
	}
}

func inner(quoted string) string { return quoted[1 : len(quoted)-1] }

func jsonText[T string | float64](value T) string {
	text, _ := json.Marshal(value) // only NaN and infinity fail, and they have no JSON form to hide
	return string(text)
}
