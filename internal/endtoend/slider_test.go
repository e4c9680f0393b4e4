//go:build unix

package endtoend

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

func TestTheSliderRedrawsItsFigureAndSurvivesAReload(t *testing.T) {
	const name = "prior-slider.ipynb"
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, name), readFile(t, filepath.Join(repository, "notebooks", name)))
	page := openInLab(t, dir, name)
	act := func(script string) {
		_, err := page.Eval("() => {" + script + "}")
		must(t, err)
	}
	// As saved, and not trusted, it shows its still figure.
	waitFor(t, page, time.Minute, `[...document.querySelectorAll(".jp-OutputArea-output img")].some(i => i.naturalWidth > 0)`)
	saveScreenshots(t, page, "slider-saved")

	chooseFromMenu(t, page, "Run", "runmenu:run-all")
	waitFor(t, page, 10*time.Minute, `document.querySelector('[id^="gonb_button"]') && document.querySelector('img[alt*="Prior 0.30"]')`)
	act(`const slider = document.querySelector('[id^="gonb_slider"]')
		slider.value = 70
		for (const kind of ["input", "change"]) slider.dispatchEvent(new Event(kind))`)
	waitFor(t, page, time.Minute, `document.querySelector('img[alt*="Prior 0.70"]') && !document.querySelector('img[alt*="Prior 0.30"]')`)
	waitFor(t, page, time.Second, `document.querySelector('[id^="gonb_slider"]').labels[0].innerText.includes("Assumed prior")`)
	saveScreenshots(t, page, "slider-live")
	act(`document.querySelector('[id^="gonb_button"]').click()`)
	waitFor(t, page, 5*time.Minute, idle)

	// After a reload nothing on the page can stop the old cell, so the slider runs again only if that ends by itself.
	const live = `document.querySelector('[id^="gonb_button"]') && document.querySelector('img[alt*="Prior 0.30"]') && ` +
		`[...document.querySelectorAll(".jp-InputPrompt")].filter(p => p.textContent.includes("*")).length == 1`
	runCell(t, page, 3)
	waitFor(t, page, 5*time.Minute, live)
	asked, answer := page.HandleDialog() // about unsaved changes
	go func() {
		asked()
		_ = answer(&proto.PageHandleJavaScriptDialog{Accept: true}) // without it the wait below fails
	}()
	act(`window.stale = true; setTimeout(() => location.reload())`)
	waitFor(t, page, time.Minute, `!window.stale && document.querySelector(".jp-Cell") && /Go \(pukit\) \| (Idle|Unknown)/.test(document.body.innerText)`)
	runCell(t, page, 3)
	waitFor(t, page, time.Minute, live)
	time.Sleep(12 * time.Second) // longer than a cell waits for a page that does not answer
	act(`const slider = document.querySelector('[id^="gonb_slider"]')
		slider.value = 50
		slider.dispatchEvent(new Event("input"))`)
	waitFor(t, page, time.Minute, `document.querySelector('img[alt*="Prior 0.50"]')`)
}
