package kernel

import (
	"context"
	"fmt"
	"io"
	"path"

	"github.com/pukit-go/pukit/internal/install/gotool"
	"github.com/pukit-go/pukit/internal/install/home"
)

// A tool is a Go program that the kernel runs.
type tool struct {
	pkg, version string
	link         string // where the launcher looks for it
	purpose      string
	inGoMod      bool // built from the library's go.mod, which must name the same version
}

var (
	// The shim relies on the exact go commands that this version gives.
	goNB      = tool{"github.com/janpfeifer/gonb", "v0.11.3", "bin/gonb", "the Go kernel", true}
	goimports = tool{"golang.org/x/tools/cmd/goimports", "v0.46.0", "bin/goimports", "for imports in cells", false}
	gopls     = tool{"golang.org/x/tools/gopls", "v0.23.0", "editor/gopls", "for completion and help; a few minutes", false}
)

func (t tool) name() string   { return path.Base(t.pkg) }
func (t tool) folder() string { return "tools/" + t.name() + "-" + t.version }

func (k Kernel) ensureTool(ctx context.Context, t tool, progress io.Writer) error {
	_, err := home.Install(ctx, t.folder(), func(dir string) error {
		fmt.Fprintf(progress, "pukit: building %s %s (%s)\n", t.name(), t.version, t.purpose)
		target := t.pkg
		if !t.inGoMod {
			target += "@" + t.version
		}
		return gotool.Run(ctx, k.Go.Path, k.Library(), []string{"GOBIN=" + dir},
			"install", "-buildvcs=false", "-ldflags=-s -w", target)
	})
	if err != nil {
		return fmt.Errorf("building %s (check the network and go env GOPROXY, then try again): %w", t.name(), err)
	}
	return nil
}
