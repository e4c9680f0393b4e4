package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gomlx/gomlx/backends"
	_ "github.com/gomlx/gomlx/backends/simplego" // registers the fallback
	"github.com/gomlx/gomlx/backends/xla"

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
	pinned string // in its place, the path of the pinned plugin
	name   string
}

// choices remembers the answer to each value of GOMLX_BACKEND, so that a notice is given once.
var choices = struct {
	sync.Mutex
	made map[string]choice
}{made: map[string]choice{}}

// openBackend returns a new instance of the backend that GOMLX_BACKEND's value leads to.
func openBackend(ctx context.Context, asked string) (backends.Backend, string, error) {
	choices.Lock()
	defer choices.Unlock()
	xla.EnableAutoInstall(false)
	if c, known := choices.made[asked]; known {
		backend, err := c.open()
		return backend, c.name, err
	}
	backend, c, err := choose(ctx, asked)
	if err != nil {
		return nil, "", err
	}
	choices.made[asked] = c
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
	fmt.Fprintf(notices, "pukit: XLA is not available, so training uses GoMLX's much slower Go backend. `pukit doctor` says how to mend it. The cause: %v\n", err)
	return openNamed(ctx, Go)
}

// openCPU prefers the pinned plugin, then one that GoMLX finds, then one that GoMLX installs.
func openCPU(ctx context.Context, config string) (backends.Backend, choice, error) {
	path, pinnedErr := plugin.Ensure(ctx, notices)
	if pinnedErr == nil {
		if err := preparePinned(path); err != nil {
			return nil, choice{}, err
		}
		c := choice{pinned: path, name: CPU}
		backend, err := c.open()
		return backend, c, err
	}
	if ctx.Err() != nil {
		return nil, choice{}, ctx.Err()
	}
	if backend, c, err := openNamed(ctx, config); err == nil {
		return backend, c, nil
	}
	if _, off := os.LookupEnv(xla.NoAutoInstallEnv); off {
		return nil, choice{}, pinnedErr
	}
	fmt.Fprintln(notices, "pukit: trying GoMLX's own installer for the XLA plugin")
	if err := xla.AutoInstall(); err != nil {
		return nil, choice{}, errors.Join(pinnedErr, err)
	}
	return openNamed(ctx, config)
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
	if c.pinned != "" {
		return newPinned(c.pinned)
	}
	return backends.NewWithConfig(c.config)
}
