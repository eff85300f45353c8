package cli

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
)

func TestRenderPrintsWhatHelmDoes(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent"))
	capabilities := chartWith(t, "kind: ConfigMap\napiVersion: v1\nsees: {{ .Capabilities.KubeVersion }} {{ .Capabilities.APIVersions.Has `a.test/v1` }} {{ .Release.IsUpgrade }} {{ .Release.Namespace }}\n")
	for name, args := range map[string][]string{
		"with no name":      {appChart},
		"with hooks":        {"web", appChart, "--set", "hook=pre-install,extra=true"},
		"without hooks":     {"web", appChart, "--no-hooks"},
		"with capabilities": {"web", capabilities, "-n", "shop", "--kube-version", "1.30.2", "-a", "a.test/v1", "--is-upgrade"},
	} {
		t.Run(name, func(t *testing.T) {
			want := answer{stdout: remotetest.Helm(t, append([]string{"template"}, args...)...)}
			if diff := cmp.Diff(want, run(t.Context(), "", append([]string{"render"}, args...)...), cmp.AllowUnexported(answer{})); diff != "" {
				t.Errorf("(-helm +davit):\n%s", diff)
			}
		})
	}
}

func TestVersionAndCompletionScripts(t *testing.T) {
	wantText(t, run(t.Context(), "", "version", "-o", "yaml").stdout, "go: go1.", "platform: ", "version: ")
	wantText(t, run(t.Context(), "", "completion", "bash").stdout, "__start_davit")
}

func TestSettingFlags(t *testing.T) {
	minutes := func(n int) *metav1.Duration { return &metav1.Duration{Duration: time.Duration(n) * time.Minute} }
	tests := map[string]struct {
		args []string
		want client.Settings
	}{
		"no flag changes nothing":        {},
		"a default that is given counts": {[]string{"--ready", "--no-hooks=false"}, client.Settings{Ready: new(true), SkipHooks: new(false)}},
		"a phase's own timeout wins": {
			[]string{"--hook-timeout", "9m", "--timeout", "1m"},
			client.Settings{Timeouts: v1alpha1.Timeouts{Hook: minutes(9), Apply: minutes(1), Ready: minutes(1), Delete: minutes(1)}},
		},
		"policies in any case": {
			[]string{"--crds", "UPGRADE", "--rollback-on-failure", "never"},
			client.Settings{CRDs: v1alpha1.CRDsUpgrade, RollbackOnFailure: v1alpha1.RollbackNever},
		},
		"ignored fields": {
			[]string{"--ignore-field", "/a:/b", "--ignore-field", "ClusterRole/system:web:/rules", "--ignore-field", "Service:/spec/type"},
			client.Settings{IgnoreFields: []v1alpha1.FieldRule{
				{Paths: []string{"/a:/b"}}, {Kind: "ClusterRole", Name: "system:web", Paths: []string{"/rules"}}, {Kind: "Service", Paths: []string{"/spec/type"}},
			}},
		},
		"an empty rule clears them": {[]string{"--ignore-field", ""}, client.Settings{IgnoreFields: []v1alpha1.FieldRule{}}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var flags settingFlags
			cmd := &cobra.Command{}
			flags.addForDeploy(cmd)
			if err := cmd.ParseFlags(slices.Clone(tt.args)); err != nil {
				t.Fatal(err)
			}
			got, err := flags.settings()
			if diff := cmp.Diff(tt.want, got); err != nil || diff != "" {
				t.Errorf("error %v, (-want +got):\n%s", err, diff)
			}
		})
	}
}
