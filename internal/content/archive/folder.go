package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/ignore"
)

func readChartFolder(root string, info fs.FileInfo) (*Chart, error) {
	rules := ignore.Empty()
	if holds(root, ignore.HelmIgnore) {
		var err error
		if rules, err = ignore.ParseFile(filepath.Join(root, ignore.HelmIgnore)); err != nil {
			return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, withoutPath(err))
		}
	}
	rules.AddDefaults()
	w := newWalker(root, rules.Ignore)
	if err := w.folder("", []fs.FileInfo{info}); err != nil {
		return nil, err
	}
	return assemble(w.files, w.left)
}

// A walker reads a folder's files. It follows symbolic links, as Helm does.
type walker struct {
	root  string
	skip  func(name string, info fs.FileInfo) bool
	left  *budget
	files tree
}

func newWalker(root string, skip func(string, fs.FileInfo) bool) *walker {
	return &walker{root: root, skip: skip, left: newBudget(), files: tree{}}
}

func (w *walker) folder(name string, parents []fs.FileInfo) error {
	entries, err := os.ReadDir(filepath.Join(w.root, name))
	if err != nil {
		return about(name, err)
	}
	for _, entry := range entries {
		if isLitter(entry.Name()) {
			continue
		}
		if err := w.entry(path.Join(name, entry.Name()), entry, parents); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) entry(name string, entry fs.DirEntry, parents []fs.FileInfo) error {
	info, err := os.Stat(filepath.Join(w.root, name))
	if err != nil {
		// Editors leave dangling links as lock files, which do no harm if they are ignored.
		if link, linkErr := entry.Info(); linkErr == nil && w.skip(name, link) {
			return nil
		}
		return about(name, err)
	}
	switch {
	case w.skip(name, info):
		return nil
	case !info.IsDir():
		return w.file(name, info)
	case slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
		return fmt.Errorf("%s is a link to a folder that contains it", name)
	}
	if err := w.left.spend(0); err != nil {
		return err
	}
	return w.folder(name, append(parents, info))
}

func (w *walker) file(name string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a device, pipe or socket, not a file", name)
	}
	if !utf8.ValidString(name) {
		return fmt.Errorf("the path %q is not UTF-8: rename the file", name)
	}
	if err := w.left.spend(info.Size()); err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(w.root, name))
	if err != nil {
		return about(name, err)
	}
	w.files[name] = bytes.TrimPrefix(data, byteOrderMark)
	return nil
}

func holds(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

func about(name string, err error) error {
	return fmt.Errorf("%s: %w", path.Clean(name), withoutPath(err))
}

// withoutPath drops the system call and the path from an error, for messages that name the file themselves.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
