// Package cache keeps results on disk under a hash of all that they depend on.
//
// An entry is one file, written under another name and renamed, and it carries a checksum. So any number
// of processes can share a folder without locks, and whatever a kill or a full disk leaves is never read as a result.
package cache

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/install/home"
)

// Variable names the environment variable that holds the cache's folder, or "off".
const Variable = "PUKIT_CACHE"

const (
	entrySuffix   = ".pukit-result"
	partialSuffix = ".pukit-partial"
)

// Dir returns the cache's folder without creating it, or "" if the cache is off.
// A test binary has no cache unless it names a folder, so that tests neither read nor leave results.
func Dir() string {
	switch value := os.Getenv(Variable); strings.ToLower(value) {
	case "off", "0", "false", "no":
		return ""
	case "", "on", "1", "true", "yes":
		dir, err := home.Path()
		if err != nil || isTest() {
			return ""
		}
		return filepath.Join(dir, "results")
	default:
		return value
	}
}

// Load returns what was stored under the key. A damaged entry counts as missing.
func (k Key) Load() (content []byte, found bool) {
	path := k.path()
	if path == "" {
		return nil, false
	}
	file, err := os.ReadFile(path)
	if err != nil || len(file) < sha256.Size {
		return nil, false
	}
	body, sum := file[:len(file)-sha256.Size], file[len(file)-sha256.Size:]
	if !bytes.Equal(sum, seal(path, body)) {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as used; a read-only cache still serves
	_, content, found = bytes.Cut(body, []byte("\n"))
	return content, found
}

// seal covers the name too, so that one entry cannot pass for another.
func seal(path string, body []byte) []byte {
	h := sha256.New()
	h.Write([]byte(filepath.Base(path)))
	h.Write(body)
	return h.Sum(nil)
}

var warnOnce sync.Once

// Store keeps content under the key, with a summary for [List], and reports whether it did.
// The first failure is announced; none is an error, since the caller still has its result.
func (k Key) Store(content []byte, summary any) bool {
	path := k.path()
	if path == "" {
		return false
	}
	head, err := json.Marshal(header{Kind: k.kind, Summary: summary})
	if err == nil {
		body := bytes.Join([][]byte{head, content}, []byte("\n"))
		err = write(path, append(body, seal(path, body)...))
	}
	if err != nil {
		warnOnce.Do(func() {
			display.Notice(fmt.Sprintf("pukit: a result could not be cached, so it will be computed again next time: %v. "+
				"Free some room, or set %s to another folder or to off.", err, Variable))
		})
	}
	return err == nil
}

// A header is the first line of an entry.
type header struct {
	Kind    string `json:"kind"`
	Summary any    `json:"summary,omitempty"`
}

// writeFile is replaced in the test of a full disk.
var writeFile = os.WriteFile

func write(path string, content []byte) error {
	limit, err := Limit()
	if err != nil {
		return err
	}
	if int64(len(content)) > limit {
		return fmt.Errorf("its %d bytes are more than %s allows", len(content), SizeVariable)
	}
	dir := filepath.Dir(path)
	if own, err := home.Path(); err == nil && filepath.Dir(dir) == own {
		if _, err := home.Dir(); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	partial := filepath.Join(dir, rand.Text()+partialSuffix)
	if err = writeFile(partial, content, 0o666); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
		return err
	}
	trimNowAndThen(dir, int64(len(content)), limit)
	return nil
}

// Get returns the value that [Put] stored under the key.
func Get[T any](k Key) (value T, found bool) {
	content, found := k.Load()
	if !found || gob.NewDecoder(bytes.NewReader(content)).Decode(&value) != nil {
		return *new(T), false
	}
	return value, true
}

// Put stores a value that keeps its state in exported fields, and reports whether it did.
// A value that would come back changed is not stored.
func Put[T any](k Key, value T) bool {
	if !k.Valid() {
		return false
	}
	content, err := encode(value)
	return err == nil && k.Store(content, nil)
}

func encode[T any](value T) ([]byte, error) {
	var buffer bytes.Buffer
	if err := gob.NewEncoder(&buffer).Encode(value); err != nil {
		return nil, err
	}
	var back T
	if err := gob.NewDecoder(bytes.NewReader(buffer.Bytes())).Decode(&back); err != nil {
		return nil, err
	}
	if !sameContent(value, back) {
		return nil, errors.New("it does not survive encoding")
	}
	return buffer.Bytes(), nil
}
