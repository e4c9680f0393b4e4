// Package compiled keeps XLA's compiled programs on disk, so that only the first process to need one compiles it.
//
// An entry is machine code. It lies in the user's private folder, is named for everything that
// it depends on, and is checked before XLA sees it. Any failure only means compiling again.
package compiled

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pukit-go/pukit/internal/cache/disk"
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

func (k key) name() string { return hex.EncodeToString(k[:]) }

// Off reports whether the user has turned the store off.
func Off() bool { return os.Getenv(OffVariable) != "" }

func openStore() (s disk.Store, ok bool) {
	if Off() {
		return s, false
	}
	dir, err := home.Dir()
	return disk.Store{Dir: filepath.Join(dir, folder), Limit: MaxBytes, Mode: 0o700}, err == nil
}

// Usage returns the store's folder, and the number and total size of its entries. It changes nothing.
func Usage() (dir string, programs int, size int64) {
	dir, _ = home.Installed(folder)
	programs, size, _ = disk.Store{Dir: dir}.Usage() // an unreadable folder holds none
	return dir, programs, size
}
