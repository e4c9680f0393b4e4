// Package setup brings together what notebooks need, reports on it, and removes it.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"

	"github.com/pukit-go/pukit/internal/install/gotool"
	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/internal/install/jupyter"
	"github.com/pukit-go/pukit/internal/install/kernel"
	"github.com/pukit-go/pukit/internal/install/python"
	"github.com/pukit-go/pukit/internal/xla/plugin"
)

// Needs names the parts wanted besides the kernel and XLA's plugin.
type Needs struct {
	Jupyter    bool
	Completion bool
}

// Stack is what [Ensure] set up.
type Stack struct {
	Kernel  kernel.Kernel
	Jupyter jupyter.Jupyter // zero unless it was needed
}

// Ensure installs what is missing for the library in source, and needs no network if nothing is.
// Notebooks work without the plugin and without completion, so failing to get those is only a warning.
func Ensure(ctx context.Context, source fs.FS, needs Needs, progress io.Writer) (Stack, error) {
	toolchain, err := prerequisites(ctx, needs)
	if err != nil {
		return Stack{}, err
	}
	if _, err := home.Dir(); err != nil {
		return Stack{}, err
	}
	var stack Stack
	if needs.Jupyter {
		if stack.Jupyter, err = jupyter.Ensure(ctx, progress); err != nil {
			return Stack{}, err
		}
	}
	if _, err := plugin.Ensure(ctx, progress); err != nil && ctx.Err() == nil && !errors.Is(err, plugin.ErrUnsupported) {
		fmt.Fprintf(progress, "pukit: warning: training will be slower without XLA: %v\n", err)
	}
	if stack.Kernel, err = kernel.For(source, toolchain); err != nil {
		return Stack{}, err
	}
	if err := stack.Kernel.Ensure(ctx, progress); err != nil {
		return Stack{}, err
	}
	if needs.Completion {
		if err := stack.Kernel.EnsureGopls(ctx, progress); err != nil && ctx.Err() == nil {
			fmt.Fprintf(progress, "pukit: warning: cells will have no completion: %v\n", err)
		}
	}
	return stack, ctx.Err()
}

// prerequisites names everything that the user must install, before any slow step.
func prerequisites(ctx context.Context, needs Needs) (gotool.Toolchain, error) {
	if runtime.GOOS == "windows" {
		return gotool.Toolchain{}, errors.New("the Go kernel does not run on Windows: use pukit inside WSL")
	}
	toolchain, err := gotool.Inspect(ctx)
	if err == nil {
		_, err = toolchain.Compiler()
	}
	if needs.Jupyter {
		if _, ok := jupyter.Installed(); !ok {
			err = errors.Join(err, python.Check(ctx))
		}
	}
	return toolchain, err
}

// Remove deletes pukit's folder and its kernel in the user's own Jupyter, and reports each to out.
func Remove(out io.Writer) error {
	spec, launcher := kernel.Registered()
	if launcher != "" {
		if err := os.RemoveAll(spec); err != nil {
			return err
		}
		fmt.Fprintln(out, "Removed", spec)
	}
	dir, err := home.Remove()
	switch {
	case err != nil:
		return err
	case dir != "":
		fmt.Fprintln(out, "Removed", dir)
	case launcher == "":
		fmt.Fprintln(out, "Nothing is installed.")
	}
	return nil
}
