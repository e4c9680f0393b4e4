// Package plugin installs XLA's CPU plugin, which OpenXLA publishes as a Python wheel.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/internal/install/python"
)

// Version is that of the pinned wheel.
const Version = "0.0.1"

const (
	folder  = "xla/" + Version
	library = "xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so"
)

// ErrUnsupported means that there is no wheel for this platform.
var ErrUnsupported = errors.New("XLA's CPU plugin is published only for Linux on x86-64 and arm64")

var wheelSHA256 = map[string]string{
	"linux/amd64": "55837b6b7b47daa717f2d9a5a03563ea0ceaa338d06a81a1e2d3f060d960decc",
	"linux/arm64": "8f613be6e891858f40d64f9799319502fff42689661944fc18a6ffd8210b30c9",
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// Supported reports whether there is a wheel for this platform.
func Supported() bool { return wheelSHA256[platform] != "" }

// Installed returns the path of the plugin's shared library, and whether it is there.
// Its header, include/pjrt_c_api.h, lies beside it.
func Installed() (path string, ok bool) {
	dir, ok := home.Installed(folder)
	if !ok {
		return "", false
	}
	path = filepath.Join(dir, library)
	if _, err := os.Stat(path); err != nil {
		return "", false
	}
	return path, true
}

// Ensure returns the path of the plugin's shared library. If that is missing, Ensure
// writes one line to progress, which may be nil, and installs it.
func Ensure(ctx context.Context, progress io.Writer) (path string, err error) {
	if !Supported() {
		return "", ErrUnsupported
	}
	dir, err := home.Install(ctx, folder, func(staging string) error {
		if progress != nil {
			fmt.Fprintln(progress, "pukit: installing XLA's CPU plugin (63 MB, once)")
		}
		return installWheel(ctx, staging, wheelSHA256[platform])
	})
	if err != nil {
		return "", fmt.Errorf("installing XLA's CPU plugin: %w", err)
	}
	path, ok := Installed()
	if !ok {
		return "", fmt.Errorf("XLA's CPU plugin is missing from %s: delete that folder and try again", dir)
	}
	return path, nil
}

func installWheel(ctx context.Context, dir, hash string) error {
	scratch := filepath.Join(dir, "scratch")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return err
	}
	requirements := filepath.Join(scratch, "requirements.txt")
	pin := fmt.Appendf(nil, "xla-cpu-pjrt==%s --hash=sha256:%s\n", Version, hash)
	if err := os.WriteFile(requirements, pin, 0o600); err != nil {
		return err
	}
	interpreter, err := python.WithPip(ctx, filepath.Join(scratch, "venv"))
	if err != nil {
		return err
	}
	err = python.PipInstall(ctx, interpreter,
		"--no-deps", "--require-hashes", "--only-binary", ":all:", "--target", dir, "-r", requirements)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, library)); err != nil {
		return fmt.Errorf("the wheel lacks the plugin: %w", err)
	}
	return os.RemoveAll(scratch)
}
