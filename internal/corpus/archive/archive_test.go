package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pukit-go/pukit/internal/corpus/ziptest"
)

func readAll(path string) (contents map[string]string, err error) {
	a, err := Open(path, 10_000)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	files, err := a.Find(regexp.MustCompile(`\.txt$`))
	contents = map[string]string{}
	for _, f := range files {
		err = errors.Join(err, f.Read(func(r io.Reader) error {
			content, err := io.ReadAll(r)
			contents[f.Name] = string(content)
			return err
		}))
	}
	return contents, err
}

func TestFolderZipAndNestedZipReadAlike(t *testing.T) {
	files := ziptest.Files{
		"set/a.txt": "one", "set/b.txt.gz": ziptest.Gzip(t, "two"), "set/c.txt": "three", "set/c.txt.gz": ziptest.Gzip(t, "three"),
		"__MACOSX/set/a.txt": "clutter", "set/._a.txt": "clutter",
	}
	want := map[string]string{"set/a.txt": "one", "set/b.txt": "two", "set/c.txt": "three"}
	for name, path := range map[string]string{
		"folder":      files.Folder(t),
		"zip":         ziptest.Save(t, files.Zip(t)),
		"nested":      ziptest.Save(t, ziptest.Files{"inner.zip": files.Zip(t)}.Zip(t)),
		"backslashes": ziptest.Save(t, ziptest.Files{`set\a.txt`: "one", `set\b.txt`: "two", `set\c.txt`: "three"}.Zip(t)),
	} {
		if got, err := readAll(path); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	one := func(name, content string) string { return ziptest.Files{name: content}.Zip(t) }
	whole, large := one("a.txt", "some text"), strings.Repeat("0", 6000)
	var link bytes.Buffer
	w, header := zip.NewWriter(&link), &zip.FileHeader{Name: "a.txt"}
	header.SetMode(fs.ModeSymlink)
	if _, err := w.CreateHeader(header); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot write a zip with a link")
	}
	for _, c := range []struct{ name, content, want string }{
		{"cut short", whole[:len(whole)-10], "truncated"},
		{"web page", "<html>", "not a zip"},
		{"changed byte", whole[:38] + string([]byte{whole[38] ^ 1}) + whole[39:], "damaged"},
		{"gzip cut short", one("a.txt.gz", ziptest.Gzip(t, large)[:20]), "truncated"},
		{"inner zip cut short", one("inner.zip", whole[:40]), "truncated"},
		{"large files", ziptest.Files{"a.txt": large, "b.txt": large}.Zip(t), "oversized"},
		{"large gzip", one("a.txt.gz", ziptest.Gzip(t, large+large)), "oversized"},
		{"large inner zip", one("inner.zip", one("a.txt", large+large)), "oversized"},
		{"parent", one("set/../../a.txt", ""), "leaves the archive"},
		{"parent by backslash", one(`..\a.txt`, ""), "leaves the archive"},
		{"absolute", one("/a.txt", ""), "leaves the archive"},
		{"drive", one("C:/a.txt", ""), "leaves the archive"},
		{"parent in inner zip", one("inner.zip", one("../a.txt", "")), "leaves the archive"},
		{"link", link.String(), "link"},
		{"two copies", ziptest.Files{"old/a.txt": "", "new/a.txt": ""}.Zip(t), "keep one copy"},
	} {
		if _, err := readAll(ziptest.Save(t, c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestStampFollowsTheFiles(t *testing.T) {
	folder := ziptest.Files{"set/a.txt": "one"}.Folder(t)
	first, err1 := Stamp(folder)
	same, err2 := Stamp(folder)
	err3 := os.WriteFile(filepath.Join(folder, "set/a.txt"), []byte("other"), 0o600)
	changed, err4 := Stamp(folder)
	if err := errors.Join(err1, err2, err3, err4); err != nil || first != same || first == changed {
		t.Errorf("stamps %q, %q and after a change %q; %v", first, same, changed, err)
	}
}
