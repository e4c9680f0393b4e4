// Package home manages pukit's private per-user folder.
package home

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Variable names the environment variable that overrides the folder.
const Variable = "PUKIT_HOME"

// Path returns the folder's absolute path without creating it:
// $PUKIT_HOME, or else pukit in the user's cache folder.
func Path() (string, error) {
	if dir := os.Getenv(Variable); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no per-user folder (%w): set %s to a folder of your own", err, Variable)
	}
	return filepath.Join(cache, "pukit"), nil
}

// Dir returns [Path] after creating the folder and closing it to other users,
// because it holds machine code that pukit runs.
func Dir() (string, error) {
	dir, err := Path()
	if err != nil {
		return "", err
	}
	if err := Check(dir); err != nil {
		return "", err
	}
	if err := makePrivate(dir); err != nil {
		return "", unusable(dir, err)
	}
	if err := claim(dir); err != nil {
		return "", unusable(dir, err)
	}
	return dir, nil
}

// Check reports, changing nothing, whether what is already at dir rules it out as pukit's folder.
func Check(dir string) error {
	switch info, err := os.Stat(dir); {
	case os.IsNotExist(err):
		return nil
	case err != nil:
		return unusable(dir, err)
	case !info.IsDir():
		return unusable(dir, errors.New("it is a file"))
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o002 != 0: // such as /tmp, which is not ours to close
		return unusable(dir, errors.New("every user may write there"))
	}
	return nil
}

func unusable(dir string, cause error) error {
	return fmt.Errorf("cannot use the folder %s (%w): set %s to a folder of your own", dir, cause, Variable)
}

// marker is a file in a folder that was empty when pukit first used it.
const marker = ".pukit-home"

func claim(dir string) error {
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return err
	}
	return os.WriteFile(filepath.Join(dir, marker), nil, 0o600)
}

// Remove deletes the folder and returns its path, or "" if there was none.
// It refuses a $PUKIT_HOME that held other files before pukit used it.
func Remove() (string, error) {
	dir, err := Path()
	if err != nil {
		return "", err
	}
	if entries, err := os.ReadDir(dir); os.IsNotExist(err) || err == nil && len(entries) == 0 {
		return "", nil
	}
	if _, err := os.Stat(filepath.Join(dir, marker)); err != nil && os.Getenv(Variable) != "" {
		return "", fmt.Errorf("%s (%s) may hold files that are not pukit's, so it was left alone: delete what you do not need by hand", dir, Variable)
	}
	// Through a link, RemoveAll would delete the link alone.
	target, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	return dir, errors.Join(os.RemoveAll(target), os.RemoveAll(dir))
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm()&0o077 == 0 {
		return err
	}
	return os.Chmod(dir, 0o700)
}
