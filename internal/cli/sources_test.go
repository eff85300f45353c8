package cli

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/internal/content/remote/remotetest"
)

func (u *user) wantVersion(name, want string) {
	u.t.Helper()
	if got := u.configMap(name)["version"]; got != want {
		u.t.Errorf("%s has version %q, want %q", name, got, want)
	}
}

func TestLocalSources(t *testing.T) {
	u := newUser(t)
	u.ok("install", "packed", remotetest.Chart(t, "web", "1.2.3"))
	u.wantVersion("packed", "1.2.3")

	u.ok("install", "plain", writeFolder(t, map[string]string{
		"sub/map.yaml": "\uFEFFapiVersion: v1\r\nkind: ConfigMap\r\nmetadata:\r\n  name: plain\r\ndata:\r\n  version: '{{ no template }}'\r\n",
		"README.md":    "not a manifest",
	}))
	u.wantVersion("plain", "{{ no template }}")
}

func TestARegistryWithAPasswordAndACA(t *testing.T) {
	u := newUser(t)
	registry := remotetest.NewRegistry(t, remotetest.Options{TLS: true, Password: "hunter2"})
	digest := registry.Push(t, remotetest.Chart(t, "web", "1.1.0"))
	registry.Push(t, remotetest.Chart(t, "web", "2.0.0"))
	url, ca := registry.ChartURL("web"), writeFile(t, "ca.crt", string(registry.Credentials.CA))
	u.refuses(map[string]badInput{
		"no CA":            bad("certificate is not trusted", "install", "web", url),
		"a wrong password": bad("401", "install", "web", url, "--ca-file", ca, "--username", remotetest.Username, "--password", "hunter2!"),
		"a wrong digest": bad("sha256:000", "install", "web", url, "--ca-file", ca, "--username", remotetest.Username, "--password", "hunter2",
			"--version", "1.1.0", "--digest", "sha256:"+strings.Repeat("0", 64)),
	})

	install := []string{"install", "web", url, "--version", "^1", "--ca-file", ca, "--username", remotetest.Username, "--password-stdin"}
	u.typing("hunter2\r\n").ok(install...)
	u.wantVersion("web", "1.1.0")
	if chart := u.instance("web").Spec.Chart; chart.Version != "1.1.0" || chart.Digest != digest {
		t.Errorf("the spec pins %+v, want version 1.1.0 and digest %s", chart, digest)
	}
	wantNoText(t, u.ok("status", "web", "-o", "yaml").stdout, "hunter2")
	u.writesNothing(func() { u.typing("hunter2").ok(install...) })

	// The address and the credentials are kept.
	u.ok("upgrade", "web", "--version", "2")
	u.wantVersion("web", "2.0.0")

	// What is deployed needs no registry.
	registry.Fail(http.StatusServiceUnavailable)
	u.ok("upgrade", "web", "--set", "a=b")
	u.ok("rollback", "web", "1")
	u.wantVersion("web", "1.1.0")

	owner := u.kubectl("get", "secret", "davit.credentials.web", "-o", "jsonpath={.metadata.ownerReferences[*].uid}")
	if want := string(u.instance("web").UID); owner != want {
		t.Errorf("the credentials belong to %q, so they would not go with the Instance %s", owner, want)
	}
}

func TestARegistryWithADockerLogin(t *testing.T) {
	u := newUser(t)
	registry := remotetest.NewRegistry(t, remotetest.Options{Password: "hunter2"})
	registry.Push(t, remotetest.Chart(t, "web", "1.0.0"))
	login := base64.StdEncoding.EncodeToString([]byte(remotetest.Username + ":hunter2"))
	config := writeFile(t, "config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, registry.Host(), login))
	u.ok("install", "web", "web", "--repo", "oci://"+registry.Host()+"/charts/", "--plain-http", "--registry-config", config)
	u.wantVersion("web", "1.0.0")
}

func TestARepositoryWithAClientCertificate(t *testing.T) {
	u := newUser(t)
	repository := remotetest.NewRepository(t, remotetest.Options{ClientCertificate: true})
	old := remotetest.Chart(t, "web", "1.0.0")
	repository.Add(t, old, remotetest.Chart(t, "web", "1.1.0"))
	keys := repository.Credentials
	files := []string{
		"--ca-file", writeFile(t, "ca.crt", string(keys.CA)), "--cert-file", writeFile(t, "tls.crt", string(keys.Cert)), "--key-file", writeFile(t, "tls.key", string(keys.Key)),
	}
	u.ok(append([]string{"install", "newest", "web", "--repo", repository.URL()}, files...)...)
	u.wantVersion("newest", "1.1.0")
	wantText(t, u.ok(append([]string{"render", "web", "--repo", repository.URL(), "--version", "~1.0"}, files...)...).stdout, `version: "1.0.0"`)

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "mine"}, Data: keys.SecretData()}
	if _, err := u.cluster.CoreV1().Secrets(u.namespace).Create(t.Context(), secret, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	u.ok("install", "direct", repository.URL()+"/"+filepath.Base(old), "--credentials-secret", "mine")
	u.wantVersion("direct", "1.0.0")

	u.typing(fmt.Sprintf(`{"apiVersion": "davit.io/v1alpha1", "kind": "Bundle", "metadata": {"name": "web"},
		"spec": {"chart": {"url": %q, "name": "web", "version": "1.0.0", "secretName": "mine"}}}`, repository.URL())).kubectl("create", "-f", "-")
	u.ok("install", "shared", "--bundle", "web")
	u.wantVersion("shared", "1.0.0")
}

func TestARegistryThatOnlyTheOperatorCannotReach(t *testing.T) {
	u := newUser(t)
	archive := remotetest.Chart(t, "web", "1.0.0")
	var downloads atomic.Int32
	server := remotetest.Serve(t, remotetest.Options{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if downloads.Add(1) > 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		http.ServeFile(w, r, archive)
	}))
	wantText(t, u.fails("install", "web", server.URL()+"/web.tgz", "--timeout", "1s"), "Retrying", "Error: stopped watching", "goes on retrying", "503")
	u.ok("uninstall", "web")
}
