package chart

import (
	"errors"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var errTooSmall = errors.New("the figure is too small for its text; make it larger")

const (
	edge                   = 7 // around a figure
	titleHeight            = 16
	noteHeight             = 10.5
	panelTitleHeight       = 16
	panelGapX, panelGapY   = 12, 6
	smallestPanel          = 6
	partGapX, partGapY     = 20, 12
	gapBelowHead, gapNotes = 5, 5
)

// A frame is the text above and below a figure's panels.
type frame struct {
	titleStyle    text.Style
	title, notes  []string
	legend, below legend
}

func (f *Figure) frame(width vg.Length, inGrid bool) frame {
	none := layOutLegend(nil, width)
	fr := frame{titleStyle: boldStyle(titleSize), legend: none, below: none}
	switch f.Legend {
	case Above:
		fr.legend = layOutLegend(f.legend, width)
	case Below:
		fr.below = layOutLegend(f.legend, width)
	}
	if inGrid {
		fr.titleStyle = boldStyle(labelSize)
	}
	fr.title = wrap(fr.titleStyle, f.Title, width, 2)
	fr.notes = wrap(textStyle(noteSize, quietColor), strings.Join(f.Notes, " "), width, 5)
	return fr
}

func (fr frame) head() vg.Length {
	return vg.Length(len(fr.title))*titleHeight + fr.legend.height() + gapBelowHead
}

func (fr frame) foot() vg.Length {
	if len(fr.notes) == 0 {
		return fr.below.height()
	}
	return fr.below.height() + vg.Length(len(fr.notes))*noteHeight + gapNotes
}

// draw gives the head and foot the stated room, so that neighbours in a grid line up, and returns what is left.
func (fr frame) draw(c draw.Canvas, head, foot vg.Length) draw.Canvas {
	for i, line := range fr.title {
		write(c, fr.titleStyle, text.XLeft, c.Min.X, c.Max.Y-(vg.Length(i)+0.4)*titleHeight, line)
	}
	fr.legend.draw(c, c.Min.X, c.Max.Y-head+gapBelowHead+fr.legend.height())
	fr.below.draw(c, c.Min.X, c.Min.Y+foot-2)
	for i, line := range fr.notes {
		write(c, textStyle(noteSize, quietColor), text.XLeft, c.Min.X, c.Min.Y+foot-fr.below.height()-gapNotes-(vg.Length(i)+0.5)*noteHeight, line)
	}
	return within(c, c.Min.X, c.Min.Y+foot, c.Max.X, c.Max.Y-head)
}

func within(c draw.Canvas, x0, y0, x1, y1 vg.Length) draw.Canvas {
	c.Rectangle = vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}
	return c
}

func (f *Figure) draw(c draw.Canvas) error {
	fillBox(c, white, c.Min.X, c.Min.Y, c.Max.X, c.Max.Y)
	c = within(c, c.Min.X+edge, c.Min.Y+edge, c.Max.X-edge, c.Max.Y-edge)
	fr := f.frame(c.Size().X, false)
	return f.drawBody(fr.draw(c, fr.head(), fr.foot()), 0)
}

// drawBody leaves at least the margin to the left of the figure's own panels.
func (f *Figure) drawBody(c draw.Canvas, margin vg.Length) error {
	if len(f.parts) == 0 {
		return f.drawPanels(c, margin)
	}
	var bodies []draw.Canvas
	heights := f.rowHeights()
	stretch := (c.Size().Y - vg.Length(len(heights)-1)*partGapY) / sum(heights)
	width := (c.Size().X+partGapX)/vg.Length(f.columns) - partGapX
	top := c.Max.Y
	for row, height := range heights {
		parts := f.parts[row*f.columns : min((row+1)*f.columns, len(f.parts))]
		var head, foot vg.Length
		frames := make([]frame, len(parts))
		for i, part := range parts {
			frames[i] = part.frame(width, true)
			head, foot = max(head, frames[i].head()), max(foot, frames[i].foot())
		}
		for i, fr := range frames {
			left := c.Min.X + vg.Length(i)*(width+partGapX)
			bodies = append(bodies, fr.draw(within(c, left, top-height*stretch, left+width, top), head, foot))
		}
		top -= height*stretch + partGapY
	}
	margins := f.margins(bodies)
	for i, part := range f.parts {
		if err := part.drawBody(bodies[i], margins[i%f.columns]); err != nil {
			return err
		}
	}
	return nil
}

// margins returns the room that the vertical axes of each column of a grid need, so that they stand above each other.
func (f *Figure) margins(bodies []draw.Canvas) []vg.Length {
	margins := make([]vg.Length, f.columns)
	for i, part := range f.parts {
		if len(part.panels) > 0 && len(f.parts) > f.columns {
			panels, _ := part.place(bodies[i], 0)
			margins[i%f.columns] = max(margins[i%f.columns], panels[0].data.Min.X-bodies[i].Min.X)
		}
	}
	return margins
}

func sum(lengths []vg.Length) (total vg.Length) {
	for _, length := range lengths {
		total += length
	}
	return total
}

// A placed panel has a copy of its plot, suited to its size, and knows the room that its axes take.
type placed struct {
	*panel
	fitted                   plot.Plot
	data                     vg.Rectangle
	left, right, bottom, top vg.Length
}

// measure suits the plot to its data area, within a figure body of the given size.
func (p *placed) measure(c draw.Canvas) {
	p.fitted = *p.plot
	p.fitted.Title.Text = ""
	fitAxis(&p.fitted.X, p.data.Size().X, min(90, 0.35*c.Size().Y), true)
	fitAxis(&p.fitted.Y, p.data.Size().Y, min(190, 0.36*c.Size().X), false)
	outer := p.outer(c)
	inner := p.fitted.DataCanvas(outer)
	p.left, p.right = inner.Min.X-outer.Min.X, outer.Max.X-inner.Max.X
	p.bottom, p.top = inner.Min.Y-outer.Min.Y, outer.Max.Y-inner.Max.Y
}

func (p *placed) outer(c draw.Canvas) draw.Canvas {
	return within(c, p.data.Min.X-p.left, p.data.Min.Y-p.bottom, p.data.Max.X+p.right, p.data.Max.Y+p.top)
}

// place lines up the data areas of the panels, which gonum places by the size of their labels.
func (f *Figure) place(c draw.Canvas, margin vg.Length) (panels []placed, fits bool) {
	panels = make([]placed, len(f.panels))
	for i, p := range f.panels {
		panels[i] = placed{panel: p, data: c.Rectangle}
	}
	// Ticks depend on the room, and the room on the ticks. Three rounds settle it.
	for range 3 {
		for i := range panels {
			panels[i].measure(c)
		}
		fits = arrange(panels, f.columns, c.Rectangle, margin)
	}
	return panels, fits
}

func (f *Figure) drawPanels(c draw.Canvas, margin vg.Length) error {
	panels, fits := f.place(c, margin)
	if !fits {
		return errTooSmall
	}
	for i := range panels {
		p := &panels[i]
		p.fitted.Draw(p.outer(c))
		style := p.plot.Title.TextStyle
		write(c, style, text.XLeft, p.data.Min.X, p.data.Max.Y+panelTitleHeight/2, elide(style, p.plot.Title.Text, p.data.Size().X+p.aside))
		if p.bar != nil {
			p.bar.draw(c, p.data)
		}
	}
	if f.Legend >= TopLeft && len(panels) > 0 {
		drawInCorner(c, f.legend, f.Legend, panels[0].data)
	}
	return nil
}

// arrange gives the panels data areas of one width, and reports whether they fit.
func arrange(panels []placed, columns int, body vg.Rectangle, margin vg.Length) bool {
	rows := rowsFor(len(panels), columns)
	left, right := make([]vg.Length, columns), make([]vg.Length, columns)
	top, bottom, weight := make([]vg.Length, rows), make([]vg.Length, rows), make([]vg.Length, rows)
	left[0] = margin
	for i := range panels {
		p, row, column := &panels[i], i/columns, i%columns
		left[column], right[column] = max(left[column], p.left), max(right[column], p.right, p.aside, p.bar.width())
		top[row], bottom[row], weight[row] = max(top[row], p.top), max(bottom[row], p.bottom), max(weight[row], p.weight)
		if p.plot.Title.Text != "" {
			top[row] = max(top[row], panelTitleHeight)
		}
	}
	width := (body.Size().X - sum(left) - sum(right) - vg.Length(columns-1)*panelGapX) / vg.Length(columns)
	unit := (body.Size().Y - sum(top) - sum(bottom) - vg.Length(rows-1)*panelGapY) / sum(weight)
	fits := width >= smallestPanel && unit >= smallestPanel
	width, unit = max(width, smallestPanel), max(unit, smallestPanel)
	for i := range panels {
		row, column := i/columns, i%columns
		x := body.Min.X + sum(left[:column+1]) + sum(right[:column]) + vg.Length(column)*(width+panelGapX)
		y := body.Max.Y - sum(top[:row+1]) - sum(bottom[:row]) - unit*sum(weight[:row]) - vg.Length(row)*panelGapY
		panels[i].data = vg.Rectangle{Min: vg.Point{X: x, Y: y - unit*weight[row]}, Max: vg.Point{X: x + width, Y: y}}
	}
	return fits
}
