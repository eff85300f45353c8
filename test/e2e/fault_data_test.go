package e2e

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

// noise is text that gzip shrinks by only a quarter.
func noise(kib int) string {
	data := make([]byte, kib<<10*3/4)
	rand.Read(data)
	return base64.StdEncoding.EncodeToString(data)
}

func TestFault10RecordTooLarge(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("settings", "2"), configMap("a", noise(600)), configMap("b", noise(600)), pod("migrate", on("pre-upgrade")))
	failure := s.fails(v1alpha1.ReasonRecordTooLarge)
	var size int
	_, err := fmt.Sscanf(failure.Message, "the Helm record would take %d KiB", &size)
	s.must(err)
	if size < 1200 || size > 1250 {
		t.Errorf("the record is said to take %d KiB, and its content alone takes 1200", size)
	}
	s.hasValue("settings", "1")
	s.lacks("ConfigMap/a")
	s.hasHistory("1 deployed")
	s.hasStarted()
}

func TestFault10RecordsLeaveOutTheChartsFiles(t *testing.T) {
	s := parallelScene(t)
	s.offerChart(chartOf(configMap("size", `{{ len (.Files.Get "model.txt") }}`)).With(harness.Files{"model.txt": noise(1536)}))
	s.ready()
	s.hasValue("size", fmt.Sprint(1536<<10))
	var record corev1.Secret
	s.Get("sh.helm.release.v1.app.v1", &record)
	if size := len(record.Data["release"]); size > 4<<10 {
		t.Errorf("the record of one small object takes %d bytes", size)
	}
}

func TestFault16RandomValues(t *testing.T) {
	s := parallelScene(t)
	chart := []string{configMap("password", "{{ randAlphaNum 20 }}"), configMap("time", "{{ now.UnixNano }}")}
	s.deploy(chart...)
	password := s.field("ConfigMap/password", ".data.value")

	s.edit("ConfigMap/time", "metadata: {labels: {wakes: the-operator}}")
	s.nudge()
	s.kill()
	s.start()
	s.offer(chart...)
	s.retry()
	s.ready()
	s.hasValue("password", password)
	s.hasHistory("1 deployed")

	s.change(func(to *spec) { to.Values = s.Values("edition: 2") })
	s.ready()
	s.equal("new inputs keep the password", s.field("ConfigMap/password", ".data.value") == password, false)
	s.rollBack(1)
	s.hasValue("password", password)
}

func TestFault16RandomValuesAreKeptByLookup(t *testing.T) {
	s := parallelScene(t)
	kept := configMap("password", `{{ dig "data" "value" (randAlphaNum 20) (lookup "v1" "ConfigMap" .Release.Namespace "password") }}`)
	s.deploy(kept)
	password := s.field("ConfigMap/password", ".data.value")
	s.equal("the password's length", len(password), 20)
	s.deploy(kept, configMap("edition", "2"))
	s.hasValue("password", password)
}

// published is all that someone without the right to read Secrets can learn from davit.
func (s *scene) published() string {
	s.t.Helper()
	var events corev1.EventList
	s.must(s.Client.List(s.t.Context(), &events, client.InNamespace(s.Namespace)))
	text := []string{s.field("Instance/"+s.name, "@"), s.OperatorLog()}
	for _, event := range events.Items {
		text = append(text, event.Message)
	}
	for _, record := range s.Records(s.name) {
		text = append(text, record.Info.Description)
	}
	return strings.Join(text, "\n")
}

func TestFault17SecretsInErrors(t *testing.T) {
	s := parallelScene(t)
	const pin = "73914628"
	bad := secret("login", "pin: "+pin)
	s.offer(bad)
	s.fails(v1alpha1.ReasonObjectRefused, "Secret "+s.Namespace+"/login", "pin")
	s.hides("what a failed install shows", s.published(), pin)

	s.deploy(secret("login", "pin: first-password"))
	preview := s.preview(bad)
	s.mentions("the preview", preview, "refuse", "pin")
	s.hides("the preview", preview, pin, "first-password", base64.StdEncoding.EncodeToString([]byte("first-password")))
	s.offer(bad)
	s.fails(v1alpha1.ReasonObjectRefused, "pin")
	s.hides("what a refused upgrade shows", s.published(), pin)
}

func TestFault17SecretsOfTheDeployedRevisionInAHooksLog(t *testing.T) {
	s := parallelScene(t)
	const old = "correct horse battery"
	s.deploy(secret("login", "password: "+old))
	s.offer(secret("login", "password: another-one"), pod("migrate", on("pre-upgrade"), failing, logging("denied: "+old)))
	s.diagnoses(s.fails(v1alpha1.ReasonHookFailed), "denied: ")
	s.hides("what the failure shows", s.published(), old)
}
