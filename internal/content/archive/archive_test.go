package archive_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

type files = map[string]string

func chartYAML(name, version string) string {
	return fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)
}

// web is written as helm package writes it.
func web() files {
	return files{
		"Chart.yaml":                        chartYAML("web", "1.0.0"),
		"values.yaml":                       "replicas: 1\n",
		"templates/a.yaml":                  "kind: ConfigMap\n",
		"files/größe":                       "",
		"files/" + strings.Repeat("n", 200): strings.Repeat("x", 512),
		"charts/db/Chart.yaml":              chartYAML("db", "2.0.0"),
		"charts/db/templates/b.yaml":        "kind: Secret\n",
	}
}

func with(base, more files) files {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t *testing.T, content files) string {
	root := t.TempDir()
	for name, data := range content {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(data), 0o600))
	}
	return root
}

type entry struct {
	tar.Header
	data string
}

func file(name, data string) entry {
	return entry{tar.Header{Name: name, Size: int64(len(data)), Mode: 0o755, Uname: "someone"}, data}
}

func under(prefix string, content files, more ...entry) []entry {
	var entries []entry
	for name, data := range content {
		entries = append(entries, file(prefix+name, data))
	}
	return append(more, entries...)
}

func tarOf(t *testing.T, entries []entry) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, e := range entries {
		must(t, w.WriteHeader(&e.Header))
		_, err := io.WriteString(w, e.data)
		must(t, err)
	}
	// This fails where a header claims more than follows, as some tests intend.
	_ = w.Close()
	return out.String()
}

func zip(t *testing.T, data string) string {
	var out bytes.Buffer
	w, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	must(t, err)
	_, err = io.WriteString(w, data)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

func tgz(t *testing.T, entries []entry) string { return zip(t, tarOf(t, entries)) }

func read(t *testing.T, path string) *archive.Chart {
	t.Helper()
	c, err := archive.Read(path)
	must(t, err)
	return c
}

func contentOf(t *testing.T, c *archive.Chart) files {
	t.Helper()
	listed, err := archive.Files(c.Data)
	must(t, err)
	content := files{}
	for _, f := range listed {
		content[f.Name] = string(f.Data)
	}
	return content
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, text)
	}
}

// A change of these digests would make every existing release look changed.
func TestCanonicalFormNeverChanges(t *testing.T) {
	for want, content := range map[string]files{
		"98461d1d7b7038418524a611050d513c7acc08325eeb35c6ccfef3fe8e8e387f": web(),
		"fcb5a89d503185825f3621a79915a3d94a3e94f6e01a6dcaa7f04bff23c4aaa3": {"a.yaml": "kind: ConfigMap\n"},
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(read(t, folder(t, content)).Data)); got != want {
			t.Errorf("digest = %s, want %s", got, want)
		}
	}
}

func TestSameFilesGiveSameBytes(t *testing.T) {
	root := folder(t, web())
	want := read(t, root)
	if diff := cmp.Diff(web(), contentOf(t, want)); diff != "" || want.Name != "web" || want.Version != "1.0.0" {
		t.Fatalf("read %s %s: %s", want.Name, want.Version, diff)
	}
	packaged, err := os.ReadFile(remotetest.Package(t, root, "1.0.0"))
	must(t, err)
	windows, marked, packed := files{}, files{}, files{}
	db := files{}
	for name, data := range web() {
		windows[strings.ReplaceAll(name, "/", `\`)], marked[name] = data, "\uFEFF"+data
		if rest, ok := strings.CutPrefix(name, "charts/db/"); ok {
			db[rest] = data
		} else {
			packed[name] = data
		}
	}
	packed["charts/db-2.0.0.tgz"] = tgz(t, under("db/", db))
	plain := tarOf(t, under("web/", web()))
	for name, data := range map[string]string{
		"helm package":           string(packaged),
		"another top folder":     tgz(t, under("other/", web(), entry{Header: tar.Header{Name: "other/", Typeflag: tar.TypeDir}})),
		"a leading dot":          tgz(t, under("./web/", web())),
		"no top folder":          tgz(t, under("./", web())),
		"Windows":                tgz(t, under(`web\`, windows, file(`web\templates\`, ""))),
		"byte-order marks":       tgz(t, under("web/", marked)),
		"a packed subchart":      tgz(t, under("web/", packed)),
		"a file repeated alike":  tgz(t, under("web/", web(), file("web/values.yaml", web()["values.yaml"]))),
		"subcharts switched off": tgz(t, under("web/", with(web(), files{"charts/_old.tgz": "junk", "charts/.cache/a": "junk"}))),
		"padding after the gzip": zip(t, plain) + strings.Repeat("\x00", 1024),
		"two gzip members":       zip(t, plain[:700]) + zip(t, plain[700:]),
		"macOS": tgz(t, under("web/", with(web(), files{".DS_Store": "x", "templates/._a.yaml": "x"}),
			entry{Header: tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "x"}}},
			file("._web", "x"), file("__MACOSX/web/Chart.yaml", "x"))),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := archive.FromTGZ(strings.NewReader(data))
			must(t, err)
			if !bytes.Equal(got.Data, want.Data) {
				t.Errorf("the bytes differ: %s", cmp.Diff(web(), contentOf(t, got)))
			}
		})
	}
}

func TestFolderFollowsHelmsRules(t *testing.T) {
	const rules = "\uFEFF# scratch\r\n*.bak\r\nnotes/\r\n"
	root := folder(t, with(web(), files{".helmignore": rules, "a.bak": "x", "notes/a": "x", "templates/.swap": "x", "files/.DS_Store": "x"}))
	outside := folder(t, files{"shared.txt": "linked"})
	must(t, os.Symlink(outside, filepath.Join(root, "linked")))
	must(t, os.Symlink("absent", filepath.Join(root, "lock.bak")))
	want := with(web(), files{".helmignore": strings.TrimPrefix(rules, "\uFEFF"), "linked/shared.txt": "linked"})
	if diff := cmp.Diff(want, contentOf(t, read(t, root))); diff != "" {
		t.Error(diff)
	}
	must(t, os.Symlink(root, filepath.Join(outside, "back")))
	_, err := archive.Read(root)
	wantError(t, err, "linked/back is a link to a folder that contains it")
}

// summary is what rendering sees of a chart.
func summary(c *chart.Chart) []string {
	at := c.ChartFullPath() + "@" + c.Metadata.Version
	lines := []string{fmt.Sprintf("%s values %x", at, sha256.Sum256(fmt.Append(nil, c.Values, c.Schema)))}
	// Helm's engine keeps files by name, so the later of two wins.
	byName := map[string][]byte{}
	for _, f := range slices.Concat(c.Templates, c.Files) {
		byName[f.Name] = f.Data
	}
	for name, data := range byName {
		lines = append(lines, fmt.Sprintf("%s %s %x", at, name, sha256.Sum256(data)))
	}
	for _, dependency := range c.Dependencies() {
		lines = append(lines, summary(dependency)...)
	}
	slices.Sort(lines)
	return lines
}

func wantAsHelmLoads(t *testing.T, path string) {
	want, err := loader.Load(path)
	must(t, err)
	listed, err := archive.Files(read(t, path).Data)
	must(t, err)
	got, err := loader.LoadFiles(listed)
	must(t, err)
	if diff := cmp.Diff(summary(want), summary(got)); diff != "" {
		t.Error(diff)
	}
}

func TestSubchartsLoadAsInHelm(t *testing.T) {
	sub := func(name, version string, more files) string {
		return tgz(t, under("x/", with(files{"Chart.yaml": chartYAML(name, version), "templates/v": version}, more)))
	}
	wantAsHelmLoads(t, folder(t, with(web(), files{
		"charts/db-3.tgz":        sub("db", "3.0.0", files{"charts/deep.tgz": sub("deep", "1.0.0", nil)}),
		"charts/db-4.tgz":        sub("db", "4.0.0", nil),
		"charts/db-4.tgz.prov":   "signature",
		"charts/db/charts/c.tgz": sub("common", "1.0.0", nil),
		"charts/odd.tgz":         sub("_odd", "1.0.0", nil),
		"charts/_off.tgz":        sub("off", "1.0.0", nil),
		"files/data.tgz":         "stays packed",
	})))
}

func TestTwoVersionsThatHelmPackagedIntoOneFolder(t *testing.T) {
	other := tgz(t, under("db/", files{"Chart.yaml": chartYAML("db", "3.0.0"), "templates/b.yaml": "other", "templates/c.yaml": ""}))
	wantAsHelmLoads(t, remotetest.Package(t, folder(t, with(web(), files{"charts/db-3.0.0.tgz": other})), "1.0.0"))
}

func TestSamplesLoadAsInHelm(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(sandboxtest.Samples(t, "charts"), "*.tgz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sample charts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { wantAsHelmLoads(t, path) })
	}
}

func TestHostileArchives(t *testing.T) {
	plus := func(e ...entry) string { return tgz(t, append(under("web/", web()), e...)) }
	special := func(kind byte) entry {
		return entry{Header: tar.Header{Name: "web/x", Typeflag: kind, Linkname: "values.yaml"}}
	}
	good := plus()
	zeros := tgz(t, under("z/", files{"Chart.yaml": chartYAML("z", "1.0.0"), "zeros": strings.Repeat("\x00", 26<<20)}))
	nested := good
	for range archive.MaxNesting {
		nested = tgz(t, under("n/", files{"Chart.yaml": chartYAML("n", "1.0.0"), "charts/n.tgz": nested}))
	}
	for name, tt := range map[string]struct{ data, want string }{
		"an absolute path":     {plus(file("/tmp/x", "")), "absolute path"},
		"a drive":              {plus(file(`C:\x`, "")), "absolute path"},
		"a parent":             {plus(file("web/../../x", "")), "has .. in its path"},
		"a parent for Windows": {plus(file(`web\..\x`, "")), "has .. in its path"},
		"a symbolic link":      {plus(special(tar.TypeSymlink)), "link or a device"},
		"a hard link":          {plus(special(tar.TypeLink)), "link or a device"},
		"a device":             {plus(special(tar.TypeChar)), "link or a device"},
		"a duplicate":          {plus(file("web/./values.yaml", "other")), `"web/values.yaml" is in the archive twice`},
		"two charts":           {plus(file("zoo/Chart.yaml", "")), "only one chart"},
		"a long path":          {plus(file("web/"+strings.Repeat("a", archive.MaxPathLength), "")), "longer than the limit"},
		"a huge file":          {plus(entry{Header: tar.Header{Name: "web/x", Size: 1 << 40}}), "limit of 100 MiB"},
		"a lying header":       {plus(entry{Header: tar.Header{Name: "web/x", Size: 90 << 20}}), "cut short"},
		"too many entries":     {plus(slices.Repeat([]entry{{Header: tar.Header{Name: "web/", Typeflag: tar.TypeDir}}}, archive.MaxFiles)...), "limit of 20000"},
		"nested bombs": {plus(file("web/charts/a.tgz", zeros), file("web/charts/b.tgz", zeros),
			file("web/charts/c.tgz", zeros), file("web/charts/d.tgz", zeros)), "limit of 100 MiB"},
		"a bomb behind the tar": {good + strings.Repeat(zip(t, strings.Repeat("\x00", 1<<20)), 200), "limit of 100 MiB"},
		"deep nesting":          {nested, "nested deeper"},
		"a corrupt subchart":    {plus(file("web/charts/a.tgz", "text")), "charts/a.tgz: it is not a chart archive"},
		"a truncated gzip":      {good[:len(good)/2], "cut short"},
		"no checksum":           {good[:len(good)-8], "cut short"},
		"a wrong checksum":      {good[:len(good)-8] + "\x00\x00\x00\x00" + good[len(good)-4:], "invalid checksum"},
		"no gzip":               {tarOf(t, under("web/", web())), "expected gzip"},
		"no tar":                {zip(t, strings.Repeat("text ", 200)), "invalid tar header"},
		"a web page":            {"<!DOCTYPE html><html>", "found text/html"},
		"nothing":               {"", "empty"},
		"no chart":              {tgz(t, under("web/", files{"a.yaml": ""})), "no Chart.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := archive.FromTGZ(strings.NewReader(tt.data))
			wantError(t, err, tt.want)
		})
	}
}

func TestOversizedFilesAreRefusedUnread(t *testing.T) {
	root := folder(t, with(web(), files{"big.tgz": ""}))
	must(t, os.Truncate(filepath.Join(root, "big.tgz"), 1<<36))
	_, err := archive.Read(root)
	wantError(t, err, "limit of 100 MiB")
	_, err = archive.Read(filepath.Join(root, "big.tgz"))
	wantError(t, err, "limit of 50 MiB")
}

func TestDamageIsNeverTakenForAnotherChart(t *testing.T) {
	good := tgz(t, under("web/", web()))
	want := read(t, folder(t, web()))
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		damaged := []byte(good)
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		if got, err := archive.FromTGZ(bytes.NewReader(damaged)); err == nil && !bytes.Equal(got.Data, want.Data) {
			t.Fatalf("accepted %x", damaged)
		}
	}
}

func TestChartYAMLErrors(t *testing.T) {
	for text, want := range map[string]string{
		"name: web\nversion: 1.0.0\n  home: x\n":          "Chart.yaml: line 3: mapping values are not allowed",
		"name: web\n\nversion: one\n":                     `Chart.yaml: line 3: version "one" is invalid`,
		"name: web\nversion: 1.0.0\nkeywords: a\n":        "Chart.yaml: line 3: keywords cannot be of type string",
		"name: web\r\ntype: plugin\r\nversion: 1.0.0\r\n": "Chart.yaml: line 2: type must be application or library",
		"version: 1.0.0\n":                                "Chart.yaml: name is required",
		"- a\n":                                           "Chart.yaml: the document cannot be of type array",
	} {
		_, err := archive.Read(folder(t, files{"Chart.yaml": text}))
		wantError(t, err, want)
	}
}

func TestPlainManifests(t *testing.T) {
	root := folder(t, files{
		"a.yaml": "a: '{{ b }}'\n", "sub/b.yml": "\uFEFFb", "sub/c.json": "\xff\xfe{\x00}\x00",
		"README.md": "x", ".hidden.yaml": "x", ".github/ci.yaml": "x",
	})
	got := contentOf(t, read(t, root))
	made := got["Chart.yaml"]
	want := files{"Chart.yaml": made, "manifests/a.yaml": "a: '{{ b }}'\n", "manifests/sub/b.yml": "b", "manifests/sub/c.json": "{}"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	loaded, err := loader.Load(folder(t, got))
	must(t, err)
	if m := loaded.Metadata; m.Name != "manifests" || m.Version != "0.0.0" || m.Annotations[archive.PlainAnnotation] != "true" {
		t.Errorf("metadata = %+v", m)
	}
	alone := folder(t, files{"a.yaml": "a"})
	if !bytes.Equal(read(t, alone).Data, read(t, filepath.Join(alone, "a.yaml")).Data) {
		t.Error("a file and a folder of that one file differ")
	}
}

func TestWhatIsNeitherChartNorManifests(t *testing.T) {
	for name, tt := range map[string]struct {
		content    files
		path, want string
	}{
		"templates without Chart.yaml": {files{"templates/a.yaml": ""}, "", "has templates like a chart"},
		"values without Chart.yaml":    {files{"values.yaml": ""}, "", "has values.yaml like a chart"},
		"a kustomization":              {files{"a.yaml": "", "base/Kustomization": ""}, "", "base/Kustomization is a kustomization"},
		"a folder of charts":           {files{"web/Chart.yaml": ""}, "", "name the chart's own folder"},
		"no manifests":                 {files{"README.md": ""}, "", "neither a Chart.yaml nor manifests"},
		"Chart.yaml itself":            {web(), "Chart.yaml", "name the chart's own folder"},
		"a values file":                {web(), "values.yaml", "is a values file"},
		"a missing path":               {nil, "absent", "absent: no such file or directory"},
		"a bad .helmignore":            {with(web(), files{".helmignore": "**/a"}), "", ".helmignore: double-star"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := archive.Read(filepath.Join(folder(t, tt.content), tt.path))
			wantError(t, err, tt.want)
		})
	}
}

func TestFilesRefusesWhatIsNotCanonical(t *testing.T) {
	for want, data := range map[string]string{
		"is still packed":  tarOf(t, []entry{file("charts/a/charts/b.tgz", "")}),
		`entry "a"`:        tarOf(t, []entry{file("b", ""), file("a", "")}),
		`entry "../a"`:     tarOf(t, []entry{file("../a", "")}),
		"unexpected EOF":   tarOf(t, []entry{file("a", "content")})[:515],
		"as davit stores ": "replicas: 1\n",
	} {
		_, err := archive.Files([]byte(data))
		wantError(t, err, want)
	}
}

func BenchmarkRead(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(sandboxtest.Samples(b, "charts"), "kube-prometheus-stack-*.tgz"))
	must(b, err)
	for b.Loop() {
		c, err := archive.Read(paths[0])
		must(b, err)
		b.SetBytes(int64(len(c.Data)))
	}
}
