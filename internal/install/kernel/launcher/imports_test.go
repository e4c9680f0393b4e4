package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestGoGetIsSkippedOnlyForPinnedImports(t *testing.T) {
	library, err := filepath.Abs("../../../..")
	t.Chdir(t.TempDir())
	if err := errors.Join(err, writeModule("cell", library)); err != nil {
		t.Fatal(err)
	}
	for imports, want := range map[string]bool{
		`"fmt"; "net/http"`: true,
		`"github.com/pukit-go/pukit/plots"; . "github.com/gomlx/gomlx/pkg/core/graph"`: true,
		`"fmt"; "github.com/gomlx/gomlx/pkg/ml/context"`:                               false,
		`"github.com/pukit-go/pukit-extra"`:                                            false,
		`"fmt`:                                                                         false,
	} {
		if err := os.WriteFile("main.go", []byte("package main\nimport ("+imports+")\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := importsArePinned(); got != want {
			t.Errorf("%s: got %v", imports, got)
		}
	}
	for _, mod := range []string{"module mine", "module cell\nreplace " + libraryModule + " => /a\nreplace mylib => /b"} {
		err := errors.Join(os.WriteFile("main.go", []byte("package main\nimport \"mylib\""), 0o600), os.WriteFile("go.mod", []byte(mod), 0o600))
		if err != nil || importsArePinned() {
			t.Errorf("%q passed for pinned (%v)", mod, err)
		}
	}
}
