//go:build unix

package endtoend

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

func TestTheSliderChangesItsFigureAndSurvivesAReload(t *testing.T) {
	t.Parallel()
	const name, slider = "prior-slider.ipynb", `.jp-OutputArea input[type="range"]`
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, name), readFile(t, filepath.Join(repository, "notebooks", name)))
	page := openInLab(t, dir, name)
	showsOnly := func(prior string) {
		t.Helper()
		waitFor(t, page, time.Minute, fmt.Sprintf(`[...document.querySelectorAll('img[alt*="Prior 0."]')]
			.filter(i => i.clientHeight > 0 && i.naturalWidth > 0).map(i => i.alt.match(/Prior ([\d.]+)/)[1]).join() == %q`, prior))
	}
	// A click in the middle sets the prior to 0.5, and a key moves it by 0.05.
	move := func(key input.Key, steps int) {
		t.Helper()
		element, err := page.Timeout(time.Minute).Element(slider)
		must(t, err)
		must(t, element.Click(proto.InputMouseButtonLeft, 1))
		showsOnly("0.50")
		must(t, element.Type(slices.Repeat([]input.Key{key}, steps)...))
	}

	// As saved, and not trusted, it shows its still figure.
	waitFor(t, page, time.Minute, `[...document.querySelectorAll(".jp-OutputArea-output img")].some(i => i.naturalWidth > 0)`)
	saveScreenshots(t, page, "slider-saved")

	chooseFromMenu(t, page, "Run", "runmenu:run-all")
	waitFor(t, page, 5*time.Minute, `document.querySelector('`+slider+`')?.labels[0].innerText.includes("Assumed prior") && `+idle)
	showsOnly("0.30")
	move(input.ArrowRight, 4)
	showsOnly("0.70")
	saveScreenshots(t, page, "slider-live")

	chooseFromMenu(t, page, "File", "docmanager:save")
	eventually(t, func() error {
		if !strings.Contains(readFile(t, filepath.Join(dir, name)), "Prior 0.70") {
			return errors.New("the notebook was not saved")
		}
		return nil
	})
	asked, answer := page.HandleDialog() // about leaving the page
	go func() {
		asked()
		_ = answer(&proto.PageHandleJavaScriptDialog{Accept: true}) // without it the wait below fails
	}()
	_, err := page.Eval(`() => { window.stale = true; setTimeout(() => location.reload()) }`)
	must(t, err)
	waitFor(t, page, time.Minute, `!window.stale && `+connected)
	showsOnly("0.30")
	move(input.ArrowLeft, 8)
	showsOnly("0.10")

	// The kernel is free, and a new run puts the slider back.
	runCell(t, page, 3)
	showsOnly("0.30")
}
