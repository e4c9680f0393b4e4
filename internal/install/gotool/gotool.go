// Package gotool finds and runs the user's go command.
package gotool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Variable holds the real go command's path where the kernel's shim hides it on PATH.
const Variable = "PUKIT_GO"

// Find returns the path of the real go command.
func Find() (string, error) {
	for _, name := range []string{os.Getenv(Variable), "go"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("go is not on PATH: install Go 1.26 or later from https://go.dev/dl")
}

// Toolchain describes a Go installation.
type Toolchain struct {
	Path        string `json:"-"`
	Version     string `json:"GOVERSION"`
	Root        string `json:"GOROOT"`
	BuildCache  string `json:"GOCACHE"`
	ModuleCache string `json:"GOMODCACHE"`
	CC          string `json:"CC"`
	CgoEnabled  string `json:"CGO_ENABLED"`
}

// Inspect describes the go command that [Find] returns.
func Inspect(ctx context.Context) (Toolchain, error) {
	path, err := Find()
	if err != nil {
		return Toolchain{}, err
	}
	cmd := exec.CommandContext(ctx, path, "env", "-json", "GOVERSION", "GOROOT", "GOCACHE", "GOMODCACHE", "CC", "CGO_ENABLED")
	cmd.Dir = os.TempDir() // away from any go.mod, which could ask for another toolchain
	output, err := cmd.Output()
	toolchain := Toolchain{Path: path}
	if err == nil {
		err = json.Unmarshal(output, &toolchain)
	}
	if err != nil {
		return Toolchain{}, fmt.Errorf("%s env failed (%w): run it to see why", path, err)
	}
	return toolchain, nil
}

// Compiler returns the path of the C compiler that cgo uses. XLA cannot be linked without one.
func (t Toolchain) Compiler() (string, error) {
	name, _, _ := strings.Cut(t.CC, " ")
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("the C compiler %s is not on PATH: install one (Debian, Ubuntu: apt install build-essential; macOS: xcode-select --install) or name yours in CC", name)
	}
	if t.CgoEnabled != "1" {
		return "", errors.New("cgo is switched off, and XLA needs it: unset CGO_ENABLED and run go env -u CGO_ENABLED")
	}
	return path, nil
}

// Run runs the go command at path in dir, outside any workspace, with env added to the environment.
func Run(ctx context.Context, path, dir string, env []string, args ...string) error {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "GOWORK=off"), env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, strings.TrimSpace(string(output)))
	}
	return nil
}
