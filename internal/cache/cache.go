// Package cache keeps results on disk under a hash of all that they depend on.
package cache

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/install/home"
)

// Variable names the environment variable that holds the cache's folder, or "off".
const Variable = "PUKIT_CACHE"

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
	name := k.name()
	if name == "" {
		return nil, false
	}
	body, _ := store().Get(name)
	_, content, found = bytes.Cut(body, []byte("\n"))
	return content, found
}

var warnOnce sync.Once

// Store keeps content under the key, with a summary for [List], and reports whether it did.
// The first failure is announced; none is an error, since the caller still has its result.
func (k Key) Store(content []byte, summary any) bool {
	name := k.name()
	if name == "" {
		return false
	}
	head, err := json.Marshal(header{Kind: k.kind, Summary: summary})
	if err == nil {
		err = write(name, bytes.Join([][]byte{head, content}, []byte("\n")))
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

func write(name string, content []byte) error {
	limit, err := Limit()
	if err != nil {
		return err
	}
	if int64(len(content)) > limit {
		return fmt.Errorf("its %d bytes are more than %s allows", len(content), SizeVariable)
	}
	s := store()
	s.Limit = limit
	if own, err := home.Path(); err == nil && filepath.Dir(s.Dir) == own {
		if _, err := home.Dir(); err != nil {
			return err
		}
	}
	return s.Put(name, content)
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
