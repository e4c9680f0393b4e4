// Package ziptest builds small archives and folders for tests.
package ziptest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Files maps slash-separated names to contents.
type Files map[string]string

// With returns a copy with one file added or replaced.
func (f Files) With(name, content string) Files {
	changed := maps.Clone(f)
	changed[name] = content
	return changed
}

// Zip returns the bytes of a zip of the files.
func (f Files) Zip(t testing.TB) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := w.Create(name)
		check(t, err)
		_, err = io.WriteString(entry, f[name])
		check(t, err)
	}
	check(t, w.Close())
	return packed.String()
}

// Folder writes the files into a temporary folder and returns its path.
func (f Files) Folder(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range f {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return folder
}

// Save writes one temporary file and returns its path.
func Save(t testing.TB, content string) string {
	t.Helper()
	return filepath.Join(Files{"saved.zip": content}.Folder(t), "saved.zip")
}

// Gzip compresses content.
func Gzip(t testing.TB, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, content)
	check(t, errors.Join(err, w.Close()))
	return packed.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
