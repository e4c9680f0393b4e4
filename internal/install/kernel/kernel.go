// Package kernel installs the Jupyter kernel: GoNB and its tools at pinned versions,
// a copy of the library, and the launcher that joins them.
package kernel

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pukit-go/pukit/internal/install/gotool"
	"github.com/pukit-go/pukit/internal/install/home"
)

// Kernel is the kernel for one version of the library, installed or not.
type Kernel struct {
	Go     gotool.Toolchain
	Hash   string // see [SourceHash]
	Dir    string // laid out as the launcher's documentation shows
	source fs.FS
}

// For describes the kernel for the library in source, and installs nothing.
func For(source fs.FS, toolchain gotool.Toolchain) (Kernel, error) {
	hash, err := SourceHash(source)
	if err != nil {
		return Kernel{}, err
	}
	dir, err := home.Path()
	if err != nil {
		return Kernel{}, err
	}
	return Kernel{Go: toolchain, Hash: hash, Dir: filepath.Join(dir, "kernel", hash), source: source}, nil
}

// Library returns the folder of the library's unpacked source.
func (k Kernel) Library() string { return filepath.Join(k.Dir, "src") }

// Launcher returns the program that Jupyter starts.
func (k Kernel) Launcher() string { return filepath.Join(k.Dir, "launcher") }

// Installed reports whether the kernel can run cells.
func (k Kernel) Installed() bool {
	return k.has("launcher") && k.has(goNB.link) && k.has(goimports.link)
}

// HasGopls reports whether the kernel can offer completion and help.
func (k Kernel) HasGopls() bool { return k.has(gopls.link) }

func (k Kernel) has(name string) bool {
	_, err := os.Stat(filepath.Join(k.Dir, name))
	return err == nil
}

// Ensure installs whatever running cells needs, with a line of progress for each slow step.
func (k Kernel) Ensure(ctx context.Context, progress io.Writer) error {
	if _, err := home.Install(ctx, "kernel/"+k.Hash, func(dir string) error { return k.fill(ctx, dir) }); err != nil {
		return fmt.Errorf("building the kernel's launcher: %w", err)
	}
	for _, t := range []tool{goNB, goimports} {
		if err := k.ensureTool(ctx, t, progress); err != nil {
			return err
		}
	}
	if err := k.warm(ctx, progress); err != nil {
		return fmt.Errorf("compiling the library: %w", err)
	}
	return k.writeSpec(specDir(k.JupyterPath()))
}

// EnsureGopls adds completion and help to an installed kernel.
func (k Kernel) EnsureGopls(ctx context.Context, progress io.Writer) error {
	if err := k.ensureTool(ctx, gopls, progress); err != nil {
		return err
	}
	return k.warmGopls(ctx, progress)
}

func (k Kernel) fill(ctx context.Context, dir string) error {
	library := filepath.Join(dir, "src")
	if err := unpackLibrary(k.source, library); err != nil {
		return err
	}
	links := map[string]string{"bin/go": "../launcher"}
	for _, t := range []tool{goNB, goimports, gopls} {
		links[t.link] = filepath.Join("../../..", t.folder(), t.name())
	}
	for link, target := range links {
		link = filepath.Join(dir, link)
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(target, link); err != nil {
			return err
		}
	}
	return gotool.Run(ctx, k.Go.Path, library, nil,
		"build", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(dir, "launcher"), "./internal/install/kernel/launcher")
}
