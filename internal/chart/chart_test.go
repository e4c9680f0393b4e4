package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"
)

// everyKind draws the same names and values as each kind of chart.
func everyKind(names []string, values []float64, log bool) []*Figure {
	axis := Axis{Label: names[0], Log: log}
	lines, dots := Lines{Title: names[0], X: Axis{Label: names[0]}, Y: axis}, Dots{X: axis}
	histogram, scatter := Histogram{X: axis}, Scatter{X: axis, Y: axis}
	heatmap, timeline := Heatmap{X: Axis{Names: names}, Y: Axis{Names: names}, Color: axis}, Timeline{}
	steps, curve := make([]float64, len(values)), &LossCurve{}
	for i, v := range values {
		steps[i] = float64(i)
		curve.Add(names[0], i, v)
	}
	for i, name := range names {
		turned := slices.Concat(values[i%len(values):], values[:i%len(values)])
		lines.Series = append(lines.Series, Series{Name: name, X: steps, Y: turned, Low: turned, High: values})
		dots.Rows = append(dots.Rows, Estimate{Name: name, Value: turned[0], Low: turned[0], High: values[0], Samples: values})
		histogram.Samples = append(histogram.Samples, Sample{Name: name, Values: turned})
		scatter.Groups = append(scatter.Groups, Points{Name: name, X: values, Y: turned})
		heatmap.Values = append(heatmap.Values, slices.Repeat(turned, len(names))[:len(names)])
		if i < 2 {
			timeline.Strips = append(timeline.Strips, Strip{Name: name, On: slices.Repeat([]bool{i == 0}, len(values))})
			timeline.Tracks = append(timeline.Tracks, Track{Name: name, Values: turned})
		}
	}
	return []*Figure{lines.Figure(), dots.Figure(), histogram.Figure(), scatter.Figure(), heatmap.Figure(), timeline.Figure(), curve.Figure()}
}

// Set PUKIT_FIGURES to a folder to look at these.
func TestAwkwardInputDrawsInEveryFormat(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow")
	}
	nan, inf := math.NaN(), math.Inf(1)
	long := strings.Repeat("a very long name ", 12)
	for name, figures := range map[string][]*Figure{
		"one point": everyKind([]string{"one"}, []float64{0.3}, false),
		"constant":  everyKind([]string{"a", "b"}, []float64{0, 0, 0}, false),
		"all NaN":   everyKind([]string{"a"}, []float64{nan, nan}, false),
		"log":       everyKind([]string{"a", "b"}, []float64{1e-9, 0, nan, inf, 3e12, -4, 5}, true),
		"names":     everyKind([]string{long + "1", "歩行 ∈ ✓ π Ж", "مرحبا שלום", "<a&\"\x00\n\xff$"}, []float64{-1, nan, 0.5, 2, inf}, false),
	} {
		f := Grid(name, 3, figures...)
		for format, encode := range map[string]func() ([]byte, error){"png": func() ([]byte, error) { return f.PNG(130) }, "svg": f.SVG, "pdf": f.PDF} {
			file, err := encode()
			if err == nil {
				err = checkFormat(format, file)
			}
			if folder := os.Getenv("PUKIT_FIGURES"); folder != "" && err == nil {
				err = os.WriteFile(filepath.Join(folder, name+"."+format), file, 0o600)
			}
			if err != nil {
				t.Errorf("%s as %s: %v", name, format, err)
			}
		}
	}
}

func checkFormat(format string, file []byte) error {
	switch {
	case format == "png":
		_, err := png.DecodeConfig(bytes.NewReader(file))
		return err
	case format == "pdf" && !bytes.HasPrefix(file, []byte("%PDF")):
		return errors.New("no PDF header")
	case format == "svg":
		for decoder := xml.NewDecoder(bytes.NewReader(file)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if element, ok := token.(xml.StartElement); ok && strings.Contains(fmt.Sprint(element.Attr), "NaN,") {
				return fmt.Errorf("a position is not a number in %v", element)
			}
		}
	}
	return nil
}

func TestAnyNumbersDraw(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow")
	}
	extremes := []float64{0, 1, 1 + 1e-15, -1, 0.5, 1e-320, 1e-200, 1e15, 1e15 + 1, 9e299, -9e299, math.MaxFloat64, math.NaN(), math.Inf(-1)}
	for seed := range 30 {
		values := rapid.SliceOfN(rapid.SampledFrom(extremes), 1, 4).Example(seed)
		for kind, f := range everyKind([]string{"a", "b"}, values, seed%3 == 0) {
			file, err := f.SVG()
			if err == nil {
				err = checkFormat("svg", file)
			}
			if err != nil {
				t.Errorf("kind %d of %v, log %t: %v", kind, values, seed%3 == 0, err)
			}
		}
	}
}

func TestWhatIsLeftOutIsNoted(t *testing.T) {
	for kind, f := range everyKind([]string{"a", "b"}, []float64{math.Inf(1), 0.5, 1}, false) {
		if len(f.Notes) == 0 || !strings.Contains(f.Text(), f.Notes[0]) {
			t.Errorf("kind %d says nothing of an infinite value:\n%s", kind, f.Text())
		}
	}
}

func TestNoCharacterVanishes(t *testing.T) {
	style := textStyle(10, inkColor).Font
	for _, character := range []string{"π", "歩", "∈", "م", "\x01", "😀", "\U000e0fff"} {
		if set := typeset(style, character, true); len(set.outline) == 0 || set.width == 0 {
			t.Errorf("%+q leaves no mark", character)
		}
	}
	// Hebrew runs from the right, so of alef and bet, bet comes first.
	word, bet := typeset(style, "\u05d0\u05d1", true), typeset(style, "\u05d1", true)
	if word.plain || word.outline[0].Pos != bet.outline[0].Pos {
		t.Errorf("the word starts at %v, and its last letter at %v", word.outline[0].Pos, bet.outline[0].Pos)
	}
}

func TestStyles(t *testing.T) {
	names := []string{"DeepSPU", "Label chain", "MLR", "nnPU", "uPU", "PN", "SAR-EM", "Elkan-Noto", "Oracle", "Balanced nnPU",
		"VPU", "Dist-PU", "Bagging", "Spy", "PU Extra Trees", "Auto", "DeepSPU (no PMC)", "mine", "yours"}
	all, seen := Styles(names), map[Style]bool{}
	for i, name := range names {
		if seen[all[name]] || (i < len(methods) && all[name] != Styles([]string{name})[name]) {
			t.Errorf("%s shares its style, or changes it in company", name)
		}
		seen[all[name]] = true
	}
	slices.Reverse(names)
	if Styles(names)["mine"] != all["mine"] || Styles([]string{"chain"})["chain"] != all["Label chain"] {
		t.Error("a style depends on order or spelling")
	}
	for i := range 20 {
		name := fmt.Sprint("method ", i)
		if styles := Styles([]string{name, "DeepSPU", "nnPU"}); styles[name].Color == all["DeepSPU"].Color || styles[name].Color == all["nnPU"].Color {
			t.Errorf("%s has a method's colour", name)
		}
	}
}

func TestTicks(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"0 0.5 1":           numberTicks{count: 6}.Ticks(-0.04, 1.04),
		"1 2 3":             numberTicks{count: 6, whole: true}.Ticks(0.9, 3.1),
		"−10000 0 10000":    numberTicks{count: 3}.Ticks(-11000, 11000),
		"0 5e−07 1e−06":     numberTicks{count: 3}.Ticks(0, 1.2e-6),
		"0.01 0.1 1 10 100": numberTicks{count: 5, log: true}.Ticks(0.009, 110),
	} {
		if got := strings.Join(namesOf(ticks, func(tick plot.Tick) string { return tick.Label }), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBinsHoldEveryValue(t *testing.T) {
	if got := binHeights([]float64{0, 0.2, 0.5, 1, 1}, []float64{0, 0.5, 1}, false); !slices.Equal(got, []float64{2, 3}) {
		t.Errorf("got %v", got)
	}
	s := Axis{}.span()
	s.add(1, 3)
	if got := binEdges(s, 10); !slices.Equal(got, []float64{0.5, 1.5, 2.5, 3.5}) {
		t.Errorf("whole numbers have edges %v", got)
	}
}

func TestContourFollowsACircle(t *testing.T) {
	field := Field{X: Lattice([]float64{-1, 1}, 60), Y: Lattice([]float64{-1, 1}, 50), Contour: Mark{Value: 0.5}}
	for _, y := range field.Y {
		var row []float64
		for _, x := range field.X {
			row = append(row, math.Hypot(x, y))
		}
		field.Values = append(field.Values, row)
	}
	length := 0.0
	for _, s := range field.contour() {
		length += math.Hypot(s[0][0]-s[1][0], s[0][1]-s[1][1])
	}
	if math.Abs(length-math.Pi) > 0.01 || math.Abs(field.at(0.3, -0.4)-0.5) > 0.01 {
		t.Errorf("contour of length %v, value %v", length, field.at(0.3, -0.4))
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	points := make([]vg.Point, 10000)
	for i := range points {
		points[i].X = vg.Length(i) / 100
	}
	points[4321].Y = 1
	if got := thinned(points); len(got) > 1000 || !slices.Contains(got, points[4321]) {
		t.Errorf("%d points, spike kept: %t", len(got), slices.Contains(got, points[4321]))
	}
}

func TestStackedFiguresStartAtOneMargin(t *testing.T) {
	var figures []*Figure
	var starts []vg.Length
	for _, top := range []float64{1, 50_000} {
		f := Lines{Series: []Series{{X: []float64{0, 1}, Y: []float64{0, top}}}}.Figure()
		f.Plots()[0].Add(layer(func(p pen) { starts = append(starts, p.Min.X) }))
		figures = append(figures, f)
	}
	if _, err := Grid("", 1, figures...).SVG(); err != nil || len(starts) != 2 || math.Abs(float64(starts[0]-starts[1])) > 0.01 {
		t.Errorf("the data areas start at %v, with the error %v", starts, err)
	}
}

func TestTroubleBecomesAnError(t *testing.T) {
	sound := func() *Figure { return Lines{Series: []Series{{X: []float64{0, 1}, Y: []float64{0, 1}}}}.Figure() }
	tiny, logOfZero := sound(), sound()
	tiny.Width = 20
	logOfZero.Plots()[0].Y.Scale = plot.LogScale{}
	uneven := Lines{Series: []Series{{X: []float64{1}}}}.Figure()
	for want, f := range map[string]*Figure{"too small": tiny, "log scale": logOfZero, "1 x, 0 y": Grid("", 0, sound(), uneven)} {
		if err := f.View().Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLossCurveDrawsWhileItGrows(t *testing.T) {
	curve, done := &LossCurve{Steps: 1000}, make(chan struct{})
	if len(curve.View().PNG) > 0 {
		t.Error("an empty curve has a picture")
	}
	go func() {
		defer close(done)
		for step := range 1000 {
			curve.Add("risk", step, float64(step))
		}
	}()
	curve.View()
	<-done
	v := curve.View()
	config, err := png.DecodeConfig(bytes.NewReader(v.PNG))
	if err != nil || math.Abs(float64(config.Width-2*v.Width)) > 1 || !strings.Contains(v.Text, "risk: from 4.5 at 4.5 to 994.5 at 994.5") {
		t.Errorf("%d pixels shown at %d, error %v, text %q", config.Width, v.Width, err, v.Text)
	}
}

func BenchmarkLossCurve(b *testing.B) {
	curve, random := &LossCurve{}, rand.New(rand.NewPCG(1, 2))
	for step := range 3000 {
		curve.Add(fmt.Sprint("term ", step%3), step, float64(step%3)+random.Float64()/4)
	}
	for b.Loop() {
		curve.View()
	}
}
