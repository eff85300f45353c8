// Package secret shapes the Secret of a ServiceBinding from a broker's credentials.
//
// Numbers keep their digits. Errors go to statuses and logs, so they name keys and lines but never hold a credential,
// and what the API server would refuse by quoting it is refused here first.
//
// Templates are written by tenants and run inside the operator. Each runs on the caller's goroutine,
// under a budget of steps and bytes.
package secret

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

const metadataKey = ".metadata"

// A Format is a binding's secretKey, secretRootKey and secretTemplate. The zero value gives a key for each credential.
type Format struct{ Key, RootKey, Template string }

// An Instance is what a Secret tells about the service instance.
type Instance struct {
	Name, ID, Offering, Plan string
	// Tags are the offering's, then the custom ones. Shape drops duplicates.
	Tags []string
}

// Content is the part of a Secret that a Format decides.
type Content struct {
	Type                corev1.SecretType
	Labels, Annotations map[string]string
	Data                map[string][]byte
}

// Check finds the faults that need no credentials to show.
func (f Format) Check() error {
	for field, key := range map[string]string{"secretKey": f.Key, "secretRootKey": f.RootKey} {
		if problems := validation.IsConfigMapKey(key); key != "" && len(problems) > 0 {
			return fmt.Errorf("%s %.60q cannot be a key of a Secret: %s", field, key, problems[0])
		}
	}
	if !parses(f.Template) {
		_, err := fromTemplate(f.Template, Instance{}, nil, nil)
		return fmt.Errorf("secretTemplate: %w", err)
	}
	return nil
}

// Shape gives the Secret for credentials, which may be empty or null.
// Equal arguments give equal results, unless a template asks for the time or for something random.
func Shape(f Format, instance Instance, credentials json.RawMessage) (Content, error) {
	var decoded any
	var err error
	if len(bytes.TrimSpace(credentials)) > 0 {
		if decoded, err = decodeJSON(credentials); err != nil {
			return Content{}, errors.New("the credentials are not valid JSON")
		}
	}
	content := Content{Type: corev1.SecretTypeOpaque}
	if f.Template != "" {
		if content, err = fromTemplate(f.Template, instance, credentials, decoded); err != nil {
			return Content{}, fmt.Errorf("secretTemplate: %w", err)
		}
	}
	if len(content.Data) == 0 {
		if content.Data, err = f.data(instance, credentials, decoded); err != nil {
			return Content{}, err
		}
	}
	if err := content.checkData(); err != nil {
		return Content{}, err
	}
	return content, nil
}

// A property is a key of the Secret, as .metadata describes it.
type property struct {
	Name      string `json:"name"`
	Format    string `json:"format"`
	Container bool   `json:"container,omitempty"`
	value     string
}

func newProperty(name string, value any) property {
	if text, ok := value.(string); ok {
		return property{Name: name, Format: "text", value: text}
	}
	return property{Name: name, Format: "json", value: string(encodeJSON(value))}
}

func (i Instance) properties() []property {
	properties := []property{
		newProperty("instance_name", i.Name), newProperty("instance_guid", i.ID),
		newProperty("plan", i.Plan), newProperty("label", i.Offering), newProperty("type", i.Offering),
	}
	if len(i.Tags) > 0 {
		properties = append(properties, newProperty("tags", i.uniqueTags()))
	}
	return properties
}

// Describes reports whether a Secret's key is one of those that describe the instance and the credentials.
func Describes(key string) bool {
	return key == metadataKey || slices.ContainsFunc(Instance{Tags: []string{""}}.properties(), func(p property) bool { return p.Name == key })
}

func (i Instance) uniqueTags() []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(i.Tags), func(tag string) bool {
		duplicate := seen[tag]
		seen[tag] = true
		return duplicate
	})
}

func (f Format) data(instance Instance, raw json.RawMessage, decoded any) (map[string][]byte, error) {
	credentials, err := f.properties(raw, decoded)
	if err != nil {
		return nil, err
	}
	about := instance.properties()
	for _, p := range about {
		if p.Name == f.Key {
			return nil, fmt.Errorf("secretKey %q is a key that describes the instance; choose another", f.Key)
		}
		// The instance's value wins, so .metadata must tell its format.
		if i := slices.IndexFunc(credentials, func(c property) bool { return c.Name == p.Name }); i >= 0 {
			credentials[i] = p
		}
	}
	texts, data := map[string]string{}, map[string][]byte{}
	for _, p := range slices.Concat(credentials, about) {
		texts[p.Name], data[p.Name] = p.value, []byte(p.value)
	}
	if f.RootKey != "" {
		if !legalKey(f.RootKey) {
			return nil, fmt.Errorf("secretRootKey %.80q %s", f.RootKey, keyRule)
		}
		return map[string][]byte{f.RootKey: encodeJSON(texts)}, nil
	}
	data[metadataKey] = encodeJSON(map[string][]property{"credentialProperties": credentials, "metaDataProperties": about})
	return data, nil
}

// properties gives the keys that hold credentials, sorted.
func (f Format) properties(raw json.RawMessage, decoded any) ([]property, error) {
	if f.Key != "" && f.RootKey == "" {
		if f.Key == metadataKey {
			return nil, fmt.Errorf("secretKey %q is the key that describes the others; choose another", f.Key)
		}
		if !legalKey(f.Key) {
			return nil, fmt.Errorf("secretKey %.80q %s", f.Key, keyRule)
		}
	}
	if decoded == nil {
		return nil, nil
	}
	if f.Key != "" {
		return []property{{Name: f.Key, Format: "json", Container: true, value: string(raw)}}, nil
	}
	fields, ok := decoded.(map[string]any)
	if !ok {
		return nil, errors.New("the credentials are not a JSON object; set secretKey to store them whole")
	}
	var properties []property
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		key := strings.ReplaceAll(name, " ", "_")
		if other, taken := names[key]; taken {
			return nil, fmt.Errorf("credentials %.80q and %.80q would both be key %.80q; set secretKey or secretTemplate", other, name, key)
		}
		if f.RootKey == "" && !legalKey(key) {
			return nil, fmt.Errorf("credential %.80q %s; set secretKey, secretRootKey or secretTemplate", name, keyRule)
		}
		names[key], properties = name, append(properties, newProperty(key, fields[name]))
	}
	slices.SortFunc(properties, func(a, b property) int { return strings.Compare(a.Name, b.Name) })
	return properties, nil
}

func decodeJSON(text []byte) (value any, err error) {
	if !json.Valid(text) {
		return nil, errors.New("invalid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

func encodeJSON(value any) []byte {
	text, _ := json.Marshal(value) // only texts and what was decoded come here
	return text
}
