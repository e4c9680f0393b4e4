package home

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Installed returns the path of the sub-folder name, and whether [Install] has completed it.
func Installed(name string) (path string, ok bool) {
	dir, err := Path()
	if err != nil {
		return "", false
	}
	path = filepath.Join(dir, filepath.FromSlash(name))
	info, err := os.Stat(path)
	return path, err == nil && info.IsDir()
}

// Install returns the path of the sub-folder name (such as "xla/0.0.1"), calling fill first if it is missing.
//
// fill writes into an empty staging folder, which is renamed only if fill succeeds, so the
// sub-folder is either whole or absent. Of several processes one fills and the others wait.
// What fill writes must not depend on the staging folder's path.
func Install(ctx context.Context, name string, fill func(staging string) error) (string, error) {
	if _, err := Dir(); err != nil {
		return "", err
	}
	path, ok := Installed(name)
	if ok {
		return path, nil
	}
	parent, base := filepath.Split(path)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(parent, "."+base+".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("waiting to install %s: %w", path, err)
	}
	defer func() { _ = lock.Unlock() }()
	if _, ok := Installed(name); ok {
		return path, nil
	}

	// Each attempt has its own staging folder: a killed installer's child may still be writing to the last.
	prefix := "." + base + ".partial-"
	removeWithPrefix(parent, prefix)
	staging, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	if err := fill(staging); err != nil {
		return "", err
	}
	if err := os.Rename(staging, path); err != nil {
		return "", err
	}
	return path, nil
}

// removeWithPrefix frees what it can; whatever stays only takes up room.
func removeWithPrefix(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
