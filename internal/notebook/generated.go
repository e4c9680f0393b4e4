package notebook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// sealKey is where a generated notebook's metadata holds the checksum of its cells.
const sealKey = "pukit_generated"

// SaveGenerated writes a notebook with a checksum of its cells, by which [IsAsGenerated] tells later edits.
func SaveGenerated(path string, content []byte) error {
	var notebook map[string]any
	if err := json.Unmarshal(content, &notebook); err != nil {
		return err
	}
	if metadata, ok := notebook["metadata"].(map[string]any); ok {
		metadata[sealKey], _ = seals(content)
	}
	sealed, err := json.MarshalIndent(notebook, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return save(path, sealed)
}

// IsAsGenerated reports whether [SaveGenerated] wrote the notebook at path and nobody has changed its cells. Outputs do not count.
func IsAsGenerated(path string) bool {
	content, err := os.ReadFile(path)
	actual, recorded := seals(content)
	return err == nil && actual != "" && actual == recorded
}

func seals(content []byte) (actual, recorded string) {
	var notebook struct {
		Cells    []struct{ Source text }
		Metadata map[string]any
	}
	if json.Unmarshal(content, &notebook) != nil {
		return "", ""
	}
	h := sha256.New()
	for _, cell := range notebook.Cells {
		fmt.Fprintf(h, "%q", cell.Source)
	}
	recorded, _ = notebook.Metadata[sealKey].(string)
	return fmt.Sprintf("%.8x", h.Sum(nil)), recorded
}
