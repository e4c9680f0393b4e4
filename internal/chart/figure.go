// Package chart draws figures from plain slices on gonum/plot, in one theme.
//
// Each kind of chart is a struct with a Figure method: [Lines], [Dots],
// [Heatmap], [Histogram], [Scatter] and [Timeline]. [Facets] and [Grid] join
// figures, and [LossCurve] gathers one while a model trains. No input makes them
// panic: values that cannot be drawn are counted in a note under the figure,
// and a figure that cannot be made carries its error.
package chart

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pukit-go/pukit/internal/display"
)

// A Figure is a set of panels, or a grid of other figures. Drawing does not change it.
type Figure struct {
	Title         string
	Width, Height vg.Length
	Notes         []string // small print under the figure
	Summary       string   // what it shows, in words, for those who cannot see it
	Err           error
	FontSize      vg.Length // of the axes' labels, which all else follows; 0 means labelSize
	Legend        Place

	legend  []key
	panels  []*panel
	parts   []*Figure
	columns int // of panels or parts
	marks   int
}

// A panel is one pair of axes.
type panel struct {
	plot   *plot.Plot
	weight vg.Length // its share of the height
	bar    *colorBar
	aside  vg.Length // room on the right for its own text
}

const (
	usualWidth, usualHeight = 6.6 * vg.Inch, 3.7 * vg.Inch
	titleSize, labelSize    = 11.5, 10
	tickSize, noteSize      = 9, 8
)

// Failed returns a figure that carries an error.
func Failed(err error) *Figure { return &Figure{Err: err} }

func failf(format string, args ...any) *Figure { return Failed(fmt.Errorf(format, args...)) }

func newFigure(title string) *Figure {
	return &Figure{Title: title, Width: usualWidth, Height: usualHeight, columns: 1}
}

// newDrawing returns a figure without axes, which one layer fills.
func newDrawing(title string, drawing layer) *Figure {
	f := newFigure(title)
	p := f.addPanel().plot
	p.HideAxes()
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	p.Add(drawing)
	return f
}

// addPanel adds empty axes in the theme.
func (f *Figure) addPanel() *panel {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.TextStyle = boldStyle(labelSize - 0.5)
	p.TextHandler = p.Title.TextStyle.Handler
	p.Legend.TextStyle = textStyle(tickSize, inkColor)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		label, tick := textStyle(labelSize, inkColor), textStyle(tickSize, quietColor)
		label.XAlign, label.YAlign = axis.Label.TextStyle.XAlign, axis.Label.TextStyle.YAlign
		tick.XAlign, tick.YAlign = axis.Tick.Label.XAlign, axis.Tick.Label.YAlign
		axis.Label.TextStyle, axis.Tick.Label = label, tick
		axis.LineStyle = draw.LineStyle{Color: axisColor, Width: 0.7}
		axis.Tick.LineStyle = axis.LineStyle
		axis.Tick.Length, axis.Label.Padding, axis.Padding = 3, 4, 0
	}
	f.panels = append(f.panels, &panel{plot: p, weight: 1})
	return f.panels[len(f.panels)-1]
}

// bare takes the line and tick marks off an axis of names.
func bare(axis *plot.Axis) {
	axis.Width, axis.Tick.Width, axis.Padding, axis.Tick.Label.Color = 0, 0, 3, inkColor
}

// rules draws a faint line at each tick of the chosen axes.
func rules(vertical, horizontal bool) layer {
	return func(p pen) {
		line := draw.LineStyle{Color: gridColor, Width: 0.7}
		if x := p.plot.X; vertical {
			for _, tick := range x.Tick.Marker.Ticks(x.Min, x.Max) {
				p.stroke(line, vg.Point{X: p.x(tick.Value), Y: p.Min.Y}, vg.Point{X: p.x(tick.Value), Y: p.Max.Y})
			}
		}
		if y := p.plot.Y; horizontal {
			for _, tick := range y.Tick.Marker.Ticks(y.Min, y.Max) {
				if at := p.y(tick.Value); at > p.Min.Y+1 { // not over the axis line
					p.stroke(line, vg.Point{X: p.Min.X, Y: at}, vg.Point{X: p.Max.X, Y: at})
				}
			}
		}
	}
}

// Note adds small print under the figure.
func (f *Figure) Note(format string, args ...any) *Figure {
	if note := fmt.Sprintf(format, args...); !slices.Contains(f.Notes, note) {
		f.Notes = append(slices.Clip(f.Notes), note)
	}
	return f
}

// noteLeftOut owns up to values that could not be drawn.
func (f *Figure) noteLeftOut(count int, noun string, logAxis bool) {
	switch {
	case count > 0 && logAxis:
		f.Note("Not drawn: %s (NaN, infinite, or not positive on a log axis).", display.Plural(count, noun))
	case count > 0:
		f.Note("Not drawn: %s (NaN or infinite).", display.Plural(count, noun))
	}
}

// Plots returns the gonum plots of the panels in reading order. Changes to them show in the figure.
func (f *Figure) Plots() (plots []*plot.Plot) {
	for _, p := range f.panels {
		plots = append(plots, p.plot)
	}
	for _, part := range f.parts {
		plots = append(plots, part.Plots()...)
	}
	return plots
}

// Text returns the text alternative: the title, the summary and the notes.
func (f *Figure) Text() string {
	if f.Err != nil {
		return f.Err.Error()
	}
	lines := []string{strings.TrimSuffix("Figure: "+f.Title, ": ")}
	if f.Summary != "" {
		lines = append(lines, f.Summary)
	}
	for _, part := range f.parts {
		lines = append(lines, part.Text())
	}
	return display.Plain(strings.Join(append(lines, f.Notes...), "\n")).Text
}

// summarize sets the summary to a heading and a line for each of the first items.
func (f *Figure) summarize(heading string, items []string) {
	const most = 20
	if len(items) > most {
		items = append(items[:most:most], "and "+display.Count(len(items)-most)+" more")
	}
	f.Summary = display.Clean(heading)
	for _, item := range items {
		f.Summary += "\n  " + display.Clean(item)
	}
}

// named puts a name, if there is one, before its description.
func named(name, description string) string {
	if name == "" {
		return description
	}
	return name + ": " + description
}

func firstError(figures []*Figure) error {
	if len(figures) == 0 {
		return errors.New("a grid needs at least one figure")
	}
	for _, f := range figures {
		if f.Err != nil {
			return f.Err
		}
	}
	return nil
}
