// Package disk is the one store on disk, for results and for compiled programs.
//
// An entry is one file, written under another name and renamed, and it carries a checksum. So any number
// of processes can share a folder without locks, and whatever a kill or a full disk leaves is never read as an entry.
package disk

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Store is a folder of entries. The folder may hold other files, if Suffix tells them apart.
type Store struct {
	Dir, Suffix string
	Limit       int64       // in bytes; the entries used longest ago go first
	Mode        fs.FileMode // of the folder; its files lack the right to execute
}

const (
	// PartialSuffix marks a file that is being written.
	PartialSuffix  = ".pukit-partial"
	abandonedAfter = time.Hour // a partial file this old has no writer
)

// Path returns an entry's file.
func (s Store) Path(name string) string { return filepath.Join(s.Dir, name+s.Suffix) }

// Get returns what was put under the name. A damaged entry counts as missing.
func (s Store) Get(name string) (content []byte, found bool) {
	file, err := os.ReadFile(s.Path(name))
	if err != nil || len(file) <= sha256.Size {
		return nil, false
	}
	content, sum := file[:len(file)-sha256.Size], file[len(file)-sha256.Size:]
	if !bytes.Equal(sum, seal(name, content)) {
		return nil, false
	}
	_ = os.Chtimes(s.Path(name), time.Time{}, time.Now()) // marks it as used; a read-only store still serves
	return content, true
}

// seal covers the name too, so that one entry cannot pass for another.
func seal(name string, content []byte) []byte {
	h := sha256.New()
	h.Write([]byte(name))
	h.Write(content)
	return h.Sum(nil)
}

// WriteFile is replaced in the test of a full disk.
var WriteFile = os.WriteFile

// Put keeps content under the name.
func (s Store) Put(name string, content []byte) error {
	if err := os.MkdirAll(s.Dir, s.Mode); err != nil {
		return err
	}
	partial := filepath.Join(s.Dir, rand.Text()+PartialSuffix)
	err := WriteFile(partial, slices.Concat(content, seal(name, content)), s.Mode&^0o111)
	if err == nil {
		err = os.Rename(partial, s.Path(name))
	}
	if err != nil {
		_ = os.Remove(partial)
		return err
	}
	s.trimNowAndThen(int64(len(content)))
	return nil
}

// Entries lists the entries' files, the most recently used first.
func (s Store) Entries() ([]fs.FileInfo, error) {
	infos, err := files(s.Dir, s.Suffix)
	return slices.DeleteFunc(infos, func(info fs.FileInfo) bool { return strings.HasSuffix(info.Name(), PartialSuffix) }), err
}

// files lists the files with a suffix, the most recently used first.
func files(dir, suffix string) ([]fs.FileInfo, error) {
	if dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var infos []fs.FileInfo
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasSuffix(entry.Name(), suffix) {
			if info, err := entry.Info(); err == nil { // else another process has just removed it
				infos = append(infos, info)
			}
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos, nil
}

// room holds the bytes that this process may still write to each folder before it looks at its size again.
var room = struct {
	sync.Mutex
	left map[string]int64
}{left: map[string]int64{}}

// trimNowAndThen keeps the folder near its cap without listing it on every write.
func (s Store) trimNowAndThen(written int64) {
	room.Lock()
	defer room.Unlock()
	if room.left[s.Dir] -= written; room.left[s.Dir] < 0 {
		room.left[s.Dir] = min(s.Limit-s.trim(), s.Limit/20)
	}
}

// trim removes abandoned files and, from a folder over the limit, the entries used longest ago. It returns the size left.
func (s Store) trim() (kept int64) {
	dir, limit := s.Dir, s.Limit
	partial, _ := files(dir, PartialSuffix)
	for _, info := range partial {
		if time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
	entries, _ := s.Entries()
	kept = totalSize(entries)
	if kept <= limit {
		return kept
	}
	for i := len(entries) - 1; i > 0 && kept > limit-limit/20; i-- {
		_ = os.Remove(filepath.Join(dir, entries[i].Name()))
		kept -= entries[i].Size()
	}
	return kept
}

func totalSize(infos []fs.FileInfo) (size int64) {
	for _, info := range infos {
		size += info.Size()
	}
	return size
}

// Usage returns the number of entries and their size in bytes.
func (s Store) Usage() (entries int, size int64, err error) {
	infos, err := s.Entries()
	return len(infos), totalSize(infos), err
}

// Clear removes every entry, and nothing else that the folder holds.
func (s Store) Clear() error {
	dir := s.Dir
	for _, suffix := range []string{s.Suffix, PartialSuffix} {
		infos, err := files(dir, suffix)
		if err != nil {
			return err
		}
		for _, info := range infos {
			if err := os.Remove(filepath.Join(dir, info.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
