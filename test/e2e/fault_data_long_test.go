//go:build long

package e2e

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestFault16RandomValuesOutliveAKillBetweenHookAndObjects(t *testing.T) {
	s := parallelScene(t)
	s.offer(`{{ $password := randAlphaNum 20 }}` + "\n" + configMap("for-hook", "{{ $password }}", on("pre-install")) +
		"---\n" + pod("migrate", on("pre-install"), held) + "---\n" + configMap("for-app", "{{ $password }}"))
	s.pods.WaitStart("migrate", 1)
	password := s.field("ConfigMap/for-hook", ".data.value")
	s.kill()
	s.start()
	s.finishHook("migrate", 1)
	s.ready()
	s.hasValue("for-app", password)
}

func TestFault17SecretsInOtherMessages(t *testing.T) {
	const password = "correct horse battery"
	login := secret("login", "password: "+password)
	cases := map[string]struct {
		reason    string
		templates []string
	}{
		"data that is no base64":   {v1alpha1.ReasonObjectRefused, []string{object("v1", "Secret", "login", "data: {password: "+password+"}")}},
		"a value that is a map":    {v1alpha1.ReasonObjectRefused, []string{secret("login", "password: {value: "+password+"}")}},
		"a hook that is a Secret":  {v1alpha1.ReasonHookFailed, []string{secret("login", "password: ["+password+"]", on("pre-install"))}},
		"another object's refusal": {v1alpha1.ReasonObjectRefused, []string{login, service("web", "type: "+password+", ports: [{port: 80}]")}},
		"a hook's log":             {v1alpha1.ReasonHookFailed, []string{login, pod("migrate", on("post-install"), failing, logging("denied: "+password))}},
		"a workload's log":         {v1alpha1.ReasonNotReady, []string{login, pod("web", failing, logging("denied: "+password))}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.offer(c.templates...)
			failure := s.fails(c.reason)
			if strings.HasSuffix(name, "log") {
				s.diagnoses(failure, "denied: ")
			}
			s.hides("what the failure shows", s.published(), password)
		})
	}
}
