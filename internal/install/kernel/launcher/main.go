// Launcher starts GoNB so that cells can import pukit with no set-up cell.
//
// Package kernel builds it into this layout, from which it learns every path:
//
//	<pukit's folder>/kernel/<source hash>/
//		launcher      this program, which Jupyter starts
//		src/          the library
//		bin/go        a link to the launcher, which under that name is the shim
//		bin/gonb, bin/goimports, editor/gopls      links to the pinned tools
//
// It is a small program of its own because every cell runs the shim several times,
// and because the kernel must outlive the binary that set it up.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pukit-go/pukit/internal/install/gotool"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "pukit:", err)
		os.Exit(1)
	}
}

func run() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if self, err = filepath.EvalSymlinks(self); err != nil {
		return err
	}
	goPath, err := gotool.Find()
	if err != nil {
		return err
	}
	dir := filepath.Dir(self)
	if filepath.Base(os.Args[0]) != "go" {
		return startGoNB(dir, goPath, os.Args[1:])
	}
	if sameFile(goPath, self) {
		return fmt.Errorf("only the kernel's shim is on PATH as go: set %s to the real command", gotool.Variable)
	}
	return shim(filepath.Join(dir, "src"), goPath, os.Args[1:])
}

func startGoNB(dir, goPath string, args []string) error {
	// GoNB logs every step; its errors reach the notebook anyway.
	args = append([]string{"gonb", "-logtostderr=false", "-log_file=" + os.DevNull, "-stderrthreshold=FATAL"}, args...)
	path := []string{filepath.Join(dir, "bin")}
	if os.Getenv("PUKIT_HEADLESS") != "" {
		args = append(args, "-raw_error")
	} else {
		path = append(path, filepath.Join(dir, "editor"))
	}
	for name, value := range map[string]string{
		"PATH":              strings.Join(append(path, os.Getenv("PATH")), string(os.PathListSeparator)),
		"GOWORK":            "off",
		gotool.Variable:     goPath,
		"PUKIT_HOME":        filepath.Dir(filepath.Dir(dir)),
		"PUKIT_SOURCE_HASH": filepath.Base(dir),
	} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	err := syscall.Exec(filepath.Join(dir, "bin", "gonb"), args, os.Environ())
	return fmt.Errorf("cannot start GoNB (%w): run pukit doctor", err)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
