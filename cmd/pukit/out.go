package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pukit-go/pukit/internal/table"
)

// checkDestination refuses, before any training, a path that cannot or must not be written.
func checkDestination(out, input string) error {
	if folder, err := os.Stat(filepath.Dir(out)); err != nil || !folder.IsDir() {
		return fmt.Errorf("--out is %s, but there is no folder %s; make it first", out, filepath.Dir(out))
	}
	existing, outErr := os.Stat(out)
	source, inputErr := os.Stat(input)
	switch {
	case out == "" || outErr == nil && !existing.Mode().IsRegular():
		return fmt.Errorf("--out is %q, which is not a file; name one", out)
	case outErr == nil && inputErr == nil && os.SameFile(existing, source):
		return fmt.Errorf("--out is %s, the data itself; name another file", out)
	}
	return nil
}

// checkReplaces keeps a mistyped --out from destroying a file. Only a table of that kind, known by its columns, may be replaced.
func checkReplaces(out, kind string, columns ...string) error {
	if info, err := os.Stat(out); err != nil || info.Size() == 0 {
		return nil
	}
	old, _ := table.ReadColumns(out, table.AnyHabits)
	for _, name := range columns {
		if !slices.ContainsFunc(old, func(c table.Column) bool { return c.Name == name }) {
			return fmt.Errorf("--out is %s, which exists and is not %s; name another file, or delete it", out, kind)
		}
	}
	return nil
}
