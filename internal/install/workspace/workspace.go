// Package workspace copies the manual, the notebooks and the tutorials to a folder where the user works on them.
package workspace

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/pukit-go/pukit/internal/install/home"
)

// recordName is the file that remembers each copy's checksum, which tells our old version from the user's edit.
const recordName = ".pukit-notebooks.json"

// HandoutMark names a file that keeps [Update], and so the solutions, out of its folder.
const HandoutMark = ".pukit-handout"

// DefaultDir returns the folder used when the user names none.
func DefaultDir() (string, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no home folder (%w): name a folder for the notebooks", err)
	}
	return filepath.Join(user, "pukit-notebooks"), nil
}

// Update copies the manual, the notebooks and the tutorials of source into dir. It adds missing files and
// renews untouched ones. It keeps any other, and says so on notices if there is a newer version.
func Update(source fs.FS, dir string, notices io.Writer) error {
	if err := checkOutsideHome(dir); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, HandoutMark)); err == nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	delivered := readRecord(dir)
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		if err != nil || entry.IsDir() || !slices.Contains([]string{"docs", "notebooks", "tutorials"}, top) || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		current, err := deliver(path, content, delivered[name])
		if current {
			delivered[name] = checksum(content)
		} else if err == nil && delivered[name] != checksum(content) {
			fmt.Fprintf(notices, "pukit: kept your %s; rename it to get this version's\n", path)
		}
		return err
	})
	if err != nil {
		return err
	}
	record, err := json.MarshalIndent(delivered, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(filepath.Join(dir, recordName), record, 0o644)
}

// deliver writes content to path unless that would lose the user's work, and reports whether path now holds it.
func deliver(path string, content []byte, lastDelivered string) (bool, error) {
	info, err := os.Lstat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if err == nil {
		if !info.Mode().IsRegular() {
			return false, nil
		}
		existing, err := os.ReadFile(path)
		if err != nil {
			return false, err
		}
		if sum := checksum(existing); sum == checksum(content) || sum != lastDelivered {
			return sum == checksum(content), nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	return true, maybe.WriteFile(path, content, 0o644)
}

// readRecord treats a missing or damaged record as empty, so that every existing file counts as the user's.
func readRecord(dir string) map[string]string {
	var record map[string]string
	content, err := os.ReadFile(filepath.Join(dir, recordName))
	if err != nil || json.Unmarshal(content, &record) != nil || record == nil {
		return map[string]string{}
	}
	return record
}

func checkOutsideHome(dir string) error {
	private, err := home.Path()
	if err != nil {
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if relative, err := filepath.Rel(private, dir); err == nil && filepath.IsLocal(relative) {
		return fmt.Errorf("%s is inside pukit's own folder, which pukit uninstall deletes: keep notebooks elsewhere", dir)
	}
	return nil
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
