package cache

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pukit-go/pukit/internal/cache/disk"
)

func useFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(Variable, dir)
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTestsHaveNoCacheUnlessTheyNameOne(t *testing.T) {
	for _, value := range []string{"", "off", "OFF", "0"} {
		t.Setenv(Variable, value)
		if key := NewKey("k", 1); key.Valid() || key.Store([]byte("x"), nil) {
			t.Errorf("with %s=%q a result was stored", Variable, value)
		}
	}
}

type settings struct {
	Rate   float64
	hidden []int
	Next   *settings
	Any    any
	Names  map[string]int
	Loss   func(float64) float64
}

type twin settings

func TestKeysDifferWheneverAnyPartDoes(t *testing.T) {
	useFolder(t)
	variants := func() []any {
		return []any{
			nil, settings{}, twin{}, &settings{}, (*settings)(nil), settings{Rate: 1e-300}, settings{Rate: math.NaN()},
			settings{hidden: []int{}}, settings{hidden: []int{1}}, settings{hidden: []int{2}},
			settings{Next: &settings{}}, settings{Next: &settings{hidden: []int{1}}}, settings{Any: 1}, settings{Any: int64(1)},
			settings{Names: map[string]int{"a": 1, "b": 2}}, settings{Names: map[string]int{"a": 2, "b": 1}},
			settings{Loss: math.Tanh}, settings{Loss: math.Erf}, []string{"ab", "c"}, []string{"a", "bc"}, NewKey("a"), NewKey("b"),
		}
	}
	seen, again := map[Key]int{}, variants()
	for i, part := range variants() {
		key := NewKey("k", part)
		if !key.Valid() || key != NewKey("k", again[i]) {
			t.Errorf("%#v has no steady key", part)
		}
		if j, taken := seen[key]; taken {
			t.Errorf("%#v and %#v share a key", part, again[j])
		}
		seen[key] = i
	}
}

func TestWhatCannotBePinnedDownHasNoKey(t *testing.T) {
	useFolder(t)
	scale, loop := 2.0, &settings{}
	loop.Next = loop
	for name, part := range map[string]any{
		"closure": settings{Loss: func(x float64) float64 { return scale * x }}, "method value": time.Second.Seconds,
		"channel": make(chan int), "cycle": loop, "file": os.Stdin, "reader of files": os.ReadFile, "zero key": Key{},
	} {
		if NewKey("k", part).Valid() {
			t.Errorf("a %s has a key", name)
		}
	}
}

func TestTheBackendIsPartOfTheKey(t *testing.T) {
	useFolder(t)
	t.Setenv("GOMLX_BACKEND", "go")
	Put(NewKey("k"), 1)
	t.Setenv("GOMLX_BACKEND", "xla:cpu")
	if _, found := Get[int](NewKey("k")); found {
		t.Error("one backend's result was given for another")
	}
}

func TestOnlyAProgramBuiltFromTheKernelsLibraryUsesItsHash(t *testing.T) {
	identity := func(library, gonum, hash string) (string, bool) {
		return kernelIdentity(&debug.BuildInfo{Deps: []*debug.Module{
			{Path: libraryModule, Replace: &debug.Module{Path: library}}, {Path: "gonum.org/v1/gonum", Sum: gonum},
		}}, hash)
	}
	first, ok := identity("/kernel/abc/src", "h1", "abc")
	otherGonum, _ := identity("/kernel/abc/src", "h2", "abc")
	otherSource, _ := identity("/kernel/def/src", "h1", "def")
	if !ok || first == otherGonum || first == otherSource {
		t.Errorf("identities %q (%t), %q and %q", first, ok, otherGonum, otherSource)
	}
	if _, ok := identity("/home/me/checkout", "h1", "abc"); ok {
		t.Error("a program built from a checkout took the kernel's hash")
	}
}

func TestPutRefusesAValueThatWouldComeBackChanged(t *testing.T) {
	useFolder(t)
	if Put(NewKey("a"), settings{Rate: 1, hidden: []int{1}}) {
		t.Error("an unexported field was dropped in silence")
	}
	Put(NewKey("b"), settings{Rate: math.NaN(), Names: map[string]int{"x": 3}})
	if got, found := Get[settings](NewKey("b")); !found || !math.IsNaN(got.Rate) || got.Names["x"] != 3 {
		t.Errorf("got %+v, %t", got, found)
	}
}

func TestADamagedEntryIsMissing(t *testing.T) {
	useFolder(t)
	key, other := NewKey("a"), NewKey("b")
	key.Store([]byte("content"), nil)
	other.Store([]byte("another"), nil)
	whole, err := os.ReadFile(store().Path(key.name()))
	must(t, err)
	misplaced, err := os.ReadFile(store().Path(other.name()))
	must(t, err)
	damaged := [][]byte{misplaced}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		damaged = append(damaged, whole[:i], flipped)
	}
	for _, content := range damaged {
		must(t, os.WriteFile(store().Path(key.name()), content, 0o600))
		if got, found := key.Load(); found {
			t.Fatalf("%q was read as %q", content, got)
		}
	}
	key.Store([]byte("content"), nil)
	if got, _ := key.Load(); string(got) != "content" {
		t.Errorf("after storing it again it is %q", got)
	}
}

func TestAFullDiskLeavesTheCacheSound(t *testing.T) {
	dir := useFolder(t)
	NewKey("a").Store([]byte("old"), nil)
	disk.WriteFile = func(name string, content []byte, mode os.FileMode) error {
		must(t, os.WriteFile(name, content[:len(content)/2], mode))
		return syscall.ENOSPC
	}
	t.Cleanup(func() { disk.WriteFile = os.WriteFile })
	if NewKey("a").Store([]byte("new"), nil) || NewKey("b").Store([]byte("new"), nil) {
		t.Error("a failed write was reported as stored")
	}
	left, err := os.ReadDir(dir)
	must(t, err)
	if got, _ := NewKey("a").Load(); string(got) != "old" || len(left) != 1 {
		t.Errorf("the old entry is %q, and the folder holds %v", got, left)
	}
}

func TestTheCapRemovesWhatWasUsedLongestAgo(t *testing.T) {
	dir := useFolder(t)
	t.Setenv(SizeVariable, "0.01")
	abandoned, past := filepath.Join(dir, "x"+disk.PartialSuffix), time.Now().Add(-2*time.Hour)
	must(t, os.WriteFile(abandoned, nil, 0o600))
	must(t, os.Chtimes(abandoned, past, past))
	for i := range 30 {
		key := NewKey("k", i)
		key.Store(make([]byte, 1000), nil)
		must(t, os.Chtimes(store().Path(key.name()), past, past.Add(time.Duration(i)*time.Second)))
		if _, found := NewKey("k", 0).Load(); !found {
			t.Fatalf("the entry in use was removed at step %d", i)
		}
		if _, size, _ := Usage(); size > 10_000 {
			t.Fatalf("the cache holds %d bytes at step %d", size, i)
		}
	}
	_, oldFound := NewKey("k", 1).Load()
	_, newFound := NewKey("k", 29).Load()
	if _, err := os.Stat(abandoned); oldFound || !newFound || err == nil {
		t.Errorf("old entry kept: %t, new entry kept: %t, abandoned file kept: %t", oldFound, newFound, err == nil)
	}
}

func TestListAndClearLeaveOtherFilesAlone(t *testing.T) {
	dir := useFolder(t)
	must(t, os.WriteFile(filepath.Join(dir, "thesis.tex"), nil, 0o600))
	NewKey("fit", 1).Store(nil, "line one\nline two")
	NewKey("prior", 1).Store(nil, "no fit")
	if got, err := List[string]("fit"); fmt.Sprint(got, err) != "[line one\nline two] <nil>" {
		t.Errorf("listed %q, %v", got, err)
	}
	must(t, Clear())
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "thesis.tex" {
		t.Errorf("the folder holds %v", left)
	}
}

const notebook = `package main

import (
"github.com/pukit-go/pukit/internal/cache/disk"

	"math"
	"os"

	"github.com/pukit-go/pukit/pukit"
)

var data = load()

func load() *pukit.Data { _, _ = os.ReadFile("x"); return nil }

type Mine struct{ pukit.MLR }

func (m *Mine) Learn(data pukit.Job) float64 { return helper(data.Prior) }

type Alias = Mine

func (Alias) More() int { return 7 }

func helper(x float64) float64 { return math.Sqrt(x) * map[int]float64{slot: 1}[0] }

const slot = 0

func main() { println(data, 1) }
`

func TestACellsCodeCountsOnlyWhereALearnerCanReachIt(t *testing.T) {
	identity := func(from, to string) string {
		if !strings.Contains(notebook, from) {
			t.Fatalf("the notebook lacks %q", from)
		}
		sum, _ := parseCell([]byte(strings.Replace(notebook, from, to, 1))).identity([]string{"Mine"})
		return string(sum)
	}
	base := identity("", "")
	if base == "" || base != identity("println(data, 1)", "println(2)") || base != identity(`"x"`, `"y"`) {
		t.Error("other cells' code changes the learner's identity")
	}
	for from, to := range map[string]string{"math.Sqrt": "math.Cbrt", "slot = 0": "slot = 1", "return 7": "return 8", `"math"`: `math "math/cmplx"`} {
		if got := identity(from, to); got == base || got == "" {
			t.Errorf("changing %s to %s gives no new identity", from, to)
		}
	}
	for _, use := range []string{"float64(data.Rows())", "float64(load().Rows())", `len(os.Getenv("RATE"))`, `pukit.LoadModel("m")`} {
		if identity("math.Sqrt(x)", use) != "" {
			t.Errorf("a learner that uses %s would be cached", use)
		}
	}
}
