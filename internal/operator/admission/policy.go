package admission

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

const (
	// maxNamedReads is how many references are checked one by one. The API server's budget for a policy allows 28 checks in all.
	maxNamedReads = 16

	isAdministrator = "authorizer.group('" + group + "').resource('instances').check('" + Verb + "').allowed()"
	administrators  = "an administrator (the verb " + Verb + " on instances." + group + " at cluster scope, as in the ClusterRole " + AdministratorRole + ")"

	// What a probe hears. The first is followed by the policy's version.
	probeDenied    = "the policy is in force in version "
	probeLacksVerb = "the operator itself must be " + administrators
)

// A rule must hold. Its message is CEL too, and cannot use what the authorizer has said.
type rule struct{ holds, message string }

// A policy is a ValidatingAdmissionPolicy with its binding.
type policy struct {
	name string
	spec admissionv1.ValidatingAdmissionPolicySpec
	// denial is the message with which this version of it, and no other, denies its probe.
	denial string
}

func (p policy) probeName() string { return p.name + "-admission-probe" }

// newPolicy needs the variable administrator.
func newPolicy(name string, variables []admissionv1.Variable, rules []rule, conditions []admissionv1.MatchCondition, matches ...admissionv1.RuleWithOperations) policy {
	p := policy{name: name, denial: fmt.Sprintf("%s%.6x", probeDenied, sha256.Sum256(fmt.Append(nil, variables, rules, conditions)))}
	// The first rule that fails words the answer.
	notProbe := "request.resource.group != '" + rbacv1.GroupName + "'"
	rules = slices.Insert(rules, 0, rule{notProbe + " || variables.administrator", quote(probeLacksVerb)}, rule{notProbe, quote(p.denial)})
	// Defaults are spelled out, so that the spec can be compared with the server's.
	constraints := &admissionv1.MatchResources{MatchPolicy: new(admissionv1.Equivalent), NamespaceSelector: &metav1.LabelSelector{}, ObjectSelector: &metav1.LabelSelector{}}
	for _, match := range matches {
		constraints.ResourceRules = append(constraints.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: match})
	}
	constraints.ResourceRules = append(constraints.ResourceRules, admissionv1.NamedRuleWithOperations{
		RuleWithOperations: operations(rbacv1.GroupName, "clusterroles", admissionv1.Create), ResourceNames: []string{p.probeName()},
	})
	// The journal is written far more often than anything else, and needs one check.
	notJournal := admissionv1.MatchCondition{Name: "not-the-journal", Expression: "request.?subResource.orValue('') != 'status' || !" + isAdministrator}
	p.spec = admissionv1.ValidatingAdmissionPolicySpec{
		FailurePolicy: new(admissionv1.Fail), MatchConstraints: constraints, MatchConditions: slices.Insert(conditions, 0, notJournal), Variables: variables,
	}
	for _, r := range rules {
		p.spec.Validations = append(p.spec.Validations, admissionv1.Validation{
			Expression: r.holds, MessageExpression: r.message, Reason: new(metav1.StatusReasonForbidden),
		})
	}
	return p
}

// authorPolicy checks who writes davit's own kinds.
func authorPolicy() policy {
	// Any other RollingUpgrade is left to RBAC, as it was under upgrade-manager.
	notOfHub := admissionv1.MatchCondition{
		Name:       "not-a-rotation-of-the-hub",
		Expression: "request.resource.group != '" + upgrademgr.GroupVersion.Group + "' || " + field("object", "spec.cluster") + " != '' && (oldObject == null || object.spec != oldObject.?spec.orValue(null))",
	}
	// Every rule lets an administrator do this, and the operator does it to each object that it gives a finalizer.
	notMetadata := admissionv1.MatchCondition{
		Name:       "not-an-administrators-change-of-metadata",
		Expression: "request.operation != 'UPDATE' || " + optional("object", "spec") + " != " + optional("oldObject", "spec") + " || !" + isAdministrator,
	}
	return newPolicy(Name, slices.Concat(authorVariables(), readVariables()), slices.Concat(authorRules(), readRules()), []admissionv1.MatchCondition{notOfHub, notMetadata},
		operations(group, "*/*", admissionv1.Create, admissionv1.Update, admissionv1.Delete),
		operations(upgrademgr.GroupVersion.Group, upgrademgr.Resource, admissionv1.Create, admissionv1.Update))
}

func operations(apiGroup, resource string, verbs ...admissionv1.OperationType) admissionv1.RuleWithOperations {
	return admissionv1.RuleWithOperations{Operations: verbs, Rule: admissionv1.Rule{
		APIGroups: []string{apiGroup}, APIVersions: []string{"*"}, Resources: []string{resource}, Scope: new(admissionv1.AllScopes),
	}}
}

// authorVariables are evaluated only where a rule needs them.
func authorVariables() []admissionv1.Variable {
	account := func(root string) string {
		return byKind("''", func(k kind) string { return field(root, k.account) })
	}
	impersonates := func(account string) string {
		return "authorizer.group('').resource('serviceaccounts').namespace(request.namespace).name(" + account + ").check('impersonate').allowed()"
	}
	keeps := func(paths ...string) string {
		for i, path := range paths {
			paths[i] = optional("object", path) + " == " + optional("oldObject", path)
		}
		return strings.Join(paths, " && ")
	}
	return []admissionv1.Variable{
		{Name: "resource", Expression: "request.resource.resource"},
		{Name: "passive", Expression: byKind("false", func(k kind) string { return when(k.passive, "true") })},
		{Name: "hasAccounts", Expression: byKind("false", func(k kind) string { return when(k.account != "", "true") })},
		{Name: "account", Expression: "object == null ? '' : " + account("object")},
		{Name: "oldAccount", Expression: "oldObject == null ? '' : " + account("oldObject")},
		{Name: "newSpec", Expression: "object != null && (oldObject == null || !(" + keeps("spec") + "))"},
		{Name: "administrator", Expression: isAdministrator},
		{Name: "impersonates", Expression: impersonates("variables.account")},
		{Name: "impersonatesOld", Expression: "variables.oldAccount != '' && " + impersonates("variables.oldAccount")},
		// The garbage collector and the namespace controller are told by their rights, since their names differ between clusters.
		{Name: "cleansUp", Expression: "(object == null || " + keeps("spec", "metadata.labels", "metadata.annotations") + ") && " +
			"authorizer.group('" + group + "').resource(variables.resource).check('delete').allowed()"},
	}
}

func authorRules() []rule {
	const (
		kindName   = "request.kind.kind"
		needsAdmin = "it takes " + administrators
	)
	impersonate := func(account string) string {
		return "'you need the verb impersonate on ServiceAccount ' + request.namespace + '/' + " + account
	}
	unmarked := func(mark string) string {
		return fmt.Sprintf("(!object.metadata.?annotations[?'%s'].hasValue() && !object.metadata.?labels[?'%[1]s'].hasValue() || "+
			"oldObject != null && object.metadata.?annotations[?'%[1]s'] == oldObject.metadata.?annotations[?'%[1]s'] && "+
			"object.metadata.?labels[?'%[1]s'] == oldObject.metadata.?labels[?'%[1]s'])", mark)
	}
	shardOf := func(root string) string {
		return root + ".metadata.?labels[?'" + v1alpha1.ShardLabel + "'].orValue('')"
	}
	return []rule{
		{
			"variables.resource != '" + upgrademgr.Resource + "' || variables.administrator",
			quote("a RollingUpgrade with spec.cluster drains with that Cluster's credentials: to write one, " + needsAdmin),
		},
		{
			"request.?subResource.orValue('') == '' || variables.administrator",
			quote("the status is the operator's journal: to write it, " + needsAdmin),
		},
		// Labels, owners and finalizers count, as they can move or delete an object.
		{
			"oldObject == null || variables.passive || variables.administrator || variables.impersonatesOld || variables.cleansUp",
			"variables.oldAccount != '' ? " + impersonate("variables.oldAccount") + " + ' to change or delete this ' + " + kindName + " + ', which runs as it' : " +
				"'to change or delete this ' + " + kindName + " + (variables.hasAccounts ? ', which names no serviceAccountName' : '') + " + quote(", "+needsAdmin),
		},
		// A Rollout would take a marked Instance for its own, and might replay one of its revisions with other rights.
		{
			"object == null || " + unmarked(v1alpha1.RolloutLabel) + " || variables.administrator",
			quote("only a Rollout sets the label " + v1alpha1.RolloutLabel + " and the annotation of that name: leave them out"),
		},
		// A Topology would run one with its own account.
		{
			"object == null || " + unmarked(v1alpha1.TopologyLabel) + " || variables.administrator",
			quote("only a Topology sets the label " + v1alpha1.TopologyLabel + ": leave it out"),
		},
		{
			"object == null || " + unmarked(v1alpha1.RestoringAnnotation) + " || variables.administrator",
			quote("only a restore sets the annotation " + v1alpha1.RestoringAnnotation + ": leave it out"),
		},
		// It says which operator works on an Instance.
		{
			"object == null || " + shardOf("object") + " == (oldObject == null ? '' : " + shardOf("oldObject") + ") || variables.administrator",
			quote("the operator copies the label " + v1alpha1.ShardLabel + " from the Cluster: leave it as it is"),
		},
		{
			"!variables.newSpec || variables.passive || variables.account != '' || variables.administrator",
			"variables.hasAccounts ? 'this ' + " + kindName + " + " +
				quote(" would have the operator's own rights: set serviceAccountName (--service-account) to an account that you may impersonate, or ask "+administrators) +
				" : 'to write a ' + " + kindName + " + " + quote(", "+needsAdmin),
		},
		{
			"!variables.newSpec || variables.account == '' || variables.impersonates",
			impersonate("variables.account") + " + ': ask for it, or name another account'",
		},
	}
}

func readVariables() []admissionv1.Variable {
	targets := byKind("''", func(k kind) string {
		lines := make([]string, len(k.reads))
		for i, r := range k.reads {
			lines[i] = r.lines("object")
		}
		return strings.Join(lines, ` + '\n' + `)
	})
	variables := []admissionv1.Variable{
		{Name: "reads", Expression: "!variables.newSpec ? [] : " + targets + `.split('\n').filter(line, line != '').map(line, line.split('/', 2))`},
		{Name: "readsIn", Expression: byKind("request.namespace", func(k kind) string { return field("object", k.readsIn) })},
	}
	var covered []string
	for _, resource := range slices.Sorted(maps.Keys(readable)) {
		variables = append(variables, admissionv1.Variable{
			Name:       "all_" + resource,
			Expression: fmt.Sprintf("authorizer.group('%s').resource('%s').namespace(variables.readsIn).check('get').allowed()", readable[resource], resource),
		})
		covered = append(covered, fmt.Sprintf("read[0] == '%s' && variables.all_%s", resource, resource))
	}
	// unchecked is true for each read that no right to the whole resource covers.
	return append(variables, admissionv1.Variable{Name: "unchecked", Expression: "variables.reads.map(read, !(" + strings.Join(covered, " || ") + "))"})
}

// readRules has a rule for each position, since one expression may ask the authorizer only twice.
func readRules() []rule {
	var builtIn, checked []string
	for _, resource := range slices.Sorted(maps.Keys(readable)) {
		if readable[resource] == "" {
			builtIn = append(builtIn, quote(resource))
		}
	}
	var rules []rule
	for i := range maxNamedReads {
		resource, name := fmt.Sprintf("variables.reads[%d][0]", i), fmt.Sprintf("variables.reads[%d][1]", i)
		rules = append(rules, rule{
			fmt.Sprintf("size(variables.reads) <= %d || !variables.unchecked[%d] || ", i, i) +
				fmt.Sprintf("authorizer.group(%s in [%s] ? '' : '%s').resource(%s).namespace(variables.readsIn).name(%s).check('get').allowed()",
					resource, strings.Join(builtIn, ", "), group, resource, name),
			fmt.Sprintf("'you need the verb get on ' + %s + ' ' + variables.readsIn + '/' + %s + ', which the spec makes the operator read: ask for it, or take it out of the spec'", resource, name),
		})
		checked = append(checked, fmt.Sprintf("variables.unchecked[%d]", i))
	}
	return append(rules, rule{
		fmt.Sprintf("size(variables.reads) <= %d || size(variables.unchecked.filter(u, u)) == size([%s].filter(u, u))", maxNamedReads, strings.Join(checked, ", ")),
		quote(fmt.Sprintf("the spec names more than %d objects to read, which is too many to check one by one: you need the verb get on every object of their kinds in the namespace", maxNamedReads)),
	})
}

// byKind is CEL that picks the request's kind. A kind for which of returns nothing gets otherwise.
func byKind(otherwise string, of func(kind) string) string {
	var branches strings.Builder
	for _, resource := range slices.Sorted(maps.Keys(kinds)) {
		if value := of(kinds[resource]); value != "" {
			fmt.Fprintf(&branches, "variables.resource == '%s' ? (%s) : ", resource, value)
		}
	}
	return "(" + branches.String() + otherwise + ")"
}

// field is CEL for a string that may be absent, or nothing if there is no path.
func field(root, path string) string { return when(path != "", optional(root, path)+".orValue('')") }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func quote(text string) string { return fmt.Sprintf("%q", text) }
