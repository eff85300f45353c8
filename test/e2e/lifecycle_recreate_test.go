package e2e

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestRecreateDeletesNothingWhoseSuccessorWouldBeRefused(t *testing.T) {
	s := parallelScene(t)
	s.settings.Recreate = true
	s.deploy(deployment("web", "one"))
	before := s.uid("Deployment/web")
	s.offer(adding("image", "ports: [{containerPort: 99999}]", strings.ReplaceAll(deployment("web", "one"), "app: web", "app: other")))
	s.fails(v1alpha1.ReasonObjectRefused, "containerPort")
	s.equal("the UID", s.uid("Deployment/web"), before)
	s.hasHistory("1 deployed")
}

func TestRecreateSparesAStatefulSetWhoseClaimsWouldGoWithIt(t *testing.T) {
	s := parallelScene(t)
	statefulSet := func(service string) string {
		return strings.Replace(deployment("db", "one"), "Deployment", "StatefulSet", 1) + "  serviceName: " + service + `
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`
	}
	s.settings.Recreate = true
	s.deploy(statefulSet("a"))
	s.offer(statefulSet("b"))
	s.fails(v1alpha1.ReasonImmutableField, "StatefulSet "+s.Namespace+"/db")
	s.has("PersistentVolumeClaim/data-db-0")
	s.hasField("StatefulSet/db", ".spec.serviceName", "a")
}
