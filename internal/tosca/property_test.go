package tosca_test

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/toscatest"
)

func seeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

func TestAnyGraphOfAnyNamesIsOrdered(t *testing.T) {
	name := rapid.OneOf(rapid.StringMatching(`[aA1_\-. é]{1,3}`), rapid.StringMatching(`x{60,70}`))
	seeded(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(name, 1, 10, rapid.ID).Draw(t, "names")
		var templates []string
		requires := map[string][]string{}
		for i, name := range names {
			var requirements []string
			for _, earlier := range names[:i] {
				if rapid.Bool().Draw(t, "edge") {
					requires[name], requirements = append(requires[name], earlier), append(requirements, "dependency: "+strconv.Quote(earlier))
				}
			}
			kind := rapid.SampledFrom([]string{"Box", "App"}).Draw(t, "type")
			templates = append(templates, fmt.Sprintf("%q: {type: %s, properties: {docker_ports: 80}, requirements: [%s]}", name, kind, strings.Join(requirements, ", ")))
		}
		topology := must(try(file(nodes(templates...)), tosca.Options{}))
		toscatest.CheckSound(t, topology)
		after := map[string][]string{}
		for _, task := range slices.Concat(must(topology.Plan("install", nil)), must(topology.Plan("uninstall", nil))) {
			after[task.Name] = task.After
		}
		for name, all := range requires {
			for _, earlier := range all {
				if !slices.Contains(after[name+"_install"], earlier+"_install") || !slices.Contains(after[earlier+"_uninstall"], name+"_uninstall") {
					t.Fatalf("%s requires %s, but the order is %v", name, earlier, after)
				}
			}
		}
		shuffled := must(try(file(nodes(rapid.Permutation(templates).Draw(t, "order")...)), tosca.Options{}))
		if toscatest.Describe(shuffled) != toscatest.Describe(topology) {
			t.Fatal("the order in the file changes the result")
		}
	})
}

func TestADamagedFileIsRefusedOrSound(t *testing.T) {
	for _, name := range fixtures {
		archive := must(tosca.ReadArchive("testdata/" + name))
		seeded(t, func(t *rapid.T) {
			files := map[string]string{}
			for _, path := range archive.Paths() {
				data, _ := archive.File(path)
				files[path] = string(data)
			}
			path := rapid.SampledFrom(archive.Paths()).Draw(t, "file")
			all := strings.Split(files[path], "\n")
			i := rapid.IntRange(0, len(all)-1).Draw(t, "line")
			key, _, _ := strings.Cut(all[i], ": ")
			all[i] = rapid.SampledFrom([]string{"", key + ":", key + ": []", key + ": {}", key + ": [[x]]", key + ": -1", key + ": Front"}).Draw(t, "damage")
			files[path] = strings.Join(all, "\n")
			if topology, err := try(zipped(files), tosca.Options{}); err == nil {
				toscatest.CheckSound(t, topology)
			}
		})
	}
}
