package fetch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pukit-go/pukit/internal/corpus/ziptest"
)

const content = "the publisher's bytes"

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Setenv(OfflineVariable, "")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func say(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func newFile(t *testing.T) File {
	return File{Path: filepath.Join(t.TempDir(), "set.zip"), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), MaxBytes: 100}
}

// wantOnly checks that the folder holds the lock and, if whole, the file, and nothing else.
func wantOnly(t *testing.T, f File, whole bool) {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Dir(f.Path))
	got, _ := os.ReadFile(f.Path)
	if whole && (len(entries) != 2 || string(got) != content) || !whole && len(entries) != 1 {
		t.Errorf("the folder holds %v, and the file %q", entries, got)
	}
}

func TestConcurrentDownloadsAskOnceAndClearLeftovers(t *testing.T) {
	var requests, reported atomic.Int64
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		say(content)(w, r)
	})
	f := newFile(t)
	f.Progress = func(done, total int64) { reported.Store(done + total) }
	if err := os.MkdirAll(filepath.Join(f.scratch(), "left by a killed process"), 0o700); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if err := f.FromURL(t.Context(), url); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantOnly(t, f, true)
	if requests.Load() != 1 || reported.Load() != 2*int64(len(content)) {
		t.Errorf("%d requests; done and total add up to %d", requests.Load(), reported.Load())
	}
}

func TestFailedDownloadsLeaveNothing(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	begin := func(w http.ResponseWriter, r *http.Request) {
		say("the")(w, r)
		_ = http.NewResponseController(w).Flush()
	}
	for _, c := range []struct {
		want    string
		handler http.HandlerFunc
	}{
		{"404", http.NotFound},
		{"checksum", say("other bytes")},
		{"oversized", say(strings.Repeat("x", 101))},
		{"oversized", func(w http.ResponseWriter, r *http.Request) { begin(w, r); say(strings.Repeat("x", 101))(w, r) }},
		{"truncated", func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Content-Length", "50"); begin(w, r) }},
		{"wrong content", say(content)},
		{"silent", func(w http.ResponseWriter, r *http.Request) { begin(w, r); <-r.Context().Done() }},
	} {
		if c.want == "silent" {
			patience = 100 * time.Millisecond
		}
		f := newFile(t)
		f.Check = func(string) error { return errors.New("wrong content") }
		if err := f.FromURL(t.Context(), serve(t, c.handler)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		wantOnly(t, f, false)
	}
}

func TestCancelAndOffline(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := newFile(t)
	if err := f.FromURL(ctx, serve(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	url := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was asked while offline") })
	t.Setenv(OfflineVariable, "1")
	if err := f.FromURL(t.Context(), url); err == nil || !strings.Contains(err.Error(), OfflineVariable) {
		t.Errorf("offline: got %v", err)
	}
	wantOnly(t, f, false)
}

func TestFromModule(t *testing.T) {
	const module, goMod = "example.test/digits@v1.0.0", "module example.test/digits\n"
	proxy := ziptest.Files{
		"example.test/digits/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
		"example.test/digits/@v/v1.0.0.mod":  goMod,
		"example.test/digits/@v/v1.0.0.zip":  ziptest.Files{module + "/go.mod": goMod, module + "/data/good": content, module + "/data/bad": "x"}.Zip(t),
	}.Folder(t)
	for name, value := range map[string]string{
		"GOPROXY": serve(t, http.FileServer(http.Dir(proxy)).ServeHTTP), "GONOPROXY": "none", "GOSUMDB": "off",
		"GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw", "GOTOOLCHAIN": "local",
	} {
		t.Setenv(name, value)
	}
	for _, c := range []struct{ offline, name, want string }{
		{"1", "data/good", "GOPROXY=off"}, {"", "data/bad", "checksum"}, {"", "data/good", ""}, {"1", "data/good", ""},
	} {
		t.Setenv(OfflineVariable, c.offline)
		f := newFile(t)
		err := f.FromModule(t.Context(), module, c.name)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
		wantOnly(t, f, c.want == "")
	}
}
