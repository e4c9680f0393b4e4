package engine

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/xla"
)

// Tuning suits XLA to many small steps, and to the matrix products into which convolutions are turned.
// An unknown flag aborts the process, so another plugin than the pinned one gets only those that it knows.
var Tuning = strings.Join([]string{
	// Inner loops and matrix products become machine code made for their shapes, and not calls into a library.
	// This holds for a product only if it contracts its left side's columns with its right side's rows.
	// The threshold leaves out the loop over a GRU's training steps: as one kernel it would compile on one core.
	"--xla_cpu_multi_thread_eigen=false",
	"--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=2000000," +
		"xla_force_enable_experimental_llvm_ir_gemm=1,xla_llvm_ir_gemm_tile_size=5:4:2*vectwidth," +
		"xla_cpu_disable_loop_unrolling=1", // short loops would be unrolled before they could be vectorised
	"--xla_cpu_prefer_vector_width=512",
	// Buffers are reused early, so that a step stays in the cache.
	"--xla_cpu_enable_concurrency_optimized_scheduler=false",
	keepBarriers,
	// These shorten compiling. The older emitters save a third, at a price: their loops are scalar where they work in place.
	"--xla_cpu_use_fusion_emitters=false",
	"--xla_backend_optimization_level=1",
	"--xla_llvm_disable_expensive_passes=true",
	"--xla_cpu_parallel_codegen_split_count=4",
}, " ")

// keepBarriers turns off the pass that would remove the barriers of [Stored] before loops are fused.
// A plugin that cannot compile barriers would fail, so only the pinned one gets it.
const keepBarriers = "--xla_disable_hlo_passes=cse_barrier_expander"

// tuningFor keeps the flags whose names stand in a plugin's library. It serves Macs, which cannot have the pinned plugin:
// without the flags, a DeepSPU fit takes 1.7 times as long and a large matrix product almost 3 times (measured on Linux).
func tuningFor(library []byte) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(Tuning), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		return flag == keepBarriers || !bytes.Contains(library, []byte("\x00"+name+"\x00"))
	}), " ")
}

// prepareCPU sets what a plugin reads from the environment. The user's own settings prevail.
func prepareCPU(tuning string) error {
	var err error
	if flags := os.Getenv("XLA_FLAGS"); !strings.HasPrefix(flags, tuning) {
		err = os.Setenv("XLA_FLAGS", strings.TrimSpace(tuning+" "+flags))
	}
	for name, value := range map[string]string{
		// Cores go to fits side by side: within one step, threads mostly wait for each other.
		threadsVariable: "1",
		// oneDNN's product moves its stack into the heap, which a signal such as Ctrl-C then corrupts
		// (uxlfoundation/oneDNN, pull request 4855).
		"TENSORFLOW_USE_CUSTOM_CONTRACTION_KERNEL": "false",
	} {
		if os.Getenv(name) == "" {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}

const threadsVariable = "PJRT_NPROC"

var ownThreads = os.Getenv(threadsVariable)

// widen gives the CPU clients that are opened until its result is called a thread for each core, unless the user set their number.
func widen() (undo func()) {
	const mostThreads = 8
	if ownThreads != "" {
		return func() {}
	}
	_ = os.Setenv(threadsVariable, strconv.Itoa(min(runtime.GOMAXPROCS(0), mostThreads))) // it fails only for an invalid name
	return func() { _ = os.Setenv(threadsVariable, "1") }
}

// newCPU opens a plugin with one device, and so with one thread that runs its calls in turn.
func newCPU(path string) (backends.Backend, error) {
	backend, err := xla.NewWithOptions(path+",shared_buffers", pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
	if err != nil {
		return nil, err
	}
	return backend, nil
}
