package kernel

import (
	"strings"
	"testing"
	"testing/fstest"

	source "github.com/pukit-go/pukit"
)

func TestSourceHashFollowsTheLibraryAlone(t *testing.T) {
	hashWith := func(changed string) string {
		files := fstest.MapFS{"go.mod": {}, "pukit/fit.go": {}}
		files[changed] = &fstest.MapFile{Data: []byte(strings.TrimPrefix(changed, "go.mod"))}
		hash, err := SourceHash(files)
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	unchanged := hashWith("go.mod")
	for name, counts := range map[string]bool{
		"pukit/fit.go": true, "go.sum": true, "internal/cache/cache.c": true,
		"pukit/fit_test.go": false, "pukit/testdata/a.csv": false, "notebooks/a.ipynb": false, "tutorials/a.ipynb": false,
	} {
		if got := hashWith(name) != unchanged; got != counts {
			t.Errorf("changing %s changes the hash: %v, want %v", name, got, counts)
		}
	}
}

func TestGoNBIsTheVersionInGoMod(t *testing.T) {
	mod, err := source.Files.ReadFile("go.mod")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{goNB.pkg + " " + goNB.version, "tool " + goNB.pkg} {
		if !strings.Contains(string(mod), line) {
			t.Errorf("go.mod lacks %q", line)
		}
	}
}
