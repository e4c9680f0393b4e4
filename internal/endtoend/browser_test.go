//go:build unix

package endtoend

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/pukit-go/pukit/internal/notebook/notebooktest"
)

// idle is a condition for waitFor: no cell is running or waiting.
const idle = `![...document.querySelectorAll(".jp-InputPrompt")].some(p => p.textContent.includes("*"))`

// connected is another: the notebook has its kernel, which JupyterLab shows as Unknown until it has run a cell.
const connected = `document.querySelector(".jp-Cell") && /Go \(pukit\) \| (Idle|Unknown)/.test(document.body.innerText)`

// TestBrowser runs a notebook in JupyterLab in headless Chromium and looks for its figures.
// PUKIT_BROWSER_NOTEBOOK chooses the notebook, by a path that is absolute or from the repository's root;
// PUKIT_SCREENSHOTS names a folder for pictures of the result.
func TestBrowser(t *testing.T) {
	dir := t.TempDir()
	name := prepareNotebook(t, dir)
	page := openInLab(t, dir, name)
	defer saveScreenshots(t, page, strings.TrimSuffix(name, ".ipynb"))
	chooseFromMenu(t, page, "Edit", "editmenu:clear-all")
	waitFor(t, page, time.Minute, `!document.querySelector(".jp-OutputArea-output")`)
	chooseFromMenu(t, page, "Run", "runmenu:run-all")
	waitFor(t, page, 10*time.Minute, `document.querySelector(".jp-OutputArea-output") && `+idle)

	failures, err := page.Eval(`() => [...document.querySelectorAll(".jp-OutputArea-output")].map(o => o.textContent)
		.filter(text => /(exit status \d+|signal: \w+)\s*$|^ERROR/m.test(text)).join("\n")`)
	must(t, err)
	if text := failures.Value.Str(); text != "" {
		t.Errorf("a cell failed:\n%s", text)
	}
	waitFor(t, page, 30*time.Second,
		`[...document.querySelectorAll('.jp-OutputArea-output img[src^="data:image/png"]')].some(i => i.naturalWidth > 0)`)
}

// openInLab opens a notebook of dir in JupyterLab, and waits for its kernel.
func openInLab(t *testing.T, dir, name string) *rod.Page {
	browser := startBrowser(t)
	address, _ := user{dir: repository}.startLab(t, buildCommand(t), dir)

	// A workspace of its own leaves the developer's open tabs alone.
	address.Path = "/lab/workspaces/browser-test/tree/" + name
	address.RawQuery += "&reset"
	page, err := browser.Page(proto.TargetCreateTarget{})
	must(t, err)
	must(t, page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 1280, Height: 1400, DeviceScaleFactor: 1}))
	must(t, page.Navigate(address.String()))

	waitFor(t, page, 3*time.Minute, connected)
	return page
}

// prepareNotebook puts the notebook to run into dir and returns its name.
func prepareNotebook(t *testing.T, dir string) string {
	lessons, err := filepath.Glob(filepath.Join(repository, "tutorials", "01-*.ipynb"))
	must(t, err)
	chosen := os.Getenv("PUKIT_BROWSER_NOTEBOOK")
	if chosen != "" && !filepath.IsAbs(chosen) {
		chosen = filepath.Join(repository, chosen)
	}
	if chosen = cmp.Or(append([]string{chosen}, lessons...)...); chosen == "" {
		return filepath.Base(notebooktest.Write(t, filepath.Join(dir, "figure.ipynb"), notebooktest.LibraryCell, notebooktest.FigureCell))
	}
	writeFile(t, filepath.Join(dir, filepath.Base(chosen)), readFile(t, chosen))
	return filepath.Base(chosen)
}

func startBrowser(t *testing.T) *rod.Browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		var found bool
		if path, found = launcher.LookPath(); !found {
			t.Fatal("this test needs Chromium or Chrome on PATH (Debian: apt install chromium)")
		}
	}
	chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1") // the page must need no network
	control, err := chromium.Launch()
	must(t, err)
	t.Cleanup(func() {
		chromium.Kill()
		chromium.Cleanup()
	})
	browser := rod.New().ControlURL(control).NoDefaultDevice()
	must(t, browser.Connect())
	return browser
}

// waitFor polls a JavaScript condition. Errors are retried, because JupyterLab reloads as it starts.
func waitFor(t *testing.T, page *rod.Page, limit time.Duration, condition string) {
	t.Helper()
	for deadline := time.Now().Add(limit); ; time.Sleep(500 * time.Millisecond) {
		result, err := page.Eval("() => Boolean(" + condition + ")")
		if err == nil && result.Value.Bool() {
			return
		}
		if time.Now().After(deadline) {
			saveScreenshots(t, page, "failed-"+t.Name())
			t.Fatalf("after %s, still not %s (error: %v)\n%s", limit, condition, err, onScreen(page))
		}
	}
}

// onScreen tells how far the notebook got.
func onScreen(page *rod.Page) string {
	result, err := page.Eval(`() => [...document.querySelectorAll(".jp-InputPrompt, .jp-OutputArea, .jp-Dialog, .jp-StatusBar-Left")]
		.map(e => e.innerText.slice(-500)).join("\n")`)
	if err != nil {
		return err.Error()
	}
	return result.Value.Str()
}

func chooseFromMenu(t *testing.T, page *rod.Page, menu, command string) {
	t.Helper()
	page = page.Timeout(time.Minute)
	click := func(element *rod.Element, err error) {
		if err == nil {
			err = element.Click(proto.InputMouseButtonLeft, 1)
		}
		if err != nil {
			t.Fatalf("choosing %s from the menu %s: %v", command, menu, err)
		}
	}
	click(page.ElementR(".lm-MenuBar-itemLabel", "^"+menu+"$"))
	click(page.Element(fmt.Sprintf(".lm-Menu-item[data-command=%q]", command)))
}

// runCell runs the cell at a position, counted from 0.
func runCell(t *testing.T, page *rod.Page, position int) {
	t.Helper()
	_, err := page.Eval(`n => {
		const prompt = document.querySelector('.jp-Cell[data-windowed-list-index="' + n + '"] .jp-InputPrompt')
		prompt.scrollIntoView()
		for (const kind of ["mousedown", "mouseup"]) prompt.dispatchEvent(new MouseEvent(kind, {bubbles: true}))
	}`, position)
	must(t, err)
	chooseFromMenu(t, page, "Run", "notebook:run-cell")
}

// saveScreenshots pictures the notebook from top to bottom, a window at a time.
func saveScreenshots(t *testing.T, page *rod.Page, name string) {
	dir := os.Getenv("PUKIT_SCREENSHOTS")
	for n, more := 0, dir != ""; more; n++ {
		result, err := page.Eval(`n => {
			const view = document.querySelector(".jp-WindowedPanel-outer")
			if (view) view.scrollTop = n * (view.clientHeight - 60)
			return Boolean(view) && view.scrollTop + view.clientHeight < view.scrollHeight - 1
		}`, n)
		must(t, err)
		more = result.Value.Bool() && n < 50
		time.Sleep(time.Second) // cells are drawn as they come into view
		picture, err := page.Screenshot(false, nil)
		must(t, err)
		writeFile(t, filepath.Join(dir, fmt.Sprintf("%s-%02d.png", name, n+1)), string(picture))
	}
}
