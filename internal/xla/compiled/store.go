// Package compiled keeps XLA's compiled programs on disk, so that only the first process to need one compiles it.
//
// An entry is machine code. It lies in the user's private folder, is named for everything that
// it depends on, and is checked before XLA sees it. Any failure only means compiling again.
package compiled

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/pukit-go/pukit/internal/install/home"
)

// OffVariable names the environment variable that, set to any text, turns the store off.
const OffVariable = "PUKIT_NO_PROGRAM_STORE"

// MaxBytes caps the store. The entries that were used longest ago go first.
const MaxBytes = 256 << 20

const folder = "programs"

// A key names an entry: a hash of all that its machine code depends on.
type key [sha256.Size]byte

func newKey(parts ...string) key {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part) // a hash never fails
	}
	return key(hash.Sum(nil))
}

// checksum covers the key too, so that an entry copied under another name is refused.
func (k key) checksum(program []byte) []byte {
	hash := sha256.New()
	hash.Write(k[:])
	hash.Write(program)
	return hash.Sum(nil)
}

// A store is a folder of entries, each a checksum followed by a serialised program.
type store struct {
	dir      string
	maxBytes int64
}

// Off reports whether the user has turned the store off.
func Off() bool { return os.Getenv(OffVariable) != "" }

func openStore() (s store, ok bool) {
	if Off() {
		return s, false
	}
	dir, err := home.Dir()
	return store{filepath.Join(dir, folder), MaxBytes}, err == nil
}

// Usage returns the store's folder, and the number and total size of its entries. It changes nothing.
func Usage() (dir string, programs int, size int64) {
	dir, _ = home.Installed(folder)
	for _, file := range (store{dir: dir}).files() {
		if !strings.HasPrefix(file.Name(), ".") { // a write in progress
			programs, size = programs+1, size+file.Size()
		}
	}
	return dir, programs, size
}

func (s store) path(k key) string { return filepath.Join(s.dir, hex.EncodeToString(k[:])) }

func (s store) get(k key) (program []byte, ok bool) {
	entry, err := os.ReadFile(s.path(k))
	if err != nil || len(entry) <= sha256.Size || !bytes.Equal(entry[:sha256.Size], k.checksum(entry[sha256.Size:])) {
		return nil, false
	}
	_ = os.Chtimes(s.path(k), time.Time{}, time.Now()) // at worst it is evicted early
	return entry[sha256.Size:], true
}

func (s store) put(k key, program []byte) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	defer s.trim()
	return renameio.WriteFile(s.path(k), append(k.checksum(program), program...), 0o600, renameio.WithTempDir(s.dir))
}

// trim also removes, in their turn, the partial files of killed processes.
func (s store) trim() {
	files := s.files()
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > s.maxBytes {
			_ = os.Remove(filepath.Join(s.dir, file.Name())) // another process may have been first
		}
	}
}

func (s store) files() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(s.dir) // a missing folder is an empty store
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}
