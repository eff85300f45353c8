package toscatest

import (
	"testing"

	"github.com/davit-io/davit/internal/tosca"
)

func FuzzCompile(f *testing.F) {
	for _, name := range []string{"resource", "legacy", "editor", "workflows"} {
		archive := must(tosca.ReadArchive("../testdata/" + name))
		f.Add(archive.Zip())
		// A change to a zip breaks its checksum, so each fixture is also one document.
		var whole []byte
		for _, path := range archive.Paths() {
			data, _ := archive.File(path)
			whole = append(whole, data...)
		}
		f.Add(append(whole, "imports:\n"...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		options := tosca.Options{ID: "fuzz"}
		archive, err := tosca.ParseArchive(data)
		if err != nil {
			return
		}
		topology, err := tosca.Compile(archive, options)
		if err != nil {
			return
		}
		CheckSound(t, topology)
		again := must(tosca.Compile(must(tosca.ParseArchive(archive.Zip())), options))
		if Describe(again) != Describe(topology) {
			t.Error("the stored archive gives another result")
		}
	})
}
