// Package notebooktest writes and reads small notebooks for tests.
package notebooktest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pukit-go/pukit/internal/install/kernel"
)

// Write saves a Go notebook at path and returns path. A cell that starts with "# " is Markdown,
// and one that contains "// meant to fail" is tagged raises-exception.
func Write(t testing.TB, path string, cells ...string) string {
	t.Helper()
	type object = map[string]any
	list := make([]object, len(cells))
	for i, text := range cells {
		list[i] = object{"cell_type": "markdown", "source": text, "metadata": object{}}
		if !strings.HasPrefix(text, "# ") {
			list[i]["cell_type"], list[i]["outputs"], list[i]["execution_count"] = "code", []object{}, nil
		}
		if strings.Contains(text, "// meant to fail") {
			list[i]["metadata"] = object{"tags": []string{"raises-exception"}}
		}
	}
	content, err := json.Marshal(object{
		"cells": list, "nbformat": 4, "nbformat_minor": 4,
		"metadata": object{"kernelspec": object{"name": kernel.Name, "display_name": kernel.DisplayName, "language": "go"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// Printed returns what each cell of the notebook at path printed, errors included.
func Printed(t testing.TB, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var notebook struct {
		Cells []struct {
			Outputs []struct {
				Text   []string
				Evalue string
			}
		}
	}
	if err := json.Unmarshal(content, &notebook); err != nil {
		t.Fatal(err)
	}
	printed := make([]string, len(notebook.Cells))
	for i, cell := range notebook.Cells {
		for _, output := range cell.Outputs {
			printed[i] += strings.Join(output.Text, "") + output.Evalue
		}
	}
	return printed
}

// FigureCell displays a PNG of 120 by 80 pixels.
const FigureCell = `import (
	"image/png"

	"github.com/janpfeifer/gonb/gonbui"
)

%%
var figure bytes.Buffer
png.Encode(&figure, image.NewGray(image.Rect(0, 0, 120, 80)))
gonbui.DisplayPng(figure.Bytes())
gonbui.Sync()`

// LibraryCell uses the library and prints "library 42".
const LibraryCell = `import "github.com/pukit-go/pukit/pukit"

%%
fmt.Println("library", pukit.Must(strconv.Atoi("42")))`
