package jupyter

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2/maybe"

	"github.com/pukit-go/pukit/internal/install/kernel"
)

// overrides keeps JupyterLab from asking the network for news, lets it wait for gopls's slow first answer, and opens the manual rendered.
//
//go:embed overrides.json
var overrides []byte

const firstNotebook = "notebooks/quickstart.ipynb"

// Lab holds the settings of a JupyterLab server.
type Lab struct {
	Dir       string // the folder that it shows
	Port      int    // zero means 8888, or the next free port
	NoBrowser bool
}

// ExecLab replaces this process with JupyterLab, on loopback and with a new token,
// so that signals reach it directly. It returns only if that fails.
func (j Jupyter) ExecLab(k kernel.Kernel, lab Lab) error {
	settings := filepath.Join(j.Dir, "share", "jupyter", "lab", "settings")
	if err := os.MkdirAll(settings, 0o700); err != nil {
		return err
	}
	if err := maybe.WriteFile(filepath.Join(settings, "overrides.json"), overrides, 0o600); err != nil {
		return err
	}
	args := []string{
		"-m", "jupyterlab", "-y",
		"--ServerApp.ip=127.0.0.1",
		"--ServerApp.log_level=ERROR", // the address is printed at every level
		"--LabApp.log_level=ERROR",
		"--MappingKernelManager.default_kernel_name=" + kernel.Name,
		"--LabApp.extension_manager=readonly",
	}
	if lab.Port != 0 {
		args = append(args, fmt.Sprint("--ServerApp.port=", lab.Port), "--ServerApp.port_retries=0")
	}
	if lab.NoBrowser {
		args = append(args, "--no-browser")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--allow-root")
	}
	if _, err := os.Stat(filepath.Join(lab.Dir, firstNotebook)); err == nil {
		args = append(args, "--LabApp.default_url=/lab/tree/"+firstNotebook)
	}
	cmd := j.Python(context.Background(), k.JupyterPath(), args...)
	if err := os.Chdir(lab.Dir); err != nil {
		return err
	}
	return fmt.Errorf("starting JupyterLab: %w", syscall.Exec(cmd.Path, cmd.Args, cmd.Env))
}
