// Package onapwire makes the bodies that ONAP's clients send, for the tests and the benchmark.
package onapwire

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"os"
	"slices"
)

// A Form is a body of another type than JSON or an archive.
type Form struct {
	ContentType string
	Data        []byte
}

// Pack makes a tar.gz of files, each name after a prefix such as "app/". Writes to memory do not fail.
func Pack(prefix string, files map[string]string) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = entries.WriteHeader(&tar.Header{Name: prefix + name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = io.WriteString(entries, files[name])
	}
	_, _ = entries.Close(), zipped.Close()
	return packed.Bytes()
}

// PackFolder is Pack for the files below a folder.
func PackFolder(prefix, folder string) ([]byte, error) {
	files, root := map[string]string{}, os.DirFS(folder)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	})
	return Pack(prefix, files), err
}

// Connection is the form that adds a region. It leaves out a part that is empty.
func Connection(metadata string, file []byte) Form {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	if metadata != "" {
		_ = form.WriteField("metadata", metadata)
	}
	if len(file) > 0 {
		part, _ := form.CreateFormFile("file", "kubeconfig")
		_, _ = part.Write(file)
	}
	_ = form.Close()
	return Form{ContentType: form.FormDataContentType(), Data: body.Bytes()}
}

// Region is Connection with the least metadata.
func Region(name string, file []byte) Form {
	return Connection(fmt.Sprintf(`{"cloud-region": %q, "cloud-owner": "owner"}`, name), file)
}
