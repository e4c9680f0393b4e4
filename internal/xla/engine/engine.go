// Package engine runs GoMLX graphs. It chooses and opens the backend, compiles each
// program once, and turns GoMLX's panics into errors.
package engine

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
)

// maxPrograms bounds the memory that compiled programs hold in a long sweep.
const maxPrograms = 64

// An Engine is a backend with its compiled programs, for one goroutine at a time.
type Engine struct {
	backend  *nesting
	name     string
	kind     kind
	programs map[string]*graph.Graph
}

// Engines of one kind can stand in for each other.
type kind struct {
	asked string // the value of GOMLX_BACKEND
	wide  bool
}

var idle = struct {
	sync.Mutex
	engines map[kind][]*Engine
}{engines: map[kind][]*Engine{}}

// Acquire returns an idle engine, or opens one. The caller must Release it.
func Acquire(ctx context.Context) (*Engine, error) { return acquireOf(ctx, false) }

// AcquireWide is [Acquire] for steps so large that several cores should share each, as those on images are.
func AcquireWide(ctx context.Context) (*Engine, error) { return acquireOf(ctx, true) }

func acquireOf(ctx context.Context, wide bool) (*Engine, error) {
	k := kind{os.Getenv(backends.ConfigEnvVar), wide}
	idle.Lock()
	if waiting := idle.engines[k]; len(waiting) > 0 {
		idle.engines[k] = waiting[:len(waiting)-1]
		defer idle.Unlock()
		return waiting[len(waiting)-1], nil
	}
	idle.Unlock()
	backend, name, err := openBackend(ctx, k)
	if err != nil {
		return nil, err
	}
	return &Engine{backend: &nesting{Backend: backend, compiled: executables{}}, name: name, kind: k, programs: map[string]*graph.Graph{}}, nil
}

// Release keeps the engine, and what it has compiled, for the next Acquire.
func (e *Engine) Release() {
	idle.Lock()
	defer idle.Unlock()
	idle.engines[e.kind] = append(idle.engines[e.kind], e)
}

// Name returns CPU, CUDA or Go.
func (e *Engine) Name() string { return e.name }

// A Program is a graph function. Two programs with the same Key must build the same graph
// from inputs of the same shapes.
type Program struct {
	Key   string
	Build func(inputs []*graph.Node) []*graph.Node
}

var anonymous atomic.Int64

// NewProgram is for a graph that holds a user's code, of which no key can vouch. It is built again for each such program,
// and compiled only if the engine has not seen its content.
func NewProgram(build func(inputs []*graph.Node) []*graph.Node) Program {
	return Program{Key: fmt.Sprint("anonymous ", anonymous.Add(1), " "), Build: build}
}

// Run compiles the program for these shapes if that has not been done, and runs it.
// The caller must Free the outputs. A tensor may be used with one engine only.
func (e *Engine) Run(p Program, inputs ...*tensors.Tensor) (outputs []*tensors.Tensor, err error) {
	defer recoverAs(&err, "running on "+e.name)
	var key strings.Builder
	key.WriteString(p.Key)
	arguments := make([]any, len(inputs))
	for i, input := range inputs {
		fmt.Fprint(&key, input.Shape().Dimensions)
		arguments[i] = input
	}
	g, known := e.programs[key.String()]
	if !known {
		g = e.compile(p, inputs)
		e.programs[key.String()] = g
	}
	return g.Run(arguments...), nil
}

func (e *Engine) compile(p Program, inputs []*tensors.Tensor) *graph.Graph {
	if len(e.programs) >= maxPrograms {
		for _, old := range e.programs {
			old.Finalize()
		}
		clear(e.programs)
	}
	if len(e.backend.compiled) >= maxPrograms {
		clear(e.programs)
		e.backend.compiled.free()
	}
	g := e.backend.newGraph("pukit")
	parameters := make([]*graph.Node, len(inputs))
	for i, input := range inputs {
		parameters[i] = graph.Parameter(g, fmt.Sprint("input", i), input.Shape())
	}
	g.Compile(p.Build(parameters)...)
	return g
}

func recoverAs(err *error, doing string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: %v", doing, cause)
	}
}

// Evaluate is Run for outputs that are all wanted in Go.
func (e *Engine) Evaluate(p Program, inputs ...*tensors.Tensor) ([][]float32, error) {
	outputs, err := e.Run(p, inputs...)
	if err != nil {
		return nil, err
	}
	defer Free(outputs...)
	values := make([][]float32, len(outputs))
	for i, output := range outputs {
		if values[i], err = Values(output); err != nil {
			return nil, err
		}
	}
	return values, nil
}
