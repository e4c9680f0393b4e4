// Package python finds the user's Python and installs packages with pip, which respects their mirror.
package python

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Find returns the path of Python 3.
func Find() (string, error) {
	path, err := exec.LookPath("python3")
	if err != nil {
		return "", errors.New("python3 is not on PATH: install Python 3 (Debian, Ubuntu: apt install python3 python3-venv)")
	}
	return path, nil
}

// Check reports whether the user's Python can hold JupyterLab, and if not, how to fix it.
func Check(ctx context.Context) error {
	python, err := Find()
	if err != nil {
		return err
	}
	if err := run(ctx, python, "-c", "import sys; sys.version_info >= (3, 10) or sys.exit(sys.version)"); err != nil {
		return fmt.Errorf("JupyterLab needs Python 3.10 or later: put one on PATH ahead of %s: %w", python, err)
	}
	if err := run(ctx, python, "-c", "import ensurepip, venv"); err != nil {
		return noVenv(python, err)
	}
	return nil
}

func noVenv(python string, cause error) error {
	return fmt.Errorf("%s cannot make a virtual environment: install its venv module (Debian, Ubuntu: apt install python3-venv): %w", python, cause)
}

// NewVenv makes a virtual environment with pip in dir and returns its interpreter.
func NewVenv(ctx context.Context, dir string) (string, error) {
	python, err := Find()
	if err != nil {
		return "", err
	}
	if err := run(ctx, python, "-m", "venv", dir); err != nil {
		return "", noVenv(python, err)
	}
	return InVenv(dir), nil
}

// InVenv returns the interpreter of the virtual environment dir.
func InVenv(dir string) string { return filepath.Join(dir, "bin", "python") }

// WithPip returns an interpreter that has pip: the user's, or else that of a new virtual environment in scratch.
func WithPip(ctx context.Context, scratch string) (string, error) {
	python, err := Find()
	if err != nil {
		return "", err
	}
	// Ask for the interpreter itself: pyenv's wrapper fails after pip install unless the user may write to pyenv.
	output, err := exec.CommandContext(ctx, python, "-I", "-c", "import pip, sys; print(sys.executable)").Output()
	if err == nil {
		return strings.TrimSpace(string(output)), nil
	}
	return NewVenv(ctx, scratch)
}

// PipInstall runs pip install with args.
func PipInstall(ctx context.Context, python string, args ...string) error {
	args = append([]string{"-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"}, args...)
	if err := run(ctx, python, args...); err != nil {
		return fmt.Errorf("pip failed: check the network and pip's index (python3 -m pip config list), then try again: %w", err)
	}
	return nil
}

func run(ctx context.Context, python string, args ...string) error {
	cmd := exec.CommandContext(ctx, python, args...)
	// These settings would send the packages elsewhere, or make pip take the user's copies for ours.
	cmd.Env = append(os.Environ(), "PIP_USER=0", "PIP_REQUIRE_VIRTUALENV=0", "PYTHONPATH=")
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return fmt.Errorf("%w\n%s", err, strings.Join(lines[max(0, len(lines)-10):], "\n"))
	}
	return nil
}
