package lower

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/model"
)

const secretMark = "<secret "

// A session is one evaluation against Live. It notes what Live lacks.
type session struct {
	function.Evaluator
	t    *Topology
	live Live
	// unit is the node being rendered. It is nil while attributes and outputs are read.
	unit     *node
	instance int
	needs    []Need
	// secrets holds values by placeholder. They go into the objects last, so that no
	// error can quote one and none can change the shape of a manifest.
	secrets   map[string]string
	secretErr error
	sensitive bool
}

func (t *Topology) newSession(live Live, budget *function.Budget, warnings *document.Warnings) *session {
	s := &session{t: t, live: live, secrets: map[string]string{}}
	s.Evaluator = function.Evaluator{Topology: t.source, Runtime: sessionRuntime{s}, Budget: budget, Warnings: warnings}
	return s
}

func (s *session) need(need Need) {
	if !slices.Contains(s.needs, need) {
		s.needs = append(s.needs, need)
	}
}

type sessionRuntime struct{ *session }

func (r sessionRuntime) Attribute(source *model.Node, capability *model.Capability, name string) (function.Value, bool, error) {
	n, key := r.t.byName[source.Name], attributeKey{name: name}
	if capability != nil {
		key.capability = capability.Name
	}
	read := n.attributes[key]
	if read == nil {
		return function.Value{}, false, nil
	}
	text, known, err := read(r.session, n)
	switch {
	case !known:
		return function.Value{Node: document.String("<" + name + " of " + n.Name + ">"), Pending: true}, true, err
	case text == "":
		return function.Value{}, true, err
	}
	return function.Value{Node: document.String(text)}, true, err
}

func (r sessionRuntime) Secret(name, key string) string {
	placeholder := secretMark + strings.TrimSuffix(name+"/"+key, "/") + ">"
	r.secrets[placeholder] = placeholder
	data, read := r.live.Secrets[name]
	if key == "" && len(data) == 1 {
		key = slices.Collect(maps.Keys(data))[0]
	}
	switch value, found := data[key]; {
	case !read:
		r.need(Need{Kind: NeedSecret, Object: ObjectRef{APIVersion: "v1", Kind: manifest.Secret, Name: name}})
	case found:
		r.secrets[placeholder] = string(value)
	case data == nil:
		r.secretErr = fmt.Errorf("get_secret names the Secret %s, which does not exist", name)
	case key == "":
		r.secretErr = fmt.Errorf("the Secret %s has %d keys: choose one in get_secret with data=KEY", name, len(data))
	default:
		r.secretErr = fmt.Errorf("get_secret names the key %s, which the Secret %s does not have", key, name)
	}
	return placeholder
}

// revealer puts secret values in the place of their placeholders.
func (s *session) revealer() *strings.Replacer {
	var pairs []string
	for _, placeholder := range slices.Sorted(maps.Keys(s.secrets)) {
		pairs = append(pairs, placeholder, s.secrets[placeholder])
	}
	return strings.NewReplacer(pairs...)
}

func (s *session) reveal(object manifest.Object) {
	if len(s.secrets) == 0 {
		return
	}
	revealer := s.revealer()
	isSecret := object["kind"] == manifest.Secret
	manifest.Replace(object, func(text string) string {
		s.sensitive = s.sensitive || (!isSecret && strings.Contains(text, secretMark))
		return revealer.Replace(text)
	})
}

// A reading evaluates values of one node and keeps the first fault, so that lowering reads as a list of facts.
type reading struct {
	*session
	self *model.Node
	err  error
}

func (s *session) read(n *node) *reading { return &reading{session: s, self: n.source} }

func (r *reading) fail(at *document.Node, format string, args ...any) {
	if r.err == nil {
		r.err = cmp.Or(at, r.self.Source).Errorf(format, args...)
	}
}

func (r *reading) value(expr *document.Node) function.Value {
	value, err := r.Text(expr, r.self, nil)
	r.err = cmp.Or(r.err, err)
	return value
}

// fixed is a value that may not wait for the cluster.
func (r *reading) fixed(expr *document.Node) *document.Node {
	value := r.value(expr)
	if value.Pending || value.Secret {
		r.fail(expr, "must be known before the deployment starts, so it cannot use a run-time attribute or a secret")
		return nil
	}
	return value.Node
}

func (r *reading) text(expr *document.Node) string { return strings.TrimSpace(r.fixed(expr).String()) }

func (r *reading) flag(expr *document.Node) bool {
	fixed := r.fixed(expr)
	value, ok := fixed.Bool()
	if !ok {
		r.fail(expr, "must be true or false, not %q", fixed)
	}
	return value
}

func (r *reading) count(expr *document.Node, unset int32) int32 {
	text := r.text(expr)
	if text == "" {
		return unset
	}
	if strings.EqualFold(text, "unbounded") && unset == Unbounded {
		return Unbounded
	}
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 0 {
		r.fail(expr, "must be a whole number of 0 or more, not %q", text)
	}
	return int32(count)
}

func (r *reading) port(at *document.Node, text string) int32 {
	number, err := strconv.ParseUint(text, 10, 16)
	if err != nil || number == 0 {
		r.fail(at, "%q is not a port: it must be a number from 1 to 65535", text)
	}
	return int32(number)
}
