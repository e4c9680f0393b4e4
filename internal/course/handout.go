package course

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/pukit-go/pukit/internal/install/workspace"
)

var linkToSolutions = regexp.MustCompile(` ?Worked answers are in \[solutions\]\([^)]*\)\.`)

// Handout writes the lessons into a new folder, without the solutions or the teacher's notes.
func Handout(source fs.FS, dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder, so that nobody's work is replaced", dir)
	}
	lessons, err := fs.Sub(source, folder)
	if err != nil {
		return err
	}
	err = fs.WalkDir(lessons, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "README.md":
			return err
		case name == "solutions":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(dir, name), 0o777)
		}
		content, err := fs.ReadFile(lessons, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), linkToSolutions.ReplaceAll(content, nil), 0o666)
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, workspace.HandoutMark), nil, 0o666)
}
