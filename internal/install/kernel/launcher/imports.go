package main

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// alsoPinned are packages that cells often import, and that the library imports too.
var alsoPinned = []string{
	"github.com/go-gota/gota/dataframe", "github.com/go-gota/gota/series",
	"github.com/gomlx/gomlx/pkg/core/graph", "github.com/janpfeifer/gonb/gonbui",
}

// importsArePinned reports whether the module that writeModule made already has all that the folder's files import.
// go get would take a tenth of a second to find that out.
func importsArePinned() bool {
	mod, err := os.ReadFile("go.mod")
	files, _ := filepath.Glob("*.go") // the pattern is sound
	// Another replaced module may have a name without a dot, like a standard package's.
	if err != nil || !strings.Contains(string(mod), libraryModule+" => ") || strings.Count(string(mod), "=>") > 1 {
		return false
	}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return false
		}
		for _, spec := range file.Imports {
			path := strings.Trim(spec.Path.Value, "\"`")
			root, _, _ := strings.Cut(path, "/")
			if strings.Contains(root, ".") && !strings.HasPrefix(path, libraryModule+"/") && !slices.Contains(alsoPinned, path) {
				return false
			}
		}
	}
	return true
}
