package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	helmarchive "helm.sh/helm/v4/pkg/chart/loader/archive"
)

const blockSize = 512

// canonical writes the form whose bytes must never change.
func (t tree) canonical() ([]byte, error) {
	size := 2 * blockSize
	for name, data := range t {
		if len(name) > MaxPathLength {
			return nil, errPathTooLong
		}
		size += 4*blockSize + len(name) + len(data)
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	w := tar.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		// GNU is the one format that takes every name and has a single way to write it.
		header := &tar.Header{Format: tar.FormatGNU, Typeflag: tar.TypeReg, Name: name, Size: int64(len(t[name])), ModTime: time.Unix(0, 0)}
		if err := w.WriteHeader(header); err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		if _, err := w.Write(t[name]); err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// Files lists the files of a canonical form, for Helm's loader.LoadFiles.
// Their data are slices of canonical and must not be changed.
func Files(canonical []byte) ([]*helmarchive.BufferedFile, error) {
	files, err := index(canonical)
	if err != nil {
		return nil, fmt.Errorf("the content is not a chart as davit stores it: %w", err)
	}
	return files, nil
}

// index holds the content to the limits again, since anyone who can write a Secret can store some.
func index(canonical []byte) ([]*helmarchive.BufferedFile, error) {
	var files []*helmarchive.BufferedFile
	in := bytes.NewReader(canonical)
	r := tar.NewReader(in)
	left := newBudget()
	for previous := ""; ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if err := checkEntry(header, previous); err != nil {
			return nil, err
		}
		if err := left.spend(header.Size); err != nil {
			return nil, err
		}
		rest := canonical[len(canonical)-in.Len():]
		if header.Size > int64(len(rest)) {
			return nil, io.ErrUnexpectedEOF
		}
		files = append(files, &helmarchive.BufferedFile{Name: header.Name, Data: rest[:header.Size:header.Size]})
		previous = header.Name
	}
}

func checkEntry(header *tar.Header, previous string) error {
	if len(header.Name) > MaxPathLength {
		return errPathTooLong
	}
	if header.Typeflag != tar.TypeReg || len(header.PAXRecords) > 0 || !fs.ValidPath(header.Name) || header.Name <= previous {
		return fmt.Errorf("unexpected entry %q", header.Name)
	}
	name := header.Name
	for depth := 0; ; depth++ {
		subchart, rest, ok := cutSubchart(name)
		switch {
		case !ok:
			return nil
		case isPacked(subchart) && rest == "":
			return fmt.Errorf("%q is still packed", header.Name)
		case depth == MaxNesting:
			return errTooDeep
		}
		name = rest
	}
}
