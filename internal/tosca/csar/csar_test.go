package csar

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type entry struct {
	name, text string
	mode       fs.FileMode
	// declared is the size that the zip claims, if that is not the true one.
	declared uint64
}

func zipOf(entries ...entry) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header, create := &zip.FileHeader{Name: e.name}, w.CreateHeader
		if len(e.text) > 1000 {
			header.Method = zip.Deflate
		}
		if e.declared > 0 {
			header.UncompressedSize64, header.CompressedSize64, create = e.declared, uint64(len(e.text)), w.CreateRaw
		}
		header.SetMode(e.mode)
		file, _ := create(header)
		_, _ = file.Write([]byte(e.text))
	}
	_ = w.Close()
	return out.Bytes()
}

func TestParse(t *testing.T) {
	top, large := entry{name: "a.yml"}, strings.Repeat(" ", MaxFileSize)
	tests := map[string]struct {
		data []byte
		want string
	}{
		"one root file is the entry": {zipOf(entry{name: "x.yaml"}, entry{name: "t/y.yml"}, entry{name: "run.sh"}), "x.yaml of [t/y.yml x.yaml]"},
		"the meta file wins": {
			zipOf(top, entry{name: "D/main"}, entry{name: metaFile, text: "\ufeffEntry-Definitions: ./D/main\r\nCreated-By: a: b\r\n"}), "D/main of [D/main a.yml]",
		},
		"a top folder may hold the meta file": {zipOf(entry{name: "app/D/m.yml"}, entry{name: "app/" + metaFile, text: "Entry-Definitions: D/m.yml"}), "D/m.yml of [D/m.yml]"},
		"a document stands alone":             {[]byte("a: b"), "topology.yaml of [topology.yaml]"},

		"a missing entry":         {zipOf(top, entry{name: metaFile, text: "Entry-Definitions: ../a.yml"}), `names "../a.yml", which is not among`},
		"several root files":      {zipOf(top, entry{name: "b.yaml"}), "several YAML files at its root (a.yml, b.yaml)"},
		"no root file":            {zipOf(entry{name: "t/a.yml"}, entry{name: "README"}), "no YAML file at its root (it holds README, t/a.yml)"},
		"an empty zip":            {zipOf(), "the archive is empty"},
		"a cut zip":               {zipOf(top)[:40], "not a valid zip file"},
		"a tarball":               {[]byte("\x1f\x8b\x08"), "gzip"},
		"a name that climbs":      {zipOf(top, entry{name: "t/../../x.sh"}), `"t/../../x.sh" leaves the archive`},
		"the same on Windows":     {zipOf(top, entry{name: `..\x.yml`}), `"../x.yml" leaves the archive`},
		"an absolute name":        {zipOf(top, entry{name: "/x.yml"}), `"/x.yml" leaves the archive`},
		"a drive":                 {zipOf(top, entry{name: `C:\x.yml`}), "leaves the archive"},
		"a link":                  {zipOf(top, entry{name: "l", mode: fs.ModeSymlink}), `"l" is a symbolic link`},
		"a repeated name":         {zipOf(top, entry{name: "./a.yml"}), `two entries named "a.yml"`},
		"too many entries":        {zipOf(make([]entry, MaxEntries+1)...), "over the limit of 10000"},
		"a bomb that says so":     {zipOf(top, entry{name: "b.bin", declared: 1 << 40}), `"b.bin" expands the zip over the limit`},
		"a bomb that lies":        {zipOf(entry{name: "a.yml", text: "four", declared: 1}), "cannot read a.yml"},
		"a bomb of definitions":   {zipOf(entry{name: "a.yml", text: large + " "}), "a.yml is over the limit of 4 MiB"},
		"a bomb of several files": {zipOf(entry{name: "a.yml", text: large}, entry{name: "t/b.yml", text: large}, entry{name: "t/c.yml", text: " "}), "t/c.yml takes the archive's definitions over"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			archive, err := Parse(tt.data)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(archive.Entry(), " of ", archive.Paths())
				if again, err := Parse(archive.Zip()); err != nil || !bytes.Equal(again.Zip(), archive.Zip()) {
					t.Errorf("the stored form does not read back: %v", err)
				}
			}
			if !strings.Contains(got, tt.want) {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestRead(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "app")
	for name, data := range map[string][]byte{
		"app/a.yml": []byte("x"), "app/.git/b.yml": nil, "outside.yml": nil, "app.csar": zipOf(entry{name: "a.yml", text: "x"}), "bad.zip": []byte("x"),
	} {
		path := filepath.Join(outer, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := (&Archive{entry: "a.yml", files: map[string][]byte{"a.yml": []byte("x")}}).Zip()
	for _, path := range []string{dir, filepath.Join(dir, "a.yml"), dir + ".csar"} {
		if archive, err := Read(path); err != nil || !bytes.Equal(archive.Zip(), want) {
			t.Errorf("%s is stored differently: %v", path, err)
		}
	}
	if _, err := Read(filepath.Join(outer, "bad.zip")); !strings.Contains(fmt.Sprint(err), "not a valid zip") {
		t.Errorf("a bad zip gives %v", err)
	}
	if err := os.Symlink("../outside.yml", filepath.Join(dir, "link.json")); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(dir); !strings.Contains(fmt.Sprint(err), "cannot read link.json") {
		t.Errorf("a link out of the folder gives %v", err)
	}
}
