//go:build long

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func readSample[T any](t *testing.T, path string) (object T) {
	t.Helper()
	if err := yaml.Unmarshal(must(os.ReadFile(path))(t), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

// TestSamplesOfRollingUpgrades runs each published manifest on two nodes, with its scripts and its real pause after the drain.
func TestSamplesOfRollingUpgrades(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(sandboxtest.Samples(t, "nodes"), "*.yaml")) // the pattern is valid
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "crd-") }) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			sample, e := readSample[upgrademgr.RollingUpgrade](t, path), harness.NewForNodes(t)
			if sample.Namespace != "" {
				// Two of them have the same name and namespace.
				e = harness.NewCluster(t).NewEnvNamed(t, sample.Namespace)
			}
			s := nodetest.Empty(t, e)
			s.Add(autoscaling.Group{Name: sample.Spec.AsgName, Desired: 2})
			s.Cloud.Publish(nodetest.Template, nodetest.NewImage)
			s.OperatorEnv = append(s.OperatorEnv, "KUBECONFIG="+s.Kubeconfig(), "HOME="+t.TempDir())
			s.StartOperatorProcess("--enable=nodes", "--node-scripts")
			s.Eventually("the CRD", func() bool { return s.Try("kubectl", "get", "ru").Code == 0 })
			// Two have a field that upgrade-manager's CRD drops too.
			_, name, _ := strings.Cut(strings.TrimSpace(s.Kubectl("create", "--validate=warn", "-o", "name", "-f", path)), "/")
			if sample.Spec.AsgName == "" {
				s.Fails(name, upgrademgr.ReasonInvalid, "spec.asgName")
				s.ExpectUntouched()
				return
			}
			followSample(t, s, name, sample.Spec)
		})
	}
}

func followSample(t *testing.T, s *nodetest.Scene, name string, spec upgrademgr.RollingUpgradeSpec) {
	t.Helper()
	if size := spec.Strategy.MaxUnavailable; size == nil || size.String() != "100%" {
		s.Await(name, "nodeIntervalSeconds")
		expectSame(t, "the terminations before the interval", len(s.Terminated()), 1)
		s.Edit(name, "nodeIntervalSeconds: 0")
	}
	ru := s.Completes(name)
	expectReplaced(t, s, 2)
	expectSame(t, "the use of Standby", len(s.Calls(nodetest.Standby)) > 0, spec.Strategy.Mode == upgrademgr.ModeEager)
	pause := time.Duration(max(spec.PostDrain.WaitSeconds, int64(spec.PostDrainDelaySeconds))) * time.Second
	if waited := ru.Status.LastTerminationTime.Sub(ru.Status.LastDrainTime.Time); waited < pause {
		t.Errorf("the termination came %s after the drain, and should have waited %s", waited, pause)
	}
	scripts := slices.DeleteFunc([]string{spec.PreDrain.Script, spec.PostDrain.Script, spec.PostDrain.PostWaitScript, spec.PostTerminate.Script}, func(text string) bool { return text == "" })
	expectSame(t, "the scripts that ran", strings.Count(s.OperatorLog(), "succeeded=true"), 2*len(scripts))
}

// TestSamplesSwitchOverFromUpgradeManager starts davit on that one's CRD, and on objects as it leaves them.
func TestSamplesSwitchOverFromUpgradeManager(t *testing.T) {
	t.Parallel()
	path := filepath.Join(sandboxtest.Samples(t, "nodes"), "crd-upstream.yaml")
	s := nodetest.Empty(t, harness.NewCluster(t).NewEnv(t))
	s.Add(autoscaling.Group{Desired: 2})
	s.Cloud.Publish(nodetest.Template, nodetest.NewImage)
	s.Kubectl("apply", "-f", path)
	s.Kubectl("wait", "--for=condition=established", "-f", path)
	for name, status := range map[string]string{
		"ended":   `{"currentStatus":"completed","conditions":[{"type":"Complete","status":"True"}]}`,
		"halfway": `{"currentStatus":"running","startTime":"2026-01-02T03:04:05Z","statistics":[{"stepName":"kickoff","durationSum":"1.5s","durationCount":1}]}`,
	} {
		s.Rotate(name, "strategy: {mode: eager}")
		s.Kubectl("patch", "ru", name, "--subresource=status", "--type=merge", "-p", `{"status":`+status+`}`)
	}
	s.Cloud.Change(s.Group, func(g *autoscaling.Group) {
		g.Instances[1].State, g.Instances[1].Tags[upgrademgr.StateTag] = autoscaling.Standby, "in-progress"
	})
	expectParts(t, s.Try("davit", "node", "pause", "halfway").Stderr, "upgrade-manager's CRD")
	ended := s.Rotation("ended").Status

	s.StartOperator()
	expectSame(t, "the start", s.Completes("halfway").Status.StartTime, "2026-01-02T03:04:05Z")
	expectSame(t, "the terminations", s.Terminated(), []string{s.Instances()[1].ID, s.Instances()[0].ID})
	expectReplaced(t, s, 2)
	expectSame(t, "the status of what had ended", s.Rotation("ended").Status, ended)

	theirs := readSample[apiextensionsv1.CustomResourceDefinition](t, path)
	var ours apiextensionsv1.CustomResourceDefinition
	s.Get(theirs.Name, &ours)
	expectSame(t, "the names", ours.Spec.Names, theirs.Spec.Names)
	for i, column := range theirs.Spec.Versions[0].AdditionalPrinterColumns {
		column.Description = ""
		expectSame(t, "a column", ours.Spec.Versions[0].AdditionalPrinterColumns[i], column)
	}
	expectSuperset(t, "", ours.Spec.Versions[0].Schema.OpenAPIV3Schema, theirs.Spec.Versions[0].Schema.OpenAPIV3Schema)
}

func expectSuperset(t *testing.T, path string, ours, theirs *apiextensionsv1.JSONSchemaProps) {
	t.Helper()
	own := func(schema apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
		schema.Description, schema.Properties, schema.Items, schema.AdditionalProperties = "", nil, nil, nil
		return schema
	}
	expectSame(t, "the schema of "+path, own(*ours), own(*theirs))
	for name, property := range theirs.Properties {
		expectSuperset(t, path+"."+name, new(ours.Properties[name]), &property)
	}
	if theirs.Items != nil {
		expectSuperset(t, path+"[]", ours.Items.Schema, theirs.Items.Schema)
	}
	if theirs.AdditionalProperties != nil {
		expectSuperset(t, path+".*", ours.AdditionalProperties.Schema, theirs.AdditionalProperties.Schema)
	}
}
