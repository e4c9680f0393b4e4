// Package notebook executes notebooks without a browser, and exports them as HTML.
package notebook

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/pukit-go/pukit/internal/atomicfile"
	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/internal/install/kernel"
	"github.com/pukit-go/pukit/internal/install/setup"
)

var (
	//go:embed execute.py
	executeScript string
	//go:embed export.py
	exportScript string
)

// Runner executes and exports notebooks.
type Runner struct {
	stack setup.Stack
}

// NewRunner sets up what is missing for cells to import the library in source.
func NewRunner(ctx context.Context, source fs.FS, progress io.Writer) (Runner, error) {
	stack, err := setup.Ensure(ctx, source, setup.Needs{Jupyter: true}, progress)
	return Runner{stack}, err
}

// Execute runs the notebook at path in its own folder, and writes it with its outputs to out, which may be path.
//
// Cells get this process's environment and PUKIT_HEADLESS=1, and have no time limit. At the
// first cell that fails, Execute writes the notebook so far and returns an error that names the cell.
// If ctx is cancelled it writes nothing.
func (r Runner) Execute(ctx context.Context, path, out string) error {
	if err := Check(path); err != nil {
		return err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	return r.convert(ctx, executeScript, path, out, map[string]any{
		"kernel":  map[string]string{"name": kernel.Name, "display_name": kernel.DisplayName, "language": "go"},
		"aliases": r.aliases(filepath.Dir(absolute)),
	})
}

// ExportHTML writes the notebook at path to out as one page that needs no JavaScript
// and no other file. Code is folded away, and formulas stay as TeX.
func (r Runner) ExportHTML(ctx context.Context, path, out string) error {
	if err := Check(path); err != nil {
		return err
	}
	return r.convert(ctx, exportScript, path, out, map[string]any{})
}

// Check reports whether path is a Go notebook. It is quick and needs no set-up.
func Check(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var notebook struct {
		Cells    []json.RawMessage
		Metadata struct{ Kernelspec struct{ Language string } }
	}
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &notebook); err != nil {
		return fmt.Errorf("%s is not a Jupyter notebook: %w", path, err)
	}
	if notebook.Cells == nil {
		return fmt.Errorf("%s is not a Jupyter notebook: it has no list of cells", path)
	}
	if language := notebook.Metadata.Kernelspec.Language; language != "" && !strings.EqualFold(language, "go") {
		return fmt.Errorf("%s is a %s notebook: pukit runs Go notebooks only", path, language)
	}
	return nil
}

// aliases maps this machine's folders to what stands for them in saved output.
func (r Runner) aliases(notebookDir string) map[string]string {
	user, _ := os.UserHomeDir() // unknown folders are empty, and the script skips those
	private, _ := home.Path()
	k := r.stack.Kernel
	aliases := map[string]string{}
	for _, pair := range [][2]string{
		{user, "~"},
		{private, "$PUKIT_HOME"},
		{os.Getenv("PUKIT_DATA"), "$PUKIT_DATA"},
		{k.Go.Root, "$GOROOT"},
		{k.Go.ModuleCache, "$GOMODCACHE"},
		{k.Library(), "github.com/pukit-go/pukit"},
		{notebookDir, "."},
	} {
		aliases[pair[0]] = pair[1]
	}
	return aliases
}

// convert runs a script on the notebook at path. The script takes its job as JSON, writes
// the file job["result"], and describes what went wrong, if anything, in job["failure"].
func (r Runner) convert(ctx context.Context, script, path, out string, job map[string]any) error {
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "pukit-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	resultPath, failurePath := filepath.Join(scratch, "result"), filepath.Join(scratch, "failure")
	job["notebook"], job["result"], job["failure"] = path, resultPath, failurePath
	argument, err := json.Marshal(job)
	if err != nil {
		return err
	}

	cmd := r.stack.Jupyter.Python(ctx, r.stack.Kernel.JupyterPath(), "-c", script, string(argument))
	// GoNB builds cells under TMPDIR, and does not tidy up when it is killed.
	cmd.Env = append(cmd.Env, "PUKIT_HEADLESS=1", "TMPDIR="+scratch)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 15 * time.Second
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var failure error
	if text, err := os.ReadFile(failurePath); err == nil {
		failure = fmt.Errorf("%s: %s", path, text)
	}
	result, readErr := os.ReadFile(resultPath)
	switch {
	case readErr == nil && cmd.ProcessState.Success():
		return errors.Join(failure, save(out, result))
	case failure != nil:
		return failure
	}
	return fmt.Errorf("%s: Jupyter failed (%w); pukit doctor may say why\n%s", path, errors.Join(err, readErr), output)
}

func save(path string, content []byte) error {
	if err := atomicfile.WriteBytes(path, content); err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, err)
	}
	return nil
}
