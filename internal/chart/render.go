package chart

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/pukit-go/pukit/internal/display"
)

const (
	cssDPI = 96
	// ScreenDPI is twice the browser's, to stay sharp on dense screens.
	ScreenDPI = 2 * cssDPI
	// PrintDPI is what journals ask of a raster image.
	PrintDPI = 300
	// LargestSide bounds a figure's width and height, and with them the memory of its image.
	LargestSide = 40 * vg.Inch
)

// render draws the figure on a new canvas and encodes it. A user may have added
// any plotter, and gonum reports trouble by panicking, so panics become errors.
func render[C vg.CanvasSizer](f *Figure, newCanvas func(w, h vg.Length) C, encode func(C, io.Writer) error) (_ []byte, err error) {
	if f.Err != nil {
		return nil, f.Err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot draw the figure: %v", cause)
		}
	}()
	canvas := newCanvas(min(f.Width, LargestSide), min(f.Height, LargestSide))
	area := draw.New(canvas)
	if zoom := f.FontSize / labelSize; zoom > 0 {
		canvas.Scale(float64(zoom), float64(zoom))
		area.Max = area.Max.Scale(1 / zoom)
	}
	if err := f.draw(area); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := encode(canvas, &out); err != nil {
		return nil, fmt.Errorf("cannot encode the figure: %w", err)
	}
	return out.Bytes(), nil
}

func writeTo[C io.WriterTo](canvas C, w io.Writer) error {
	_, err := canvas.WriteTo(w)
	return err
}

// PNG returns the figure as a PNG of the given dots per inch.
func (f *Figure) PNG(dpi int) ([]byte, error) {
	return render(f,
		func(w, h vg.Length) *vgimg.Canvas { return vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dpi)) },
		func(c *vgimg.Canvas, w io.Writer) error { return png.Encode(w, c.Image()) })
}

// PDF returns the figure as a PDF of one page, with its fonts embedded.
func (f *Figure) PDF() ([]byte, error) {
	return render(f, func(w, h vg.Length) pdfCanvas { return pdfCanvas{vgpdf.New(w, h)} }, writeTo)
}

// pdfCanvas fixes vgpdf, which darkens translucent colours and draws images upside down.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor implements vg.Canvas.
func (c pdfCanvas) SetColor(ink color.Color) {
	if ink != nil {
		ink = color.RGBA(color.NRGBAModel.Convert(ink).(color.NRGBA)) // channels not multiplied by opacity
	}
	c.Canvas.SetColor(ink)
}

// DrawImage implements vg.Canvas.
func (c pdfCanvas) DrawImage(area vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.SetColor(color.Black) // else the last colour's opacity fades the image
	c.Translate(vg.Point{Y: area.Min.Y + area.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(area, picture)
}

// SVG returns the figure as an SVG that holds its text alternative.
func (f *Figure) SVG() ([]byte, error) {
	return render(f, func(w, h vg.Length) *svgCanvas { return &svgCanvas{Canvas: vgsvg.New(w, h), description: f.Text()} }, writeTo)
}

// svgCanvas pins the width of each line of text, so that a viewer's own font cannot spoil the layout.
type svgCanvas struct {
	*vgsvg.Canvas
	description string
	widths      []vg.Length
}

// FillString implements vg.Canvas.
func (c *svgCanvas) FillString(face font.Face, at vg.Point, line string) {
	c.widths = append(c.widths, typeset(face.Font, line, false).width)
	c.Canvas.FillString(face, at, line)
}

// WriteTo implements io.WriterTo.
func (c *svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var raw strings.Builder
	if _, err := c.Canvas.WriteTo(&raw); err != nil {
		return 0, err
	}
	pieces := strings.Split(raw.String(), "<text ")
	for i, width := range c.widths {
		pieces[i+1] = fmt.Sprintf(`textLength="%.2f" lengthAdjust="spacingAndGlyphs" `, width) + pieces[i+1]
	}
	svg := strings.NewReplacer(
		`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`"data:image/jpg;`, `"data:image/png;`, // vgsvg mislabels them
	).Replace(strings.Join(pieces, "<text "))
	n, err := io.WriteString(w, strings.Replace(svg, "<g ", "<desc>"+html.EscapeString(c.description)+"</desc>\n"+`<g stroke-linejoin="round" `, 1))
	return int64(n), err
}

// View returns the figure as a sharp PNG with its text alternative.
func (f *Figure) View() display.View {
	file, err := f.PNG(ScreenDPI)
	if err != nil {
		return display.Failed(err)
	}
	return display.View{Text: f.Text(), PNG: file, Width: int(math.Round(min(f.Width, LargestSide).Dots(cssDPI)))}
}
