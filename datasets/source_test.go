package datasets

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/pukit-go/pukit/internal/corpus"
	"github.com/pukit-go/pukit/internal/corpus/archive"
	"github.com/pukit-go/pukit/internal/corpus/fetch"
	"github.com/pukit-go/pukit/internal/corpus/ziptest"
	"github.com/pukit-go/pukit/internal/install/home"
)

// freshHome returns the datasets folder of a user who has loaded nothing.
func freshHome(t *testing.T) string {
	own := t.TempDir()
	t.Setenv(home.Variable, own)
	return filepath.Join(own, "datasets")
}

// publish serves a set from loopback, at an address that is gone and one that works.
func publish(t *testing.T, s *source, content, checksum string) *httptest.Server {
	server := httptest.NewServer(http.FileServer(http.Dir(ziptest.Files{"set.zip": content}.Folder(t))))
	usual := s.addresses
	t.Cleanup(func() {
		s.addresses = usual
		server.Close()
	})
	s.addresses = []address{{server.URL + "/gone.zip", checksum}, {server.URL + "/set.zip", checksum}}
	t.Setenv(fetch.OfflineVariable, "")
	return server
}

func TestDownloadsOnceFromTheAddressThatWorks(t *testing.T) {
	freshHome(t)
	content := harFiles.Zip(t)
	server := publish(t, uciHAR, content, fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
	wantPrinted(t, "rows", load(t, UCIHAR{}).Rows(), "4")
	server.Close()
	wantPrinted(t, "rows without the server", load(t, UCIHAR{Task: "lying"}).Rows(), "4")
}

func TestBadDownloadsAreNotKept(t *testing.T) {
	whole := olderFiles.Zip(t)
	for _, c := range []struct{ content, checksum, want string }{
		{whole, "00", "checksum"},
		{whole[:len(whole)/2], "", "truncated"},
		{olderFiles.With("../outside", "").Zip(t), "", "leaves the archive"},
		{harFiles.Zip(t), "", "does not hold"},
	} {
		folder := freshHome(t)
		publish(t, olderPeople, c.content, c.checksum)
		wantRefusal(t, OlderPeople{}, c.want, filepath.Join(folder, "older-people"))
		if kept, _ := filepath.Glob(filepath.Join(folder, "*", "*.zip")); kept != nil {
			t.Errorf("%s: kept %v", c.want, kept)
		}
	}
}

func TestOfflineSaysWhichFileToPutWhere(t *testing.T) {
	folder := freshHome(t)
	t.Setenv("GOMODCACHE", t.TempDir())
	wantRefusal(t, ExtraSensory{}, "Get ExtraSensory.per_uuid_features_labels.zip from", filepath.Join(folder, "extrasensory"))
	wantRefusal(t, MNIST{}, "t10k-labels-idx1-ubyte.gz", filepath.Join(folder, "mnist"))
	wantRefusal(t, SocialEvolution{}, "terms", "realitycommons", filepath.Join(folder, "social-evolution"))
	wantRefusal(t, UCIHAR{}, "human+activity+recognition+using+smartphones.zip", filepath.Join(folder, "uci-har"))

	if err := os.CopyFS(folder, os.DirFS(ziptest.Files{"uci-har/" + uciHAR.archives[0]: harFiles.Zip(t)}.Folder(t))); err != nil {
		t.Fatal(err)
	}
	wantPrinted(t, "rows after following the advice", load(t, UCIHAR{}).Rows(), "4")
}

func TestPathComesBeforeTheDataFolder(t *testing.T) {
	freshHome(t)
	t.Setenv(dataVariable, ziptest.Files{"older-people/S1_Dataset/d1p01M": "0,1,1,1,1,1,1,1,4\n", "social-evolution/cut.zip": "PK"}.Folder(t))
	wantPrinted(t, "rows in the data folder", load(t, OlderPeople{}).Rows(), "1")
	t.Setenv("HOME", olderFiles.Folder(t))
	wantPrinted(t, "rows at the path", load(t, OlderPeople{Path: "~/Datasets"}).Rows(), "3")
	wantRefusal(t, OlderPeople{Path: "nowhere"}, "nowhere")
	wantRefusal(t, OlderPeople{Path: t.TempDir()}, "holds no trial")
	wantRefusal(t, SocialEvolution{}, "cut.zip", "truncated")
}

func TestParsesOnceUntilSomethingChanges(t *testing.T) {
	folder, path := freshHome(t), olderFiles.Folder(t)
	parses := 0
	step := func(what string, newProcess bool, want string) {
		t.Helper()
		if newProcess {
			clear(parsed.byName)
		}
		r, err := read(olderPeople, path, "", func(a *archive.Archive) (*corpus.Recordings, error) {
			parses++
			return corpus.OlderPeople(a)
		})
		if err != nil {
			t.Fatal(err)
		}
		wantPrinted(t, what+": parses and answers", []any{parses, r.Outcomes["lying"]}, want)
	}
	write := func(path string, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	step("first load", true, "[1 [0 0 1]]")
	step("new process", true, "[1 [0 0 1]]")
	stored, _ := filepath.Glob(filepath.Join(folder, "parsed", "*"))
	content, _ := os.ReadFile(stored[0])
	content[len(content)-7] ^= 1
	write(stored[0], content)
	step("same process", false, "[1 [0 0 1]]")
	step("damaged store", true, "[2 [0 0 1]]")
	write(filepath.Join(path, "d1p00F"), []byte("0,1,1,1,1,1,1,1,3\n"))
	step("new trial", false, "[3 [1 0 0 1]]")
}
