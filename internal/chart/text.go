package chart

import (
	"image/color"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pukit-go/pukit/internal/display"
)

// typesetter is a text handler that loses no character. Gonum's own drops what
// its font lacks from a PNG, and garbles all but ASCII in a PDF.
type typesetter struct{ text.Plain }

func textStyle(size vg.Length, ink color.Color) text.Style {
	return text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: typesetter{text.Plain{Fonts: font.DefaultCache}},
	}
}

func boldStyle(size vg.Length) text.Style {
	style := textStyle(size, inkColor)
	style.Font.Weight = xfont.WeightBold
	return style
}

// Box implements text.Handler.
func (t typesetter) Box(line string, fnt font.Font) (width, height, depth vg.Length) {
	face := t.Fonts.Lookup(fnt, fnt.Size)
	extents := face.Extents()
	return typeset(fnt, line, false).width, extents.Ascent, extents.Descent
}

// Draw implements text.Handler.
func (t typesetter) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	face := t.Fonts.Lookup(style.Font, style.Font.Size)
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	c.Translate(at)
	if style.Rotation != 0 {
		c.Rotate(style.Rotation)
	}
	lines := t.Lines(txt)
	for i, line := range lines {
		set := typeset(style.Font, line, true)
		origin := vg.Point{
			X: vg.Length(style.XAlign) * set.width,
			Y: vg.Length(style.YAlign)*style.Height(txt) + vg.Length(len(lines)-1-i)*face.Extents().Height,
		}
		if !set.plain || !writeAsText(c, face, origin, display.Clean(line)) {
			c.Push()
			c.Translate(origin)
			c.Fill(set.outline)
			c.Pop()
		}
	}
}

// writeAsText keeps a line selectable and editable where the format can.
func writeAsText(c vg.Canvas, face font.Face, origin vg.Point, line string) bool {
	switch canvas := c.(type) {
	case draw.Canvas:
		return writeAsText(canvas.Canvas, face, origin, line)
	case *draw.Canvas:
		return writeAsText(canvas.Canvas, face, origin, line)
	case *svgCanvas:
		c.FillString(face, origin, line)
		return true
	case pdfCanvas: // it can set only ASCII, in one face
		if face.Font != textStyle(face.Font.Size, nil).Font || strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
			return false
		}
		c.FillString(face, origin, line)
		return true
	}
	return false
}

// write draws one line with its capitals centred on y.
func write(c draw.Canvas, style text.Style, align text.XAlignment, x, y vg.Length, line string) {
	style.XAlign, style.YAlign = align, text.YBottom
	c.FillText(style, vg.Point{X: x, Y: y - 0.35*style.Font.Size}, line)
}

// elide shortens a line to fit by cutting its middle, since long names tend to differ at their ends.
func elide(style text.Style, line string, width vg.Length) string {
	line = display.Clean(line)
	runes := []rune(line)
	for kept := min(len(runes)-1, 200); kept > 1 && style.Width(line) > width; kept -= 1 + kept/20 {
		line = string(runes[:(kept+1)/2]) + "…" + string(runes[len(runes)-kept/2:])
	}
	return line
}

// wrap breaks text into at most limit lines that fit.
func wrap(style text.Style, txt string, width vg.Length, limit int) (lines []string) {
	for word := range strings.FieldsSeq(txt) {
		if last := len(lines) - 1; last >= 0 && (len(lines) == limit || style.Width(lines[last]+" "+word) <= width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = elide(style, line, width)
	}
	return lines
}
