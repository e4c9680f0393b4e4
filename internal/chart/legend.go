package chart

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pukit-go/pukit/internal/display"
)

// A key is one entry of a legend.
type key struct {
	name               string
	style              Style
	line, point, patch bool
	mark               int // 1 + the index of a Mark, or 0
}

func (f *Figure) addKeys(keys ...key) {
	for _, k := range keys {
		if k.name != "" && !slices.ContainsFunc(f.legend, func(other key) bool { return other.name == k.name }) {
			f.legend = append(f.legend, k)
		}
	}
}

const keyHeight, keyGap, mostKeys = 14, 14, 24

func (k key) sampleWidth() vg.Length {
	if k.line || k.mark > 0 {
		return 20
	}
	return 9
}

func (k key) drawSample(c draw.Canvas, x, y vg.Length) {
	end := x + k.sampleWidth()
	if k.patch {
		fillBox(c, k.style.Color, x, y-4, end, y+4)
	}
	if k.line {
		c.StrokeLine2(k.style.line(lineWidth), x, y, end, y)
	}
	if k.mark > 0 {
		c.StrokeLine2(markLine(k.mark-1), x, y, end, y)
	}
	if k.point {
		marker(c, k.style, vg.Point{X: (x + end) / 2, Y: y}, 3)
	}
}

// A Place is where a legend stands.
type Place int

// The places. Above and below the axes it covers no data.
const (
	Above Place = iota
	Below
	Nowhere
	TopLeft
	TopRight
	BottomLeft
	BottomRight
)

// PlaceLegend moves the legends of a figure and of its parts.
func (f *Figure) PlaceLegend(place Place) {
	if f.Legend = place; place >= TopLeft && len(f.parts) > 0 && f.legend != nil { // a grid has no axes of its own
		f.parts[0].legend, f.legend = f.legend, nil
	}
	for _, part := range f.parts {
		part.PlaceLegend(place)
	}
}

// drawInCorner sets the keys in one column, on a pale ground.
func drawInCorner(c draw.Canvas, keys []key, place Place, data vg.Rectangle) {
	const inset = 5
	l := legend{layOutLegend(keys, data.Size().X).keys, []vg.Length{0}}
	var width vg.Length
	for _, k := range l.keys {
		width = max(width, k.sampleWidth()+4+textStyle(tickSize, inkColor).Width(k.name))
	}
	left, top := data.Min.X+inset, data.Max.Y-inset
	if place == TopRight || place == BottomRight {
		left = data.Max.X - inset - width
	}
	if place >= BottomLeft {
		top = data.Min.Y + inset + l.height()
	}
	fillBox(c, color.NRGBA{255, 255, 255, 215}, left-2, top-l.height(), left+width+2, top)
	l.draw(c, left, top)
}

// A legend is keys laid out in rows.
type legend struct {
	keys    []key
	offsets []vg.Length // of each column
}

func layOutLegend(keys []key, width vg.Length) legend {
	style := textStyle(tickSize, inkColor)
	keys = slices.Clone(keys)
	if len(keys) > mostKeys {
		keys = append(keys[:mostKeys-1], key{name: "and " + display.Count(len(keys)-mostKeys+1) + " more"})
	}
	widths := make([]vg.Length, len(keys))
	for i, k := range keys {
		keys[i].name = elide(style, k.name, min(width-25, 200))
		widths[i] = k.sampleWidth() + 4 + style.Width(keys[i].name) + keyGap
	}
	for rows := 1; ; rows++ {
		columns := max(1, rowsFor(len(keys), rows))
		widest := make([]vg.Length, columns)
		for i, w := range widths {
			widest[i%columns] = max(widest[i%columns], w)
		}
		offsets := make([]vg.Length, columns+1)
		for i, w := range widest {
			offsets[i+1] = offsets[i] + w
		}
		if offsets[columns]-keyGap <= width || columns == 1 {
			return legend{keys, offsets[:columns]}
		}
	}
}

func (l legend) height() vg.Length {
	return vg.Length(rowsFor(len(l.keys), len(l.offsets))) * keyHeight
}

func (l legend) draw(c draw.Canvas, left, top vg.Length) {
	for i, k := range l.keys {
		x, y := left+l.offsets[i%len(l.offsets)], top-(vg.Length(i/len(l.offsets))+0.5)*keyHeight
		k.drawSample(c, x, y)
		write(c, textStyle(tickSize, inkColor), text.XLeft, x+k.sampleWidth()+4, y, k.name)
	}
}

// A colorBar explains a ramp, to the right of its panel.
type colorBar struct {
	label     string
	ramp      ramp
	low, high float64
}

const barGap, barWidth = 10, 9

func (b *colorBar) colorOf(value float64) Style {
	return Style{Color: b.ramp.at((value - b.low) / (b.high - b.low))}
}

func (b *colorBar) ticks() []plot.Tick { return numberTicks{count: 5}.Ticks(b.low, b.high) }

func (b *colorBar) width() (width vg.Length) {
	if b == nil {
		return 0
	}
	for _, tick := range b.ticks() {
		width = max(width, textStyle(tickSize, quietColor).Width(tick.Label))
	}
	return barGap + barWidth + 5 + width + 18
}

func (b *colorBar) draw(c draw.Canvas, data vg.Rectangle) {
	const shades = 256
	left, height := data.Max.X+barGap, data.Size().Y
	gradient := image.NewNRGBA(image.Rect(0, 0, 16, shades))
	for i := range 16 * shades {
		gradient.Set(i%16, i/16, b.ramp.at(1-float64(i/16)/(shades-1)))
	}
	c.DrawImage(vg.Rectangle{Min: vg.Point{X: left, Y: data.Min.Y}, Max: vg.Point{X: left + barWidth, Y: data.Max.Y}}, gradient)
	for _, tick := range b.ticks() {
		y := data.Min.Y + height*vg.Length((tick.Value-b.low)/(b.high-b.low))
		c.StrokeLine2(draw.LineStyle{Color: axisColor, Width: 0.7}, left+barWidth, y, left+barWidth+2.5, y)
		write(c, textStyle(tickSize, quietColor), text.XLeft, left+barWidth+5, y, tick.Label)
	}
	style := textStyle(labelSize, inkColor)
	style.Rotation, style.XAlign = math.Pi/2, text.XCenter
	c.FillText(style, vg.Point{X: data.Max.X + b.width() - 3, Y: data.Min.Y + height/2}, elide(style, b.label, height+16))
}
