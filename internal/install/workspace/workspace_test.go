package workspace

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pukit-go/pukit/internal/install/home"
)

func release(version string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range []string{"go.mod", "notebooks/edited", "notebooks/untouched", "notebooks/deleted", "notebooks/own", "tutorials/solutions/one"} {
		files[name] = &fstest.MapFile{Data: []byte(version)}
	}
	return files
}

func TestUpdateNeverLosesTheUsersWork(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	expect := func(files map[string]string) {
		t.Helper()
		for name, want := range files {
			if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
				t.Errorf("%s holds %q, want %q", name, got, want)
			}
		}
	}
	must(os.Mkdir(filepath.Join(dir, "notebooks"), 0o700))
	must(os.WriteFile(filepath.Join(dir, "notebooks/own"), []byte("here first"), 0o600))
	must(Update(release("v1"), dir, io.Discard))
	must(os.WriteFile(filepath.Join(dir, "notebooks/edited"), []byte("mine"), 0o600))
	must(os.Remove(filepath.Join(dir, "notebooks/deleted")))

	var notices strings.Builder
	must(Update(release("v1"), dir, &notices))
	if strings.Contains(notices.String(), "edited") {
		t.Errorf("a notice though there is no newer version: %s", &notices)
	}
	must(Update(release("v2"), dir, &notices))
	if !strings.Contains(notices.String(), "edited") {
		t.Errorf("no notice of the newer version: %s", &notices)
	}
	expect(map[string]string{
		"notebooks/edited": "mine", "notebooks/own": "here first", "go.mod": "",
		"notebooks/untouched": "v2", "notebooks/deleted": "v2", "tutorials/solutions/one": "v2",
	})

	must(os.WriteFile(filepath.Join(dir, recordName), []byte("damaged"), 0o600))
	must(Update(release("v3"), dir, io.Discard))
	expect(map[string]string{"notebooks/edited": "mine", "notebooks/untouched": "v2"})
}

func TestUpdateRefusesPukitsOwnFolder(t *testing.T) {
	private := t.TempDir()
	t.Setenv(home.Variable, private)
	if err := Update(release("v1"), filepath.Join(private, "work"), io.Discard); err == nil {
		t.Error("notebooks were put where uninstall would delete them")
	}
}
