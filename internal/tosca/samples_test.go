package tosca_test

import (
	"os"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/toscatest"
)

const (
	objectInstall = ": initial creating Apply created configuring configured starting started"
	jobRun        = ": submitting SubmitJob submitted executing AwaitJob executed"
)

var deployableSamples = map[string]struct {
	// objects are in the order of creation. Each text is in one of them, once deployed.
	objects, texts, warnings []string
	run                      []string
}{
	"resource-job-compute": {
		objects:  []string{"Job demo/containerjobunit--74546570"},
		texts:    []string{"restartPolicy: Never", `cpu: "1"`, "memory: 128M"},
		warnings: []string{`"providedNS" is not a valid name for a namespace`},
		run: []string{
			"ContainerJobUnit_Resource_submitting: submitting",
			"ContainerJobUnit_Resource_submit: SubmitJob after[ContainerJobUnit_Resource_submitting]",
			"ContainerJobUnit_Resource_submitted: submitted after[ContainerJobUnit_Resource_submit]",
			"ContainerJobUnit_Resource_executing: executing after[ContainerJobUnit_Resource_submitted]",
			"ContainerJobUnit_Resource_run: AwaitJob after[ContainerJobUnit_Resource_executing]",
			"ContainerJobUnit_Resource_executed: executed after[ContainerJobUnit_Resource_run]",
		},
	},
	"legacy-kibana": {
		objects: []string{"Service demo/elasticsearch", "Deployment demo/elasticsearch", "Service demo/kibana", "Deployment demo/kibana"},
		texts:   []string{"name: ELASTICSEARCH_URL\n          value: http://elasticsearch:9200"},
	},
	"legacy-scale": {
		objects:  []string{"Service demo/soaktest", "Deployment demo/soaktest"},
		texts:    []string{"replicas: 3"},
		warnings: []string{"the repository docker is not declared"},
	},
	"editor-apache": {
		objects: []string{"Service demo/apache", "Deployment demo/container"},
		texts:   []string{"type: NodePort", " port: 80"},
	},
	"editor-wordpress": {
		objects: []string{"Service demo/mysql", "Deployment demo/mysqldeployment", "Service demo/wordpress", "Deployment demo/wordpressdeployment"},
		texts:   []string{"name: WORDPRESS_DB_HOST\n          value: 10.0.0.1:3306"},
	},
	"editor-sidecar-volume": {
		objects: []string{"Service demo/apache", "Deployment demo/deployment"},
		texts:   []string{"name: busyboxbash", "- /bin/bash\n        - -c\n        - echo Hello", "mountPath: /tmp/emptyDir", "mountPath: /usr/local/apache2/htdocs", "volumes:\n      - emptyDir: {}"},
	},
	"editor-job-pi":   {objects: []string{"Job demo/containerjobunit"}, texts: []string{"- print bpi(2000)"}, run: []string{"ContainerJobUnit_run" + jobRun}},
	"editor-job-fail": {objects: []string{"Job demo/containerjobunit"}, texts: []string{"Computation Failed!"}, run: []string{"ContainerJobUnit_run" + jobRun}},
}

func TestSamples(t *testing.T) {
	for name, tt := range deployableSamples {
		t.Run(name, func(t *testing.T) {
			topology := compile(t, stored(sandboxtest.Samples(t, "tosca/"+name)), tosca.Options{})
			live, text := deployed(t, topology), ""
			var objects, applied, workloads []string
			for _, node := range topology.Nodes {
				for _, ref := range node.Objects {
					objects, text = append(objects, ref.String()), text+objectsOf(topology, node.Name, live)
				}
				if node.Kind == tosca.Deployment {
					workloads = append(workloads, node.Name)
				}
			}
			for _, task := range must(topology.Plan(tosca.Install, nil)) {
				for _, action := range task.Actions {
					if action.Kind != tosca.SetState {
						applied = append(applied, task.Node)
					}
				}
			}
			equal(t, "objects", objects, tt.objects)
			equal(t, "what install applies", applied, workloads)
			equal(t, "pull secrets", len(must(topology.RenderShared(live)).Objects), 0)
			holds(t, text, tt.texts...)
			equal(t, "warnings", len(topology.Warnings), len(tt.warnings))
			holds(t, topology.Warnings, tt.warnings...)
			if tt.run != nil {
				equal(t, "run", toscatest.Lines(must(topology.Plan(tosca.Run, nil))), tt.run)
			}
		})
	}
}

func TestSamplesThatAreRefused(t *testing.T) {
	for name, want := range map[string][]string{
		"legacy-wordpress-types": {"wordpress-types.yaml:1: there is no topology_template"},
		"kube-editor-apache":     {"KubeDeployment", "KubeService", "KubeContainer", "KubeCluster", "topology.yml:28"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := try(stored(sandboxtest.Samples(t, "tosca/"+name)), tosca.Options{})
			holds(t, err, want...)
		})
	}
}

func TestSamplesOfTypesCanBeImported(t *testing.T) {
	types := must(os.ReadFile(sandboxtest.Samples(t, "tosca/legacy-wordpress-types/wordpress-types.yaml")))
	topology := compile(t, zipped(map[string]string{"types/wordpress.yaml": string(types), "blog.yml": file(nodes(
		"My_SQL: {type: janus.nodes.Docker.MySQL, properties: {db_name: blog}}",
		"Blog: {type: janus.nodes.Docker.Wordpress, properties: {docker_ports: 80}, requirements: [mysql_db: My_SQL]}",
	), "imports: [types/wordpress.yaml]")}), tosca.Options{})
	holds(t, objectsOf(topology, "Blog", tosca.Live{}), "value: my-sql:3306", "value: blog")
}
