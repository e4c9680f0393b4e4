package datasets

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/pukit-go/pukit/internal/corpus"
	"github.com/pukit-go/pukit/internal/corpus/archive"
	"github.com/pukit-go/pukit/internal/install/home"
)

// A stamped value was parsed from files that had this stamp.
type stamped[T any] struct {
	Stamp string
	Value *T
}

// parsed holds this process's results, which nothing writes to.
var parsed = struct {
	sync.Mutex
	byName map[string]any
}{byName: map[string]any{}}

// read finds a set's files and parses them, unless this process or an earlier one has: every notebook
// cell is a process that loads its data anew. The variant tells apart ways to parse the same files.
func read[T any](s *source, path, variant string, parse func(*archive.Archive) (*T, error)) (*T, error) {
	path, err := s.locate(path)
	if err != nil {
		return nil, err
	}
	value, err := parseOnce(s, path, variant, parse)
	if err != nil {
		return nil, fmt.Errorf("datasets: cannot read %s from %s: %w. Replace it with a whole copy from %s", s.about.Name, path, err, s.about.Address)
	}
	return value, nil
}

func parseOnce[T any](s *source, path, variant string, parse func(*archive.Archive) (*T, error)) (*T, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	stamp, err := archive.Stamp(path)
	if err != nil {
		return nil, err
	}
	stamp = fmt.Sprintln(corpus.Version, stamp)
	// The name leaves the stamp out, so that a changed copy replaces its stored result.
	name := fmt.Sprintf("%s-%.8x.gob", s.folder, sha256.Sum256([]byte(variant+" "+path)))

	parsed.Lock()
	defer parsed.Unlock()
	result, _ := parsed.byName[name].(stamped[T])
	if result.Stamp != stamp {
		result = restore[T](name)
	}
	if result.Stamp != stamp {
		a, err := archive.Open(path, s.expanded)
		if err != nil {
			return nil, err
		}
		value, err := parse(a)
		if err := errors.Join(err, a.Close()); err != nil {
			return nil, err
		}
		result = stamped[T]{stamp, value}
		_ = store(name, result) // a full or read-only disk costs only time
	}
	parsed.byName[name] = result
	return result.Value, nil
}

func storedPath(name string) (string, error) {
	own, err := home.Dir()
	return filepath.Join(own, "datasets", "parsed", name), err
}

func store(name string, result any) error {
	path, err := storedPath(name)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&content).Encode(result), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return renameio.WriteFile(path, binary.BigEndian.AppendUint32(content.Bytes(), crc32.ChecksumIEEE(content.Bytes())), 0o600)
}

// restore returns the zero value for a result that is absent or damaged.
func restore[T any](name string) (result stamped[T]) {
	path, err := storedPath(name)
	if err != nil {
		return result
	}
	content, err := os.ReadFile(path)
	end := len(content) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.BigEndian.Uint32(content[end:]) ||
		gob.NewDecoder(bytes.NewReader(content[:end])).Decode(&result) != nil {
		return stamped[T]{}
	}
	return result
}
