package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/pukit-go/pukit/internal/install/gotool"
	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/internal/install/jupyter"
	"github.com/pukit-go/pukit/internal/install/kernel"
	"github.com/pukit-go/pukit/internal/install/python"
	"github.com/pukit-go/pukit/internal/install/workspace"
	"github.com/pukit-go/pukit/internal/xla/compiled"
	"github.com/pukit-go/pukit/internal/xla/plugin"
)

// Doctor writes what is installed, where, and how to fix what is not. It changes nothing.
// It returns an error only for problems that pukit cannot fix by itself on first use.
func Doctor(ctx context.Context, source fs.FS, out io.Writer) error {
	r := &report{out: out}
	toolchain, err := gotool.Inspect(ctx)
	r.required("Go", toolchain.Version+" at "+toolchain.Path, err)
	if err == nil {
		compiler, err := toolchain.Compiler()
		r.required("C compiler", compiler, err)
	}
	interpreter, _ := python.Find() // Check reports the same error
	r.required("Python", interpreter, python.Check(ctx))

	dir, err := home.Path()
	if err == nil {
		err = home.Check(dir)
	}
	r.required("pukit's folder", dir, err)
	if dir, err := workspace.DefaultDir(); err == nil {
		_, err := os.Stat(dir)
		r.installable("Notebooks", dir, err == nil, "pukit lab puts them in "+dir+", or in the folder you name")
	}

	j, ok := jupyter.Installed()
	r.installable("JupyterLab", jupyter.Version()+" at "+j.Dir, ok, "pukit lab or pukit run installs it")
	if k, err := kernel.For(source, toolchain); err == nil {
		r.kernel(k)
	}
	if plugin.Supported() {
		path, ok := plugin.Installed()
		r.installable("XLA plugin", plugin.Version+" at "+path, ok, "pukit lab or the first fit installs it")
		r.programs()
	} else {
		r.line("absent", "XLA plugin", "none is pinned for "+runtime.GOOS+"/"+runtime.GOARCH+"; pukit uses one that GoMLX finds, and PUKIT_UNVERIFIED_XLA=1 lets GoMLX download one, with no checksum")
	}
	if r.failed {
		return errors.New("fix the lines marked PROBLEM, then run pukit doctor again")
	}
	return nil
}

type report struct {
	out    io.Writer
	failed bool
}

func (r *report) kernel(k kernel.Kernel) {
	r.installable("Kernel", k.Dir, k.Installed(), "pukit lab or pukit run builds it")
	r.installable("Completion", "gopls", k.HasGopls(), "pukit lab builds gopls")
	switch spec, launcher := kernel.Registered(); {
	case launcher == "":
		r.line("absent", "Own Jupyter", "pukit install-kernel adds the kernel to your own Jupyter or VS Code")
	case launcher != k.Launcher() || !k.Installed():
		r.line("stale", "Own Jupyter", spec+" names another copy of pukit; pukit install-kernel renews it")
	default:
		r.line("ok", "Own Jupyter", spec)
	}
}

func (r *report) programs() {
	dir, programs, size := compiled.Usage()
	if compiled.Off() {
		r.line("off", "XLA programs", "every process compiles its own; unset "+compiled.OffVariable+" to keep them")
		return
	}
	found := fmt.Sprintf("%d compiled, in %.1f of at most %d MiB, at %s", programs, float64(size)/(1<<20), compiled.MaxBytes>>20, dir)
	r.installable("XLA programs", found, programs > 0, "pukit lab compiles the common ones, and a fit any other")
}

func (r *report) required(name, found string, err error) {
	if err != nil {
		r.failed = true
		r.line("PROBLEM", name, err.Error())
		return
	}
	r.line("ok", name, found)
}

func (r *report) installable(name, found string, ok bool, remedy string) {
	if !ok {
		r.line("absent", name, remedy)
		return
	}
	r.line("ok", name, found)
}

func (r *report) line(status, name, detail string) {
	head := fmt.Sprintf("%-8s %-15s ", status, name)
	fmt.Fprintln(r.out, head+strings.ReplaceAll(detail, "\n", "\n"+strings.Repeat(" ", len(head))))
}
