package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
)

var (
	byteOrderMark = []byte("\uFEFF")
	absolutePath  = regexp.MustCompile(`^/|(^|/)[a-zA-Z]:/`)
)

// contents are an archive's files under their full names.
type contents struct {
	files tree
	// replaced lists the names that came again with other content.
	replaced []string
}

// unpack reads a .tgz into files named relative to the chart's root.
func unpack(r io.Reader, left *budget) (tree, error) {
	found, err := readContents(r, left)
	if err != nil {
		return nil, err
	}
	return found.chart()
}

func readContents(r io.Reader, left *budget) (*contents, error) {
	unzipped, err := gunzip(r)
	if err != nil {
		return nil, err
	}
	stream := &boundedReader{r: unzipped, left: &left.stream, err: errTooLarge}
	found := &contents{files: tree{}}
	for entries := tar.NewReader(stream); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, damaged(err)
		}
		if err := found.add(header, entries, left); err != nil {
			return nil, err
		}
	}
	// The checksum comes last. What is no gzip header after it is padding, which some tars add.
	if _, err := io.Copy(io.Discard, stream); err != nil && !errors.Is(err, gzip.ErrHeader) {
		return nil, damaged(err)
	}
	return found, nil
}

func gunzip(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	start, err := buffered.Peek(blockSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errors.New("it is empty, not a chart archive (.tgz)")
	case !bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		kind, _, _ := strings.Cut(http.DetectContentType(start), ";")
		return nil, fmt.Errorf("it is not a chart archive (.tgz): expected gzip, found %s", kind)
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damaged(err)
	}
	return unzipped, nil
}

func damaged(err error) error {
	switch {
	case isLimit(err):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the archive is cut short or holds no tar: download or package it again")
	}
	return fmt.Errorf("the archive is damaged (%w): download or package it again", err)
}

func (c *contents) add(header *tar.Header, content io.Reader, left *budget) error {
	if err := left.spend(max(header.Size, 0)); err != nil {
		return err
	}
	if header.Typeflag == tar.TypeXGlobalHeader {
		return nil
	}
	name, err := entryName(header.Name)
	if err != nil {
		return err
	}
	// Windows tools mark a folder only by the backslash at its end.
	if header.Typeflag == tar.TypeDir || strings.HasSuffix(header.Name, `\`) || slices.ContainsFunc(strings.Split(name, "/"), isLitter) {
		return nil
	}
	if header.Typeflag != tar.TypeReg {
		return fmt.Errorf("%q is a link or a device: an archive may hold only files and folders", name)
	}
	// The header may lie, so memory grows with the bytes that really come.
	buffer := bytes.NewBuffer(make([]byte, 0, min(header.Size, 1<<20)+bytes.MinRead))
	if _, err := buffer.ReadFrom(content); err != nil {
		return damaged(err)
	}
	data := bytes.TrimPrefix(buffer.Bytes(), byteOrderMark)
	if earlier, ok := c.files[name]; ok && !bytes.Equal(earlier, data) {
		c.replaced = append(c.replaced, name)
	}
	c.files[name] = data
	return nil
}

func entryName(raw string) (string, error) {
	name := strings.ReplaceAll(raw, `\`, "/")
	switch {
	case len(name) > MaxPathLength:
		return "", errPathTooLong
	case !utf8.ValidString(name):
		return "", fmt.Errorf("the path %q is not UTF-8: rename the file", raw)
	case absolutePath.MatchString(name):
		return "", fmt.Errorf("%q is an absolute path: an archive may hold only paths inside the chart", raw)
	case slices.Contains(strings.Split(name, "/"), ".."):
		return "", fmt.Errorf("%q has .. in its path: an archive may hold only paths inside the chart", raw)
	}
	return path.Clean(name), nil
}

// isLitter reports whether macOS adds a file or folder of this name unasked.
func isLitter(base string) bool {
	return strings.HasPrefix(base, "._") || base == ".DS_Store" || base == "__MACOSX"
}

// chart names the files relative to the chart's root.
func (c *contents) chart() (tree, error) {
	names := slices.Sorted(maps.Keys(c.files))
	root, err := rootOf(names)
	if err != nil {
		return nil, err
	}
	for _, name := range c.replaced {
		// helm package writes two versions of a subchart into one folder, and Helm then takes the later file.
		if !strings.HasPrefix(name, root+subchartsDir) {
			return nil, fmt.Errorf("%q is in the archive twice, with different content", name)
		}
	}
	files := make(tree, len(names))
	for _, name := range names {
		rest, inside := strings.CutPrefix(name, root)
		if !inside {
			return nil, fmt.Errorf("%q is outside the chart's folder %q: an archive may hold only one chart", name, root)
		}
		files[rest] = c.files[name]
	}
	return files, nil
}

// rootOf finds the folder that wraps a chart, with its slash. It is empty for a chart that was packed without one.
func rootOf(names []string) (string, error) {
	if slices.Contains(names, chartFile) {
		return "", nil
	}
	for _, name := range names {
		if folder, rest, _ := strings.Cut(name, "/"); rest == chartFile {
			return folder + "/", nil
		}
	}
	return "", errors.New("the archive holds no chart: its top folder has no Chart.yaml")
}
