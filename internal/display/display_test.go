package display

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

func TestTableText(t *testing.T) {
	got := Table{Columns: []Column{
		Strings("name", []string{"歩行", "a\x1b[2J\xff"}),
		Floats("score", []float64{0.5, 0.12345}),
		Ints("n", []int{7, 1200}),
	}}.View().Text
	want := "name          score     n\n" +
		"歩行          0.500     7\n" +
		`a\x1b[2J\xff  0.123  1200`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLargeTableShowsItsEnds(t *testing.T) {
	values := make([]int, 5000)
	values[0], values[2500], values[4999] = 111, 222, 333
	v := Table{Columns: slices.Repeat([]Column{Ints("x", values)}, 100)}.View()
	for _, form := range []string{v.Text, v.HTML} {
		if strings.Count(form, "111") != endColumns || strings.Count(form, "333") != endColumns ||
			strings.Contains(form, "222") || !strings.Contains(form, "5,000 rows × 100 columns") {
			t.Errorf("wrong excerpt:\n%s", form)
		}
	}
	if got := (Table{Columns: []Column{Ints("x", values)}, MaxRows: 1}).View().Text; got != "  x\n111\n  …\n5,000 rows × 1 column" {
		t.Errorf("one row: %q", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const name = `"><script>`
	long := name + strings.Repeat("x", 100)
	card := Card{Title: name, Subtitle: name, Facts: []Fact{{name, name}}, Notes: []string{name}, Warnings: []string{name},
		Tables: []Table{{Title: name, Columns: []Column{Strings(name, []string{long})}}}}
	for _, v := range []View{card.View(), Plain(name), {PNG: []byte{1}, Alt: name}} {
		if got := v.Fragment(); strings.Contains(got, "<script") || !strings.Contains(got, "&#34;&gt;&lt;script&gt;") {
			t.Errorf("not escaped: %s", got)
		}
	}
}

func TestCardText(t *testing.T) {
	card := Card{Title: "MLR", Subtitle: "fitted", Warnings: []string{"few labels"}}
	card.Add("prior", "%.2f", 0.3)
	card.Add("labeled rows", "%d", 12)
	if got, want := card.View().Text, "MLR: fitted\n  prior         0.30\n  labeled rows  12\n\nWarning: few labels"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNumbersLoseNoValue(t *testing.T) {
	for want, values := range map[string][]float64{
		"1 20":                    {1, 20},
		"0.10 0.25":               {0.1, 0.25},
		"0.5 1.23e-07 NaN +Inf":   {0.5, 1.23e-7, math.NaN(), math.Inf(1)},
		"0.00123 0.00050":         {0.001234, 0.0005},
		"123456.79 1e+300 -12.00": {123456.789, 1e300, -12},
	} {
		if got := strings.Join(Numbers(values), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Count(-123456) + " " + Number(12345.6) + " " + Number(1.0/3) + " " + Duration(185*time.Second); got != "-123,456 12346 0.3333 3m5s" {
		t.Errorf("got %q", got)
	}
}

func TestTerminalKeepsResultsAndAsidesApart(t *testing.T) {
	var out, err strings.Builder
	s := screen{out: &out, err: &err}
	s.show(Plain("result"), "")
	s.show(Failed(errors.New("failure")), "")
	s.notice("notice")
	if out.String() != "result\n" || err.String() != "failure\nnotice\n" {
		t.Errorf("stdout %q, stderr %q", out.String(), err.String())
	}
	if s.start("work", 1, usualPace) != nil {
		t.Error("progress runs with no terminal to show it")
	}
}

func notebook() (screen, chan *protocol.DisplayData) {
	sent := make(chan *protocol.DisplayData, 10000)
	return screen{send: func(d *protocol.DisplayData) { sent <- d }}, sent
}

func TestQuickWorkShowsNothing(t *testing.T) {
	s, sent := notebook()
	p := s.start("work", 10, pace{quiet: time.Hour})
	p.Set(5, "")
	if s.start("inner", 1, usualPace) != nil {
		t.Error("work inside other work is shown")
	}
	p.Done()
	if len(sent) > 0 {
		t.Errorf("sent %v", <-sent)
	}
}

func TestProgressEndsOnOneLineAndOneFigure(t *testing.T) {
	t.Setenv(HeadlessVariable, "")
	s, sent := notebook()
	p := s.start("work", 10, pace{time.Millisecond, time.Millisecond, time.Hour})
	p.SetFigure(func() View { return View{Text: "curve", PNG: []byte{1}, Width: 300} })
	p.Set(4, "warm-up")
	last := map[string]*protocol.DisplayData{}
	for d := range sent {
		last[d.DisplayID] = d
		if text := d.Data[protocol.MIMETextPlain].(string); strings.Contains(text, "4/10") && strings.Contains(text, "warm-up") {
			break
		}
	}
	p.Done()
	p.Stop()
	close(sent)
	for d := range sent {
		last[d.DisplayID] = d
	}
	if text := last[p.bar.id].Data[protocol.MIMETextPlain].(string); len(last) != 2 || !strings.HasPrefix(text, "work: done in ") {
		t.Errorf("%d outputs, ending on %q", len(last), text)
	}
	if width := last[p.figure.id].Metadata["image/png"].(map[string]any)["width"]; width != 300 {
		t.Errorf("figure width %v", width)
	}
}

type lines chan string

func (l lines) Write(p []byte) (int, error) { l <- string(p); return len(p), nil }

func TestTerminalProgressIsOneLineThatFits(t *testing.T) {
	written := make(lines, 100)
	p := screen{err: written, columns: 20}.start("work", 10, pace{time.Millisecond, time.Hour, 0})
	first := <-written
	p.Done()
	if line, ok := strings.CutPrefix(first, eraseLine); !ok || columnsOf(line) != 19 || <-written != eraseLine {
		t.Errorf("first frame %q", first)
	}
}

func TestZeroHasNoSign(t *testing.T) {
	if got := Numbers([]float64{math.Copysign(0, -1), 0.125})[0]; got != "0.000" {
		t.Errorf("got %s", got)
	}
}
