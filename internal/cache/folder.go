package cache

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pukit-go/pukit/internal/cache/disk"
)

// SizeVariable names the environment variable that caps the cache, in megabytes.
const SizeVariable = "PUKIT_CACHE_MB"

const defaultMegabytes = 2000

func store() disk.Store { return disk.Store{Dir: Dir(), Suffix: ".pukit-result", Mode: 0o777} }

// Limit returns the cap in bytes.
func Limit() (int64, error) {
	text := os.Getenv(SizeVariable)
	if text == "" {
		return defaultMegabytes * 1e6, nil
	}
	megabytes, err := strconv.ParseFloat(text, 64)
	if err != nil || !(megabytes > 0 && megabytes < 1e12) {
		return 0, fmt.Errorf("%s is %q, and should be a number of megabytes such as %d", SizeVariable, text, defaultMegabytes)
	}
	return int64(megabytes * 1e6), nil
}

// Usage returns the number of entries and their size in bytes.
func Usage() (entries int, size int64, err error) { return store().Usage() }

// Clear removes every entry, and nothing else that the folder holds.
func Clear() error { return store().Clear() }

// List returns the summaries of the entries of one kind, the most recently used first.
func List[Summary any](kind string) ([]Summary, error) {
	dir := Dir()
	infos, err := store().Entries()
	var summaries []Summary
	for _, info := range infos {
		var summary Summary
		head := header{Summary: &summary}
		if json.Unmarshal(firstLine(filepath.Join(dir, info.Name())), &head) == nil && head.Kind == kind {
			summaries = append(summaries, summary)
		}
	}
	return summaries, err
}

func firstLine(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	return line
}
