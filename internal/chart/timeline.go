package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pukit-go/pukit/internal/display"
)

// Timeline stacks strips of yes-or-no values and tracks of probabilities over the same steps.
type Timeline struct {
	Title  string
	XLabel string
	Strips []Strip
	Tracks []Track
	Times  []string // of each step, to name the ticks by; or nil
	Breaks []int    // the steps, counted from 0, at which a new sequence starts
}

// A Strip marks the steps at which something holds.
type Strip struct {
	Name   string
	On     []bool
	Style  Style
	Behind bool // also shades those steps behind every track
}

// A Track is a probability at each step, in a panel of its own.
type Track struct {
	Name      string
	Label     string // of its y axis; "probability" when empty
	Values    []float64
	Sensor    bool    // the values are no probabilities, so the axis fits them
	Threshold float64 // drawn as a dashed line, unless 0
	Style     Style   // zero means the one that [Styles] gives its name
}

// Figure draws the chart. It keeps the slices, which must not change afterwards.
func (t Timeline) Figure() *Figure {
	var lengths []int
	for _, s := range t.Strips {
		lengths = append(lengths, len(s.On))
	}
	for _, track := range t.Tracks {
		lengths = append(lengths, len(track.Values))
	}
	if len(slices.Compact(slices.Clone(lengths))) != 1 || lengths[0] == 0 {
		return failf("a timeline's strips and tracks have %v steps; they must be as many, and at least one", lengths)
	}
	f, steps := newFigure(t.Title), lengths[0]
	items := t.addStrips(f)
	styles := Styles(namesOf(t.Tracks, func(track Track) string { return track.Name }))
	leftOut := 0
	for _, track := range t.Tracks {
		leftOut += steps - len(drawable(track.Values, Axis{}))
		track.Style = cmp.Or(track.Style, styles[track.Name])
		items = append(items, t.addTrack(f, track))
	}
	for i, on := range f.panels {
		last := i == len(f.panels)-1
		on.plot.Add(layer(t.drawBreaks))
		on.plot.X.Min, on.plot.X.Max = 0.5, float64(steps)+0.5
		on.plot.X.Tick.Marker = numberTicks{whole: true, count: 6, unlabeled: !last}
		if t.Times != nil {
			on.plot.X.Tick.Marker = clockTicks(t.Times, last)
		}
		if last {
			on.plot.X.Label.Text = cmp.Or(t.XLabel, "step")
		} else if i == 0 && len(t.Strips) > 0 {
			bare(&on.plot.X)
		}
	}
	f.noteLeftOut(leftOut, "value", false)
	f.Width = 8.4 * vg.Inch
	f.Height = vg.Inch + vg.Length(len(t.Strips))*stripHeight + vg.Length(len(t.Tracks))*(trackHeight+26)
	f.summarize("Timeline of "+display.Plural(steps, "step")+".", items)
	return f
}

// clockTicks names five evenly spaced steps by their times. A date is written under its time, and only where it changes.
func clockTicks(times []string, labeled bool) (ticks plot.ConstantTicks) {
	const count = 5
	lastDate := ""
	for i := range min(count, len(times)) {
		step := (2*i + 1) * len(times) / (2 * min(count, len(times)))
		label := display.Clean(times[step])
		if date, clock, both := strings.Cut(label, "T"); both {
			if label = clock + "\n" + date; date == lastDate {
				label = clock
			}
			lastDate = date
		}
		if !labeled {
			label = ""
		}
		ticks = append(ticks, plot.Tick{Value: float64(step + 1), Label: label})
	}
	return ticks
}

const stripHeight, trackHeight = 17, 62

func (t Timeline) addStrips(f *Figure) (items []string) {
	if len(t.Strips) == 0 {
		return nil
	}
	on := f.addPanel()
	on.weight = vg.Length(len(t.Strips)) * stripHeight / trackHeight
	y := Axis{Names: namesOf(t.Strips, func(s Strip) string { return s.Name })}.span()
	slices.Reverse(y.Names)
	y.applyTo(&on.plot.Y, 0)
	bare(&on.plot.Y)
	for i, s := range t.Strips {
		position := float64(len(t.Strips) - 1 - i)
		on.plot.Add(layer(func(p pen) {
			low, high := p.y(position-0.36), p.y(position+0.36)
			p.box(rgb(0xf1f2f4), p.Min.X, low, p.Max.X, high)
			s.fill(p, cmp.Or(s.Style, Nth(i)).Color, low, high)
		}))
		stretches, count := s.stretches(), 0
		for _, r := range stretches {
			count += r[1] - r[0]
		}
		items = append(items, named(s.Name, display.Plural(count, "step")+" in "+display.Plural(len(stretches), "run")))
	}
	return items
}

func (s Strip) stretches() [][2]int { return runs(len(s.On), func(i int) bool { return s.On[i] }) }

func (s Strip) fill(p pen, fill color.Color, low, high vg.Length) {
	for _, r := range s.stretches() {
		from := p.x(float64(r[0]) + 0.5)
		p.box(fill, from, low, max(p.x(float64(r[1])+0.5), from+0.5), high) // one step in thousands must still show
	}
}

func (t Timeline) addTrack(f *Figure, track Track) (description string) {
	on := f.addPanel()
	on.plot.Title.Text = display.Clean(track.Name)
	for _, s := range t.Strips {
		if s.Behind {
			on.plot.Add(layer(func(p pen) { s.fill(p, rgb(0xe6edf4), p.Min.Y, p.Max.Y) }))
		}
	}
	y := Unit(cmp.Or(track.Label, "probability")).span()
	if track.Sensor {
		y, track.Style.Color = Axis{Label: track.Label}.span(), quietColor
	}
	y.add(track.Values...)
	if track.Threshold != 0 {
		f.addMarks(on, []Mark{{Value: track.Threshold, Horizontal: true}}, nil, y)
	}
	series := Series{X: make([]float64, len(track.Values)), Y: track.Values, Style: track.Style, NoMarkers: true}
	series.Style.Dashed = false // the threshold is
	for i := range series.X {
		series.X[i] = float64(i + 1)
	}
	on.plot.Add(series.curve(t.cutAtBreaks(runs(len(series.Y), func(i int) bool { return finite(series.Y[i]) }))))
	y.applyTo(&on.plot.Y, usualMargin)
	on.plot.Y.Label.TextStyle.Font.Size = tickSize
	if y.low == 0 && y.high == 1 {
		on.plot.Y.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: 0.5, Label: "0.5"}, {Value: 1, Label: "1"}}
	}
	drawn := drawable(track.Values, Axis{})
	if len(drawn) == 0 {
		return named(track.Name, "nothing to draw")
	}
	return named(track.Name, fmt.Sprintf("%s from %s to %s", y.Label, display.Number(slices.Min(drawn)), display.Number(slices.Max(drawn))))
}

// cutAtBreaks keeps a line from joining one sequence to the next.
func (t Timeline) cutAtBreaks(stretches [][2]int) (cut [][2]int) {
	breaks := slices.Sorted(slices.Values(t.Breaks))
	for _, r := range stretches {
		for _, at := range breaks {
			if r[0] < at && at < r[1] {
				cut, r[0] = append(cut, [2]int{r[0], at}), at
			}
		}
		cut = append(cut, r)
	}
	return cut
}

func (t Timeline) drawBreaks(p pen) {
	for _, at := range t.Breaks {
		x := p.x(float64(at) + 0.5)
		p.stroke(draw.LineStyle{Color: quietColor, Width: 0.6}, vg.Point{X: x, Y: p.Min.Y}, vg.Point{X: x, Y: p.Max.Y})
	}
}
