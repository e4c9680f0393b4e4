package compiled

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gomlx/gomlx/backends/xla"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/cache/disk"
	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/internal/xla/plugin"
)

var pluginPath string

func TestMain(m *testing.M) {
	var err error
	if pluginPath, err = plugin.Ensure(context.Background(), os.Stderr); err == nil {
		err = Attach(pluginPath)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// multiply runs, on a new backend, a program that multiplies 2 by factor.
func multiply(t *testing.T, factor float32) {
	t.Helper()
	backend, err := xla.New(pluginPath)
	if err != nil {
		t.Error(err)
		return
	}
	defer backend.Finalize()
	got, err := graph.ExecOnce(backend, func(x *graph.Node) *graph.Node { return graph.MulScalar(x, factor) }, float32(2))
	if err != nil || got.Value() != 2*factor {
		t.Errorf("2 × %v = %v, %v", factor, got, err)
	}
}

func wantCounts(t *testing.T, wantCompiled, wantLoaded int64, work func()) {
	t.Helper()
	compiledBefore, loadedBefore := Counts()
	work()
	if compiled, loaded := Counts(); compiled-compiledBefore != wantCompiled || loaded-loadedBefore != wantLoaded {
		t.Errorf("compiled %d and loaded %d, want %d and %d", compiled-compiledBefore, loaded-loadedBefore, wantCompiled, wantLoaded)
	}
}

func emptyStore(t *testing.T) disk.Store {
	t.Helper()
	t.Setenv(home.Variable, t.TempDir())
	t.Setenv(OffVariable, "")
	s, ok := openStore()
	if !ok {
		t.Fatal("the store does not open")
	}
	return s
}

func TestAProgramIsCompiledOnce(t *testing.T) {
	emptyStore(t)
	wantCounts(t, 1, 3, func() {
		var workers sync.WaitGroup
		for range 4 {
			workers.Go(func() { multiply(t, 3) })
		}
		workers.Wait()
	})
	wantCounts(t, 1, 0, func() { multiply(t, 5) })
	if _, programs, size := Usage(); programs != 2 || size == 0 {
		t.Errorf("the store has %d programs in %d bytes, want 2", programs, size)
	}
}

func TestABadEntryIsCompiledAgain(t *testing.T) {
	s := emptyStore(t)
	newest := func() string {
		entries, _ := s.Entries()
		return s.Path(entries[0].Name())
	}
	multiply(t, 5)
	otherPath := newest()
	other, err := os.ReadFile(otherPath)
	if err != nil || os.Remove(otherPath) != nil {
		t.Fatal(err)
	}
	multiply(t, 3)
	path := newest()
	for name, damage := range map[string]func(entry []byte) []byte{
		"empty":           func([]byte) []byte { return nil },
		"cut short":       func(entry []byte) []byte { return entry[:len(entry)/2] },
		"one bit":         func(entry []byte) []byte { entry[len(entry)/2] ^= 1; return entry },
		"another program": func([]byte) []byte { return other },
		"refused by XLA": func([]byte) []byte {
			_ = s.Put(filepath.Base(path), []byte("nonsense"))
			sealed, _ := os.ReadFile(path)
			return sealed
		},
	} {
		t.Run(name, func(t *testing.T) {
			entry, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, damage(entry), 0o600); err != nil {
				t.Fatal(err)
			}
			wantCounts(t, 1, 0, func() { multiply(t, 3) })
			wantCounts(t, 0, 1, func() { multiply(t, 3) })
		})
	}
}

func TestAnotherMachinesEntryIsNotLoaded(t *testing.T) {
	emptyStore(t)
	multiply(t, 3)
	defer func(machine string) { attached.machine = machine }(attached.machine)
	attached.machine += " avx1024"
	wantCounts(t, 1, 0, func() { multiply(t, 3) })
}

func TestTheMachineIsPluginCPUAndFlags(t *testing.T) {
	library := filepath.Join(t.TempDir(), "plugin.so")
	seen := map[string]bool{}
	for _, c := range [][2]string{{"one", ""}, {"another", ""}, {"", "--a_flag"}} {
		if c[0] != "" {
			if err := os.WriteFile(library, []byte(c[0]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("XLA_FLAGS", c[1])
		machine, err := describeMachine(library)
		if err != nil || seen[machine] {
			t.Errorf("%q: %q, %v; want a new description", c, machine, err)
		}
		seen[machine] = true
	}
	got, err := describeCPU(strings.NewReader("model\t: 17\ncpu MHz\t: 2450.1\nflags\t: sse avx2\n\nmodel\t: 18\n"))
	if want := "model\t: 17\nflags\t: sse avx2"; err != nil || got != want {
		t.Errorf("describeCPU = %q, %v; want %q", got, err, want)
	}
	if _, err := describeCPU(strings.NewReader("processor: 0\n")); err == nil {
		t.Error("a CPU with unknown features was accepted")
	}
}

func TestProgramsRunWithoutTheStore(t *testing.T) {
	twice := func() { multiply(t, 3); multiply(t, 3) }
	s := emptyStore(t)
	t.Setenv(OffVariable, "1")
	wantCounts(t, 2, 0, twice)
	if _, programs, _ := Usage(); programs != 0 {
		t.Errorf("%d programs were stored while the store was off", programs)
	}
	t.Setenv(OffVariable, "")
	if err := os.WriteFile(s.Dir, nil, 0o600); err != nil { // a file where the folder should be
		t.Fatal(err)
	}
	wantCounts(t, 2, 0, twice)
}
