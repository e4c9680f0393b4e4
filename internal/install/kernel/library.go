package kernel

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// SourceHash identifies the library in source by its content. Tests and notebooks do not count.
// Cells find it in PUKIT_SOURCE_HASH.
func SourceHash(source fs.FS) (string, error) {
	hash := sha256.New()
	err := walkLibrary(source, func(name string, content []byte) error {
		_, err := fmt.Fprintf(hash, "%q %d %s", name, len(content), content)
		return err
	})
	return fmt.Sprintf("%.8x", hash.Sum(nil)), err
}

func unpackLibrary(source fs.FS, dir string) error {
	return walkLibrary(source, func(name string, content []byte) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o600)
	})
}

// walkLibrary visits the files that a cell's build can need.
func walkLibrary(source fs.FS, visit func(name string, content []byte) error) error {
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "docs" || name == "notebooks" || name == "tutorials" || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}
