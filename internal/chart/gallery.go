package chart

import (
	"image"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/pukit-go/pukit/internal/display"
)

// A Gallery is pictures in reading order. It has as many columns as suit the figure's shape.
type Gallery struct {
	Title string
	Tiles []Tile
}

// A Tile is a picture above two lines of text.
type Tile struct {
	Picture       image.Image // nil leaves a grey square
	Name, Caption string
}

const captionHeight = 2*noteSize + 9

// Figure draws the gallery.
func (g Gallery) Figure() *Figure {
	if len(g.Tiles) == 0 {
		return failf("a gallery needs at least one picture")
	}
	f := newDrawing(g.Title, g.draw)
	columns := min(len(g.Tiles), max(6, int(math.Sqrt(float64(len(g.Tiles))))))
	const tileWidth = 1.1 * vg.Inch
	f.Width = max(vg.Length(columns), 3) * tileWidth
	f.Height = vg.Length(rowsFor(len(g.Tiles), columns))*(tileWidth+captionHeight-8) + 0.5*vg.Inch
	var items []string
	for _, tile := range g.Tiles {
		items = append(items, named(tile.Name, tile.Caption))
	}
	f.summarize("Gallery of "+display.Plural(len(g.Tiles), "picture")+".", items)
	return f
}

func (g Gallery) draw(p pen) {
	const gap = 4
	area, columns, side := p.Max.Sub(p.Min), 1, vg.Length(1)
	for n := 1; n <= len(g.Tiles); n++ {
		if fits := min(area.X/vg.Length(n)-gap, area.Y/vg.Length(rowsFor(len(g.Tiles), n))-captionHeight); fits > side {
			columns, side = n, fits
		}
	}
	width := area.X / vg.Length(columns)
	for i, tile := range g.Tiles {
		centre := vg.Point{X: p.Min.X + (vg.Length(i%columns)+0.5)*width, Y: p.Max.Y - vg.Length(i/columns)*(side+captionHeight) - side/2}
		if tile.Picture == nil {
			p.box(gridColor, centre.X-side/2, centre.Y-side/2, centre.X+side/2, centre.Y+side/2)
		} else {
			size := tile.Picture.Bounds().Size()
			half := vg.Point{X: vg.Length(size.X), Y: vg.Length(size.Y)}.Scale(side / 2 / vg.Length(max(size.X, size.Y)))
			p.DrawImage(vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}, tile.Picture)
		}
		line := func(style text.Style, below vg.Length, words string) {
			write(p.Canvas, style, text.XCenter, centre.X, centre.Y-side/2-below, elide(style, display.Clean(words), width-gap))
		}
		line(textStyle(noteSize, inkColor), noteSize-1, tile.Caption)
		line(textStyle(noteSize-1, quietColor), 2*noteSize, tile.Name)
	}
}
