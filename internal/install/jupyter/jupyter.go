// Package jupyter installs JupyterLab in a private virtual environment and starts it.
package jupyter

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/internal/install/python"
)

// requirements pins what pukit calls. pip chooses the rest to suit the user's Python.
//
//go:embed requirements.txt
var requirements string

// Jupyter is an installed Jupyter.
type Jupyter struct {
	Dir string // the virtual environment
}

// Version returns the pinned version of JupyterLab.
func Version() string {
	_, rest, _ := strings.Cut(requirements, "jupyterlab==")
	return strings.Fields(rest)[0]
}

func folder() string {
	pins := sha256.Sum256([]byte(requirements))
	return fmt.Sprintf("jupyter/%s-%.4x", Version(), pins[:])
}

// Installed returns the installed Jupyter, and whether it is there and starts.
func Installed() (Jupyter, bool) {
	dir, ok := home.Installed(folder())
	return Jupyter{dir}, ok && exec.Command(python.InVenv(dir), "-I", "-c", "import jupyter_core").Run() == nil
}

// Ensure returns the installed Jupyter, first installing it if it is missing
// or if the Python that it was made from has gone.
func Ensure(ctx context.Context, progress io.Writer) (Jupyter, error) {
	_, existed := home.Installed(folder())
	j, ok := Installed()
	if ok {
		return j, nil
	}
	if err := python.Check(ctx); err != nil {
		return Jupyter{}, err
	}
	if existed {
		if err := os.RemoveAll(j.Dir); err != nil {
			return Jupyter{}, err
		}
	}
	dir, err := home.Install(ctx, folder(), func(dir string) error {
		fmt.Fprintf(progress, "pukit: installing JupyterLab %s (about a minute)\n", Version())
		return fill(ctx, dir)
	})
	if err != nil {
		return Jupyter{}, fmt.Errorf("installing JupyterLab: %w", err)
	}
	return Jupyter{dir}, nil
}

// fill makes an environment that is then moved. That breaks the scripts in
// its bin folder, so pukit only ever runs its interpreter.
func fill(ctx context.Context, dir string) error {
	interpreter, err := python.NewVenv(ctx, dir)
	if err != nil {
		return err
	}
	return python.PipInstall(ctx, interpreter, append(strings.Fields(requirements), "--no-compile")...)
}

// Python returns a command that runs the environment's interpreter with args. Jupyter there
// finds kernels in kernelPath, and neither reads nor changes the settings of the user's own Jupyter.
func (j Jupyter) Python(ctx context.Context, kernelPath string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, python.InVenv(j.Dir), append([]string{"-I"}, args...)...)
	state := filepath.Join(filepath.Dir(j.Dir), "state")
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "JUPYTER") })
	cmd.Env = append(cmd.Env,
		"JUPYTER_PATH="+kernelPath,
		"JUPYTER_CONFIG_DIR="+filepath.Join(state, "config"),
		"JUPYTER_DATA_DIR="+filepath.Join(state, "data"),
		"IPYTHONDIR="+filepath.Join(state, "ipython"),
	)
	return cmd
}
