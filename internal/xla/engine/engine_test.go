package engine

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

func acquire(t *testing.T, asked string) *Engine {
	t.Helper()
	t.Setenv("GOMLX_BACKEND", asked)
	e, err := Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAProgramIsCompiledOnceForEachShape(t *testing.T) {
	e, builds := acquire(t, CPU), 0
	defer e.Release()
	double := Program{Key: "double", Build: func(in []*graph.Node) []*graph.Node {
		builds++
		return []*graph.Node{graph.MulScalar(in[0], 2)}
	}}
	for _, values := range [][]float32{{1, 2}, {3, 4}, {5, 6, 7}} {
		out, err := e.Evaluate(double, Tensor(values))
		if err != nil || out[0][1] != 2*values[1] {
			t.Fatalf("doubling %v gave %v, %v", values, out, err)
		}
	}
	if builds != 2 || e.Name() != CPU {
		t.Errorf("%d builds on %s, want 2 on %s", builds, e.Name(), CPU)
	}
}

func TestPanicsBecomeErrors(t *testing.T) {
	for _, backend := range []string{CPU, Go} {
		e := acquire(t, backend)
		for name, build := range map[string]func([]*graph.Node) []*graph.Node{
			"text":  func([]*graph.Node) []*graph.Node { panic("text") },
			"shape": func(in []*graph.Node) []*graph.Node { return []*graph.Node{graph.Reshape(in[0], 7)} },
		} {
			if _, err := e.Run(Program{Key: name, Build: build}, Tensor([]float32{1})); err == nil || !strings.Contains(err.Error(), backend) {
				t.Errorf("the %s panic on %s gave %v", name, backend, err)
			}
		}
		e.Release()
	}
}

func TestAnUnknownBackendIsNamed(t *testing.T) {
	t.Setenv("GOMLX_BACKEND", "abacus")
	if _, err := Acquire(t.Context()); err == nil || !strings.Contains(err.Error(), `GOMLX_BACKEND is "abacus"`) {
		t.Errorf("got %v", err)
	}
}

func TestWithoutXLATheGoBackendIsAnnouncedOnce(t *testing.T) {
	t.Setenv("PUKIT_HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir()) // no Python, so the plugin cannot be installed
	t.Setenv("GOMLX_NO_AUTO_INSTALL", "1")
	var said strings.Builder
	notices = &said
	forget := func() {
		delete(choices.made, "")
		delete(idle.engines, kind{})
	}
	forget()
	t.Cleanup(func() {
		notices = os.Stderr
		forget()
	})
	first, second := acquire(t, ""), acquire(t, "")
	if first.Name() != Go || second.Name() != Go || first == second {
		t.Errorf("got %s and %s, want two Go engines", first.Name(), second.Name())
	}
	if strings.Count(said.String(), "Go backend") != 1 || !strings.Contains(said.String(), "pukit doctor") {
		t.Errorf("the notice was %q", said.String())
	}
}

func TestProgramsShareMachineCodeOnlyIfTheirContentIsTheSame(t *testing.T) {
	t.Setenv(backends.ConfigEnvVar, CPU)
	e, err := Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer e.Release()
	before := len(e.backend.compiled)
	for _, factor := range []float32{2, 2.0000005, 2} {
		out, err := e.Evaluate(NewProgram(func(in []*graph.Node) []*graph.Node {
			return []*graph.Node{graph.Mul(in[0], graph.Const(in[0].Graph(), slices.Repeat([]float32{factor}, 100)))}
		}), Tensor(slices.Repeat([]float32{1}, 100)))
		if err != nil || out[0][99] != factor {
			t.Fatalf("times %v gave %v: %v", factor, out, err)
		}
	}
	if compiled := len(e.backend.compiled) - before; compiled != 2 {
		t.Errorf("%d programs were compiled, want 2", compiled)
	}
}

func TestAWideEngineIsKeptApartAndLeavesOthersOneThread(t *testing.T) {
	narrow := acquire(t, CPU)
	narrow.Release()
	threads := os.Getenv(threadsVariable)
	wide, err := AcquireWide(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wide.Release()
	next := acquire(t, CPU)
	defer next.Release()
	if wide == narrow || next != narrow || os.Getenv(threadsVariable) != threads {
		t.Errorf("the engines are %p, %p and %p, and %s went from %q to %q", narrow, wide, next, threadsVariable, threads, os.Getenv(threadsVariable))
	}
}
