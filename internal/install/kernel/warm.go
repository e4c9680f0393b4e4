package kernel

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pukit-go/pukit/internal/install/gotool"
	"github.com/pukit-go/pukit/internal/install/home"
)

// warm downloads every pinned module and builds a typical cell as GoNB would,
// so that the first real cell is quick and needs no network.
func (k Kernel) warm(ctx context.Context, progress io.Writer) error {
	_, err := home.Install(ctx, k.warmFolder(), func(dir string) error {
		fmt.Fprintln(progress, "pukit: compiling the library for notebooks (up to a few minutes)")
		if err := os.WriteFile(filepath.Join(dir, "main.go"), k.typicalCell(), 0o600); err != nil {
			return err
		}
		shim := filepath.Join(k.Dir, "bin", "go")
		env := []string{"GONB_TMP_DIR=" + dir, gotool.Variable + "=" + k.Go.Path}
		for _, args := range [][]string{
			{"mod", "init", "cell"},
			{"mod", "download"},
			{"get"},
			{"build", "-buildvcs=false", "-o", os.DevNull},
		} {
			if err := gotool.Run(ctx, shim, dir, env, args...); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (k Kernel) warmFolder() string {
	caches := sha256.Sum256(fmt.Append(nil, k.Go.Version, k.Go.BuildCache, k.Go.ModuleCache))
	return fmt.Sprintf("kernel/%s/warm-%.4x", k.Hash, caches[:])
}

// warmGopls has gopls type-check the typical cell. With an empty cache its first answer takes longer than GoNB waits.
func (k Kernel) warmGopls(ctx context.Context, progress io.Writer) error {
	_, err := home.Install(ctx, k.warmFolder()+"-gopls", func(string) error {
		fmt.Fprintln(progress, "pukit: indexing the library for completion")
		cell := filepath.Join(k.Dir, filepath.Base(k.warmFolder()))
		position := fmt.Sprintf("main.go:#%d", bytes.LastIndex(k.typicalCell(), []byte("main")))
		return gotool.Run(ctx, filepath.Join(k.Dir, gopls.link), cell, nil, "definition", position)
	})
	return err
}

func (k Kernel) typicalCell() []byte {
	cell := []byte("package main\n\nimport _ \"github.com/janpfeifer/gonb/gonbui\"\n")
	for _, name := range []string{"pukit", "plots", "datasets"} {
		if files, _ := fs.Glob(k.source, name+"/*.go"); len(files) > 0 {
			cell = fmt.Appendf(cell, "import _ \"github.com/pukit-go/pukit/%s\"\n", name)
		}
	}
	return append(cell, "\nfunc main() {}\n"...)
}
