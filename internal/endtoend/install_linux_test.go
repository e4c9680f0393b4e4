package endtoend

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	source "github.com/pukit-go/pukit"
	"github.com/pukit-go/pukit/internal/install/python"
	"github.com/pukit-go/pukit/internal/install/setup"
	"github.com/pukit-go/pukit/internal/notebook/notebooktest"
)

// An installation is a new user's pukit, which the steps of TestNewUser take from first start to removal.
type installation struct {
	user
	pukit     string // the command
	notebook  string // uses the library
	ownPython string // has a Jupyter that is not this installation's
}

func TestNewUser(t *testing.T) {
	shared, err := setup.Ensure(t.Context(), source.Files, setup.Needs{Jupyter: true, Completion: true}, t.Output())
	must(t, err)
	bin, checkout := t.TempDir(), copyCheckout(t)
	user{dir: checkout}.with("GOBIN="+bin).run(t, "go", "install", "./cmd/pukit")
	must(t, os.RemoveAll(checkout))

	in := installation{
		user:      newUser(t, shared.Kernel.Go),
		pukit:     filepath.Join(bin, "pukit"),
		notebook:  notebooktest.Write(t, filepath.Join(t.TempDir(), "a.ipynb"), notebooktest.LibraryCell),
		ownPython: python.InVenv(shared.Jupyter.Dir),
	}
	_ = t.Run("interrupted then concurrent set-up", in.setUp) &&
		t.Run("lab", in.lab) &&
		t.Run("run offline", in.runOffline) &&
		t.Run("own Jupyter", in.ownJupyter) &&
		t.Run("uninstall", in.uninstall)
}

func (in installation) setUp(t *testing.T) {
	in.start(t, "installing JupyterLab", in.pukit, "lab", "--no-browser").stop(syscall.SIGINT)
	in.start(t, "installing JupyterLab", in.pukit, "lab", "--no-browser").stop(syscall.SIGKILL)

	var outputs [2]string
	var group sync.WaitGroup
	for i := range outputs {
		group.Go(func() {
			output, err := in.command(t.Context(), in.pukit, "run", in.notebook, "--out", strconv.Itoa(i)).CombinedOutput()
			if outputs[i] = string(output); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
	group.Wait()
	both := outputs[0] + outputs[1]
	for step, want := range map[string]int{"installing JupyterLab": 1, "installing XLA": 1, "building gonb": 1, "compiling the library": 1, "gopls": 0, "warning": 0} {
		if got := strings.Count(both, step); got != want {
			t.Errorf("%q appears %d times, want %d:\n%s", step, got, want, both)
		}
	}
	in.checkResult(t, "0")
	in.checkResult(t, "1")
	if partial, _ := filepath.Glob(filepath.Join(in.dir, ".cache", "pukit", "*", ".*.partial-*")); len(partial) > 0 {
		t.Errorf("left behind: %q", partial)
	}
}

func (in installation) checkResult(t *testing.T, dir string) {
	t.Helper()
	if got := notebooktest.Printed(t, filepath.Join(in.dir, dir, "a.ipynb")); got[0] != "library 42\n" {
		t.Errorf("the notebook printed %q", got)
	}
}

// offline returns the user with every way to the network leading to a server that fails the test.
func (in installation) offline(t *testing.T) user {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("used the network: %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(server.Close)
	u := in.user
	for _, name := range []string{"GOPROXY", "PIP_INDEX_URL", "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		u = u.with(name + "=" + server.URL)
	}
	return u
}

func (in installation) lab(t *testing.T) {
	first, lab := in.startLab(t, in.pukit)
	lab.stop(syscall.SIGINT)
	if !strings.Contains(lab.before, "building gopls") || strings.Contains(lab.before, "warning") {
		t.Errorf("the first start should build gopls:\n%s", lab.before)
	}
	if _, err := os.Stat(filepath.Join(in.dir, ".cache", "pukit", "datasets", "mnist")); err != nil {
		t.Errorf("set-up did not bring the lessons' data: %v", err)
	}

	in.run(t, "mkdir", "-p", ".jupyter", "pukit-notebooks/notebooks")
	edited := filepath.Join(in.dir, "pukit-notebooks", "notebooks", "quickstart.ipynb")
	writeFile(t, edited, "my work")
	writeFile(t, filepath.Join(in.dir, ".jupyter", "jupyter_server_config.json"), `{"IdentityProvider": {"token": ""}}`)
	address, lab := in.offline(t).with("JUPYTER_TOKEN=").startLab(t, in.pukit)
	if strings.Count(lab.before, "pukit: ")-strings.Count(lab.before, "pukit: kept") != 1 {
		t.Errorf("the second start should only start JupyterLab:\n%s", lab.before)
	}
	if readFile(t, edited) != "my work" {
		t.Error("a changed notebook was overwritten")
	}

	port, err := strconv.Atoi(address.Port())
	must(t, err)
	if listener := fmt.Sprintf("0100007F:%04X 00000000:0000 0A", port); !strings.Contains(readFile(t, "/proc/net/tcp"), listener) {
		t.Errorf("%s is not bound to 127.0.0.1 alone", address.Host)
	}
	for query, want := range map[string]int{"": http.StatusForbidden, first.RawQuery: http.StatusForbidden, address.RawQuery: http.StatusOK} {
		response, err := http.Get("http://" + address.Host + "/api/kernelspecs?" + query)
		must(t, err)
		body, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode != want || want == http.StatusOK && !strings.Contains(string(body), `"default": "pukit"`) {
			t.Errorf("with %q: status %d, want %d: %s", query, response.StatusCode, want, body)
		}
	}
}

func (in installation) runOffline(t *testing.T) {
	failing := notebooktest.Write(t, filepath.Join(filepath.Dir(in.notebook), "b.ipynb"), "%%\npanic(1)")
	output, err := in.offline(t).command(t.Context(), in.pukit, "run", failing, in.notebook, "--out", "offline").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "b.ipynb: cell 1") {
		t.Errorf("a panic must fail the command: %v\n%s", err, output)
	}
	in.checkResult(t, "offline")
}

func (in installation) ownJupyter(t *testing.T) {
	u := in.offline(t)
	u.run(t, in.pukit, "install-kernel")
	if report := u.run(t, in.pukit, "doctor"); strings.Count("\n"+report, "\nok ") != strings.Count(report, "\n") {
		t.Errorf("not all is ok:\n%s", report)
	}
	execute := func(u user, out string) {
		u.run(t, in.ownPython, "-m", "nbconvert", "--to=notebook", "--execute", "--ExecutePreprocessor.timeout=-1", "--output-dir="+out, in.notebook)
		in.checkResult(t, out)
	}

	hub := t.TempDir()
	writeFile(t, filepath.Join(hub, "kernels", "pukit", "kernel.json"),
		fmt.Sprintf(`{"argv": [%q, "kernel", "{connection_file}"], "display_name": "shared", "language": "go"}`, in.pukit))
	execute(u.with("JUPYTER_PATH="+hub), "hub")

	// The kernel outlives the command, as it must after go run, and finds Go off PATH.
	must(t, os.Rename(in.pukit, in.pukit+".gone"))
	execute(u.with("PATH=/usr/bin:/bin"), "own")
	must(t, os.Rename(in.pukit+".gone", in.pukit))
}

func (in installation) uninstall(t *testing.T) {
	in.run(t, in.pukit, "uninstall")
	for path, want := range map[string]bool{
		".cache/pukit":                               false,
		".local/share/jupyter/kernels/pukit":         false,
		"pukit-notebooks/notebooks/quickstart.ipynb": true,
	} {
		if _, err := os.Stat(filepath.Join(in.dir, path)); (err == nil) != want {
			t.Errorf("%s exists: %v, want %v", path, err == nil, want)
		}
	}
	if output := in.run(t, in.pukit, "uninstall"); !strings.Contains(output, "Nothing") {
		t.Errorf("a second removal printed %q", output)
	}
}
