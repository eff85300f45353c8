package admission

import (
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/internal/content"
)

// A kind says which fields of one of davit's kinds make the operator act or read.
// Paths are dotted, and name[] stands for each item of a list.
type kind struct {
	// account is the path of the account that the object acts as. An object that names none is an administrator's.
	account string
	// passive means that the object acts only through another that names it.
	passive bool
	reads   []reference
	// readsIn is the path of the namespace of those reads. Default: the object's own.
	readsIn string
}

// kinds is keyed by resource. Only administrators can write a kind that is missing here.
var kinds = map[string]kind{
	"instances": {account: "spec.serviceAccountName", reads: instanceReads("spec")},
	"rollouts": {account: "spec.template.serviceAccountName", reads: slices.Concat(instanceReads("spec.template"), configReads("spec.configs[]"),
		[]reference{named("profiles", "spec.overrides[].profile"), sources("spec.overrides[].valuesFrom[]")})},
	"configs":         {account: "spec.serviceAccountName", reads: configReads("spec")},
	"subscriptions":   {account: "spec.serviceAccountName", reads: []reference{named("secrets", "spec.secretName")}},
	"topologies":      {account: "spec.serviceAccountName", reads: []reference{stored("spec.archive"), stored("spec.storedInputs")}},
	"bundles":         {passive: true, reads: chartReads("spec.chart")},
	"configtemplates": {passive: true, reads: chartReads("spec.chart")},
	"profiles":        {passive: true, reads: []reference{stored("spec.storedValues"), stored("spec.files[].content")}},
	"servicebrokers":  {reads: []reference{named("secrets", "spec.credentials.name")}, readsIn: "spec.credentials.namespace"},
	"clusters":        {reads: []reference{named("secrets", "spec.kubeconfig.name")}, readsIn: "spec.kubeconfig.namespace"},
}

// readable gives the API group of each resource that a reference can name.
var readable = map[string]string{"secrets": "", "configmaps": "", "bundles": group, "profiles": group, "configtemplates": group}

func instanceReads(spec string) []reference {
	return slices.Concat([]reference{
		sources(spec + ".valuesFrom[]"), named("bundles", spec+".bundle"), named("profiles", spec+".profile"),
		stored(spec + ".storedValues"), stored(spec + ".pinned.profile"), stored(spec + ".pinned.valuesFrom"),
	}, chartReads(spec+".chart"))
}

func configReads(spec string) []reference {
	return []reference{named("configtemplates", spec+".template"), stored(spec + ".templateChart"), stored(spec + ".storedValues")}
}

func chartReads(chart string) []reference {
	return []reference{named("secrets", chart+".secretName"), stored(chart + ".content")}
}

// A reference is a field that names an object for the operator to read.
type reference struct {
	path string
	// target is CEL that turns the field's value, v, into "resource/name".
	target string
}

func named(resource, path string) reference {
	return reference{path, fmt.Sprintf("v == '' ? '' : '%s/' + v", resource)}
}

// stored is content by its digest, which anyone may copy from another object's spec or status.
func stored(path string) reference {
	return reference{path, fmt.Sprintf("'secrets/%s' + v.replace('sha256:', '')", content.SecretName(""))}
}

func sources(path string) reference {
	return reference{path, "v.kind.lowerAscii() + 's/' + v.name"}
}

// lines is CEL for the targets under root, one on each line. It is text because CEL cannot flatten lists before Kubernetes 1.34.
func (r reference) lines(root string) string {
	list, rest, found := strings.Cut(r.path, "[]")
	switch {
	case !found:
		return fmt.Sprintf("%s.optMap(v, %s).orValue('')", optional(root, r.path), r.target)
	case rest == "":
		return fmt.Sprintf(`%s.orValue([]).map(v, %s).join('\n')`, optional(root, list), r.target)
	}
	return fmt.Sprintf(`%s.orValue([]).map(item, %s).join('\n')`, optional(root, list), reference{rest[1:], r.target}.lines("item"))
}

// optional is CEL for a field that may be absent.
func optional(root, path string) string { return root + ".?" + strings.ReplaceAll(path, ".", ".?") }
