package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gomlx/go-xla/pkg/installer"
	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	_ "github.com/gomlx/gomlx/backends/simplego" // registers the fallback
	"github.com/gomlx/gomlx/backends/xla"

	"github.com/pukit-go/pukit/internal/xla/compiled"
	"github.com/pukit-go/pukit/internal/xla/plugin"
)

// The backends, as results name them.
const (
	CPU  = "xla:cpu"
	CUDA = "xla:cuda"
	Go   = "go"
)

// notices is where installation and fallback are announced.
var notices io.Writer = os.Stderr

// A choice is a backend that is known to open.
type choice struct {
	config string // for GoMLX
	cpu    string // in its place, the path of a CPU plugin
	name   string
}

// choices remembers the answer to each value of GOMLX_BACKEND, so that a notice is given once.
var choices = struct {
	sync.Mutex
	made map[string]choice
}{made: map[string]choice{}}

// openBackend returns a new instance of the backend that GOMLX_BACKEND's value leads to.
func openBackend(ctx context.Context, k kind) (backends.Backend, string, error) {
	choices.Lock()
	defer choices.Unlock()
	xla.EnableAutoInstall(false)
	if k.wide {
		defer widen()()
	}
	if c, known := choices.made[k.asked]; known {
		backend, err := c.open()
		return backend, c.name, err
	}
	backend, c, err := choose(ctx, k.asked)
	if err != nil {
		return nil, "", err
	}
	choices.made[k.asked] = c
	return backend, c.name, nil
}

func choose(ctx context.Context, asked string) (backends.Backend, choice, error) {
	if asked != "" && asked != "xla" {
		open := openNamed
		if asked == CPU {
			open = openCPU
		}
		backend, c, err := open(ctx, asked)
		if err != nil {
			err = fmt.Errorf("%s is %q, which cannot be opened (%w); unset it to let pukit choose", backends.ConfigEnvVar, asked, err)
		}
		return backend, c, err
	}
	if slices.Contains(xla.GetAvailablePlugins(), "cuda") {
		backend, c, err := openNamed(ctx, CUDA)
		if err == nil {
			return backend, c, nil
		}
		fmt.Fprintf(notices, "pukit: XLA's CUDA plugin is installed but does not open, so the CPU is used: %v\n", err)
	}
	backend, c, err := openCPU(ctx, CPU)
	if err == nil || ctx.Err() != nil || asked != "" {
		return backend, c, err
	}
	fmt.Fprintf(notices, "pukit: XLA is not available, so training uses GoMLX's much slower Go backend. `pukit doctor` says how to fix it. The cause: %v\n", err)
	return openNamed(ctx, Go)
}

// Unverified names the variable by which a user allows GoMLX's installer to run. Its download has no checksum.
const Unverified = "PUKIT_UNVERIFIED_XLA"

// openCPU prefers the pinned plugin, then one that GoMLX finds, then one that GoMLX installs.
func openCPU(ctx context.Context, _ string) (backends.Backend, choice, error) {
	path, err := plugin.Ensure(ctx, notices)
	tuning := Tuning
	switch {
	case err == nil:
		_ = compiled.Attach(path) // without the store, each process compiles for itself
	case ctx.Err() != nil:
		return nil, choice{}, ctx.Err()
	default:
		if path, err = otherCPU(err); err != nil {
			return nil, choice{}, err
		}
		library, _ := os.ReadFile(path) // one that is linked in goes untuned
		tuning = tuningFor(library)
	}
	if err := prepareCPU(tuning); err != nil {
		return nil, choice{}, err
	}
	c := choice{cpu: path, name: CPU}
	backend, err := c.open()
	return backend, c, err
}

// otherCPU returns the path of GoMLX's plugin, given why the pinned one cannot be had.
func otherCPU(pinnedErr error) (string, error) {
	find := func() string {
		found := pjrt.AvailablePlugins()
		for _, name := range slices.Sorted(maps.Keys(found)) {
			if strings.HasPrefix(name, "cpu") {
				return found[name]
			}
		}
		return ""
	}
	if path := find(); path != "" {
		return path, nil
	}
	if _, off := os.LookupEnv(xla.NoAutoInstallEnv); off {
		return "", pinnedErr
	}
	if os.Getenv(Unverified) != "1" {
		return "", fmt.Errorf("%w; GoMLX can download its own plugin from GitHub, but has no checksum for it: set %s=1 once to allow that", pinnedErr, Unverified)
	}
	fmt.Fprintln(notices, "pukit: downloading GoMLX's XLA plugin (once)")
	err := installer.AutoInstall("", true, installer.Quiet) // any other level writes to standard output
	if path := find(); path != "" {
		return path, nil
	}
	return "", errors.Join(pinnedErr, err)
}

func openNamed(_ context.Context, config string) (backends.Backend, choice, error) {
	c := choice{config: config, name: CPU}
	family, rest, _ := strings.Cut(config, ":")
	switch pluginName := filepath.Base(rest); {
	case family == Go:
		// A panic in one of the backend's own goroutines could not be recovered.
		c = choice{config: "go:ops_sequential", name: Go}
	case strings.Contains(pluginName, "cuda"):
		c.name = CUDA
	case strings.Contains(pluginName, "tpu"):
		c.name = "xla:tpu"
	}
	backend, err := c.open()
	return backend, c, err
}

func (c choice) open() (backend backends.Backend, err error) {
	defer recoverAs(&err, "opening the backend")
	switch {
	case c.cpu != "":
		return newCPU(c.cpu)
	case c.name == CUDA: // each worker has a client, and each would reserve three quarters of the GPU's memory
		return xla.NewWithOptions(strings.TrimPrefix(c.config, "xla:"), pjrt.NamedValuesMap{"preallocate": false})
	}
	return backends.NewWithConfig(c.config)
}
