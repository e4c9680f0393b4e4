package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pukit-go/pukit/internal/output"
)

// checkDestination refuses, before any training, a path that cannot or must not be written.
func checkDestination(out, input string) error {
	if folder, err := os.Stat(filepath.Dir(out)); err != nil || !folder.IsDir() {
		return fmt.Errorf("--out is %s, but there is no folder %s; make it first", out, filepath.Dir(out))
	}
	switch existing, err := os.Stat(out); {
	case out == "" || err == nil && !existing.Mode().IsRegular():
		return fmt.Errorf("--out is %q, which is not a file; name one", out)
	case output.SameFile(out, input):
		return fmt.Errorf("--out is %s, the data itself; name another file", out)
	}
	return nil
}
