//go:build long

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

func serviceSamples(t *testing.T, pattern string) []string {
	t.Helper()
	paths := must(filepath.Glob(filepath.Join(sandboxtest.Samples(t, "services"), pattern)))(t)
	if len(paths) == 0 {
		t.Fatal("no sample matches", pattern)
	}
	return paths
}

// TestSamplesOfServices applies the published manifests, and then deletes the CRDs from under them.
func TestSamplesOfServices(t *testing.T) {
	t.Parallel()
	paths := slices.Concat(serviceSamples(t, "manifests/*.yaml"), serviceSamples(t, "upstream-examples/*.yaml"))
	s := servicetest.WithManager(t, harness.NewCluster(t).NewEnvNamed(t, "dev"), market.ManagerOptions{})
	s.Services.Namespaces, s.Services.ReleaseNamespace = []string{"dev", "dev-instances", "dev-bindings"}, "dev"
	for _, name := range s.Services.Namespaces[1:] {
		s.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	s.Store(access.SecretName, s.Manager.Access(servicetest.Account))
	s.Store("mybtpsecret", s.Manager.Access("another"))
	s.Server.SetDelay(servicetest.Moment)
	s.StartOperator()
	for _, path := range paths {
		place := s
		if filepath.Base(path) == "cross_namespaces.yaml" {
			place = s.In("")
		}
		place.Kubectl("apply", "-f", path)
	}
	const kinds = "serviceinstances,servicebindings"
	for _, name := range s.Services.Namespaces {
		s.In(name).Kubectl("wait", "--for=condition=Ready", "--timeout=3m", "--all", kinds)
	}
	s.ServiceInstance("testxsuaainstance").Await("Shared=True")
	expectSame(t, "the template's key", string(s.Secret("mykey").Data["BROKER"]), "service-manager")
	expectSame(t, "the keys under secretRootKey", len(s.Secret("destination-service-binding").Data), 1)
	expectParts(t, s.Kubectl("get", "serviceinstances.v1alpha1.services.cloud.sap.com", "my-cls"), "cloud-logging dev Created True")
	objects, writes := strings.Count(s.Kubectl("get", kinds, "--all-namespaces", "-o", "name"), "\n"), s.Writes()
	expectSame(t, "the resources", len(s.Server.Instances())+len(s.Server.Bindings()), objects)

	s.Kubectl("delete", "crd", "serviceinstances.services.cloud.sap.com", "servicebindings.services.cloud.sap.com", "--timeout=3m")
	s.ExpectWrites(writes)
	expectSame(t, "the owners of a Secret that stays", len(s.Secret("mykey").OwnerReferences), 0)
}

// TestSamplesOfCatalogs provisions and binds every plan of real brokers.
func TestSamplesOfCatalogs(t *testing.T) {
	t.Parallel()
	for _, path := range serviceSamples(t, "catalogs/*.json") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			s := servicetest.WithBroker(t, harness.New(t), market.BrokerOptions{Catalog: must(os.ReadFile(path))(t)})
			s.StartOperator()
			s.Kubectl("wait", "--for=condition=Ready", "--timeout=3m", "servicebroker/"+s.BrokerName)
			var broker v1alpha1.ServiceBroker
			s.Get(s.BrokerName, &broker)
			var plans int
			for _, offering := range readSample[struct{ Services []struct{ Plans []struct{} } }](t, path).Services {
				plans += len(offering.Plans)
			}
			expectSame(t, "the plans", len(broker.Status.Plans), plans)
			for _, plan := range broker.Status.Plans {
				name := "plan-" + strings.ToLower(plan.ID)
				inst := s.Provision(name, "{serviceOfferingName: "+plan.Offering+", servicePlanName: "+plan.Name+"}")
				if inst.Settles(); plan.Bindable {
					s.Bind(name, "serviceInstanceName: "+name).Settles()
				}
			}
			expectSame(t, "the instances", len(s.Server.Instances()), plans)
		})
	}
}

func TestSamplesOpenAPIValidatorCanFail(t *testing.T) {
	s := parallelBroker(t)
	serviceSamples(t, "osb/openapi.yaml")
	settledDB(s, "")
	for name, spoil := range map[string]func(*market.Call){
		"a request without ids":    func(call *market.Call) { call.Body = []byte(`{}`) },
		"a request with no header": func(call *market.Call) { call.Header = http.Header{"Content-Type": call.Header["Content-Type"]} },
		"a reply of another shape": func(call *market.Call) { call.Reply = []byte(`{"dashboard_url": 7}`) },
	} {
		calls := s.Calls(market.Provision)
		spoil(&calls[0])
		expectSame(t, "the misfits of "+name, len(servicetest.Misfits(t, calls)), 1)
	}
}

// TestSamplesSwitchOverFromSAPsOperator starts davit on that one's CRDs, and on objects as it leaves them.
func TestSamplesSwitchOverFromSAPsOperator(t *testing.T) {
	t.Parallel()
	paths := serviceSamples(t, "crds/*.yaml")
	s := servicetest.WithManager(t, harness.NewCluster(t).NewEnv(t), market.ManagerOptions{})
	s.Store(access.SecretName, s.Manager.Access(servicetest.Account))
	for _, path := range paths {
		s.Kubectl("delete", "-f", path)
		s.Kubectl("create", "-f", path)
		s.Kubectl("wait", "--for=condition=established", "-f", path)
	}
	db := inheritedInstance(s, "db", "parameters: {storageGB: 5}", leftBySAP(true, "Created"), "")
	app := inheritedBinding(s, db)
	s.Services.ClusterID = ""
	s.Services.ReleaseNamespace = s.Namespace
	s.Store("sap-btp-operator-clusterid", map[string][]byte{"INITIAL_CLUSTER_ID": []byte(servicetest.ClusterID)})
	unfinished := s.Manager.Seed(servicetest.Account, madeFor(s, "unfinished"), "create succeeded")
	s.Provision("unfinished", "").Edit(sapFinalizer)

	s.StartOperator()
	db.Settles()
	app.Settles()
	expectSame(t, "the id", s.ServiceInstance("unfinished").Settles().Status.InstanceID, unfinished)
	s.ExpectWrites("")
	for _, path := range paths {
		var ours apiextensionsv1.CustomResourceDefinition
		theirs := readSample[apiextensionsv1.CustomResourceDefinition](t, path)
		s.Get(theirs.Name, &ours)
		expectSame(t, "the names", ours.Spec.Names, theirs.Spec.Names)
		for i, version := range theirs.Spec.Versions {
			own := ours.Spec.Versions[i]
			expectSame(t, "a version", []any{own.Name, own.Served, own.Storage}, []any{version.Name, version.Served, version.Storage})
			expectFields(t, version.Name, own.Schema.OpenAPIV3Schema, version.Schema.OpenAPIV3Schema)
			if version.Storage {
				expectSame(t, "the columns", own.AdditionalPrinterColumns[:len(version.AdditionalPrinterColumns)], version.AdditionalPrinterColumns)
			}
		}
	}
}

// expectFields checks that each of their fields is one of ours, of the same type, and that we require no more.
func expectFields(t *testing.T, path string, ours, theirs *apiextensionsv1.JSONSchemaProps) {
	t.Helper()
	expectSame(t, "the type of "+path, ours.Type, theirs.Type)
	for _, name := range ours.Required {
		if !slices.Contains(theirs.Required, name) {
			t.Errorf("only we require %s.%s", path, name)
		}
	}
	for name, property := range theirs.Properties {
		expectFields(t, path+"."+name, new(ours.Properties[name]), &property)
	}
	if theirs.Items != nil {
		expectFields(t, path+"[]", ours.Items.Schema, theirs.Items.Schema)
	}
}
