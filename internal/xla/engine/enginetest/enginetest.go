// Package enginetest runs graph functions in tests, on XLA and on the Go backend.
package enginetest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/engine"
)

// OnEach runs a test on XLA, which must be there, and on the Go backend.
func OnEach(t *testing.T, test func(t *testing.T, e *engine.Engine)) {
	t.Helper()
	for _, name := range []string{engine.CPU, engine.Go} {
		t.Run(name, func(t *testing.T) { test(t, Open(t, name)) })
	}
}

// Open returns an engine on the named backend for the rest of the test.
func Open(t *testing.T, name string) *engine.Engine {
	t.Helper()
	t.Setenv(backends.ConfigEnvVar, name)
	e, err := engine.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Release)
	return e
}

var programs atomic.Int64

// Agree checks a scalar graph function of x against the same function written in plain Go:
// its value directly, and its gradient by central differences.
func Agree(t *testing.T, e *engine.Engine, x []float64, build func(x *graph.Node) *graph.Node, plain func(x []float64) float64) {
	t.Helper()
	input := engine.Tensor(Float32s(x))
	defer engine.Free(input)
	out, err := e.Evaluate(engine.Program{Key: fmt.Sprint("test ", programs.Add(1)), Build: func(in []*graph.Node) []*graph.Node {
		value := build(in[0])
		return []*graph.Node{value, graph.Gradient(value, in[0])[0]}
	}}, input)
	if err != nil {
		t.Fatal(err)
	}
	differs := func(got float32, want float64) bool { return !(math.Abs(float64(got)-want) <= 1e-4*(1+math.Abs(want))) }
	if want := plain(x); differs(out[0][0], want) {
		t.Errorf("the value is %v, want %v", out[0][0], want)
	}
	const step = 1e-6
	for i := range x {
		above, below := slices.Clone(x), slices.Clone(x)
		above[i] += step
		below[i] -= step
		if want := (plain(above) - plain(below)) / (2 * step); differs(out[1][i], want) {
			t.Fatalf("derivative %d is %v, want %v", i, out[1][i], want)
		}
	}
}

// Normal returns n seeded normal draws.
func Normal(seed uint64, n int, sd float64) []float64 {
	rng, values := rand.New(rand.NewPCG(seed, 1)), make([]float64, n)
	for i := range values {
		values[i] = sd * rng.NormFloat64()
	}
	return values
}

// Float32s converts values for a tensor or a constant.
func Float32s(values []float64) []float32 {
	out := make([]float32, len(values))
	for i, v := range values {
		out[i] = float32(v)
	}
	return out
}
