package endtoend

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/pukit-go/pukit/internal/install/gotool"
)

const nobody = 65534

// newUser returns a user who is not root, in an empty home folder with a space in its name.
// They share the Go caches of toolchain, because compiling GoMLX and gopls again would take many minutes.
func newUser(t *testing.T, toolchain gotool.Toolchain) user {
	base := t.TempDir()
	u := user{dir: filepath.Join(base, "new user")}
	must(t, os.Mkdir(u.dir, 0o755))
	u = u.with("HOME="+u.dir, "GOMODCACHE="+toolchain.ModuleCache, "GOCACHE="+toolchain.BuildCache,
		"PUKIT_HOME=", "PUKIT_DATA=", "XDG_CACHE_HOME=", "XDG_DATA_HOME=", "XDG_CONFIG_HOME=", "JUPYTER_DATA_DIR=")
	if os.Geteuid() != 0 {
		return u
	}

	// Root's caches and Python are in root's folder, so nobody may read anything, but write only their own files.
	must(t, os.Chmod(filepath.Dir(base), 0o755))
	other := u
	other.identity = syscall.SysProcAttr{
		Credential:  &syscall.Credential{Uid: nobody, Gid: nobody},
		AmbientCaps: []uintptr{unix.CAP_DAC_READ_SEARCH},
	}
	if err := other.command(t.Context(), "true").Run(); err != nil {
		t.Logf("staying root, because this system will not let the test change user: %v", err)
		return u
	}
	must(t, os.Chown(u.dir, nobody, nobody))
	cache := filepath.Join(base, "build cache")
	must(t, linkTree(toolchain.BuildCache, cache))
	return other.with("GOCACHE=" + cache)
}

// linkTree gives nobody a build cache that starts with the entries of from. The
// small index files are copied, because Go rewrites them; the contents are linked.
func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		original, path := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			err = os.Mkdir(path, 0o755)
		case name[len(name)-1] == 'a':
			content, _ := os.ReadFile(original) // Go ignores an entry that was trimmed meanwhile
			err = os.WriteFile(path, content, 0o644)
		case filepath.Dir(name) == ".":
			return nil
		default:
			err = os.Symlink(original, path)
		}
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	})
}
