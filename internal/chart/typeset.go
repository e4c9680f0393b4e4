package chart

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/pukit-go/pukit/internal/display"
)

// Text is shaped at this size and then scaled.
const em = 1000

// builtIn holds the regular and the bold face.
var builtIn = sync.OnceValue(func() (faces [2]*font.Face) {
	for i, file := range [][]byte{liberationsansregular.TTF, liberationsansbold.TTF} {
		faces[i], _ = font.ParseTTF(bytes.NewReader(file)) // they are part of the program
	}
	return faces
})

// systemFonts is read only when the built-in font lacks a character.
var systemFonts = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = fonts.UseSystemFonts("") // without any, such characters become escapes
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	return fonts
})

// The library's faces and shaper serve one caller at a time.
var shaper struct {
	sync.Mutex
	shaping.HarfbuzzShaper
}

type withFallback struct{ main *font.Face }

// ResolveFace implements shaping.Fontmap.
func (f withFallback) ResolveFace(r rune) *font.Face {
	if _, has := f.main.NominalGlyph(r); !has {
		if face := systemFonts().ResolveFace(r); face != nil {
			return face
		}
	}
	return f.main
}

// draws is false for a character that no font has, or has only as a picture.
func (f withFallback) draws(r rune) bool {
	face := f.ResolveFace(r)
	id, has := face.NominalGlyph(r)
	if !has || face == f.main {
		return has || unicode.In(r, unicode.Space, unicode.Cf)
	}
	outline, _ := face.GlyphDataOutline(id)
	return len(outline.Segments) > 0 || unicode.In(r, unicode.Space, unicode.Cf)
}

// A setLine is a line of text that starts at the origin.
type setLine struct {
	width   vg.Length
	outline vg.Path
	plain   bool // it runs left to right in the built-in font, so a vector format can keep it as text
}

// typeset shapes a line in any script. A character that cannot be drawn becomes an escape such as \u6b69.
func typeset(style plotfont.Font, line string, outlined bool) setLine {
	shaper.Lock()
	defer shaper.Unlock()
	faces, set := withFallback{builtIn()[min(max(style.Weight, 0), 1)]}, setLine{plain: true}
	var text []rune
	for _, r := range display.Clean(line) {
		if faces.draws(r) {
			text = append(text, r)
		} else {
			text, set.plain = append(text, []rune(strings.Trim(fmt.Sprintf("%+q", r), "'"))...), false
		}
	}
	if len(text) == 0 {
		return set
	}
	var runs []shaping.Output
	for _, run := range new(shaping.Segmenter).Split(shaping.Input{Text: text, RunEnd: len(text), Size: fixed.I(em)}, faces) {
		runs = append(runs, shaper.Shape(run))
	}
	if len(runs) > 1 {
		lines, _ := new(shaping.LineWrapper).WrapParagraphF(shaping.WrapConfig{}, math.MaxInt32, text, shaping.NewSliceIterator(runs))
		runs = slices.SortedFunc(slices.Values(lines[0]), func(a, b shaping.Output) int { return int(a.VisualIndex - b.VisualIndex) })
	}
	length := func(units fixed.Int26_6) vg.Length { return vg.Length(units) / 64 * style.Size / em }
	for _, run := range runs {
		set.plain = set.plain && run.Face == faces.main && run.Direction.Progression() == di.FromTopLeft
		for _, g := range run.Glyphs {
			if outlined {
				glyph, _ := run.Face.GlyphDataOutline(g.GlyphID)
				trace(&set.outline, glyph, vg.Point{X: set.width + length(g.XOffset), Y: length(g.YOffset)}, style.Size/vg.Length(run.Face.Upem()))
			}
			set.width += length(g.Advance)
		}
	}
	return set
}

func trace(path *vg.Path, glyph font.GlyphOutline, origin vg.Point, scale vg.Length) {
	for _, segment := range glyph.Segments {
		var p [3]vg.Point
		for i, arg := range segment.Args {
			p[i] = origin.Add(vg.Point{X: vg.Length(arg.X), Y: vg.Length(arg.Y)}.Scale(scale))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(p[0])
		case opentype.SegmentOpLineTo:
			path.Line(p[0])
		case opentype.SegmentOpQuadTo: // as a cubic, because PDF has no quadratic curve
			control := p[0].Scale(2.0 / 3)
			path.CubeTo((*path)[len(*path)-1].Pos.Scale(1.0/3).Add(control), p[1].Scale(1.0/3).Add(control), p[1])
		case opentype.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
	}
}
