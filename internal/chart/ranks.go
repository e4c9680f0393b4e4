package chart

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pukit-go/pukit/internal/display"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Ranks is a critical difference diagram.
type Ranks struct {
	Names    []string
	Ranks    []float64 // rising
	Critical float64
	Groups   [][2]int // the first and last method of each bar
}

// The diagram's heights, from the top down.
const (
	rulerHeight, scaleHeight = 20, 16
	barHeight, nameHeight    = 5.5, 13
)

// Figure draws the chart. It keeps the slices, which must not change afterwards.
func (r Ranks) Figure() *Figure {
	f := newDrawing("", r.draw)
	f.Height = r.height() + 2*edge + gapBelowHead + gapNotes + 2*noteHeight
	var items []string
	for i, name := range r.Names {
		items = append(items, named(name, fmt.Sprintf("%.2f", r.Ranks[i])))
	}
	f.summarize(fmt.Sprintf("Average ranks, with a critical difference of %.2f:", r.Critical), items)
	for _, group := range r.Groups {
		f.Summary += "\n  " + display.Clean(named("joined", strings.Join(r.Names[group[0]:group[1]+1], ", ")))
	}
	return f
}

func (r Ranks) onLeft() int { return (len(r.Names) + 1) / 2 }

func (r Ranks) height() vg.Length {
	return rulerHeight + scaleHeight + vg.Length(len(r.Groups)+1)*barHeight + vg.Length(r.onLeft())*nameHeight
}

// draw puts the better half's names on the left and the others' on the right, each with its rank.
func (r Ranks) draw(p pen) {
	const gap = 4
	style, quiet := textStyle(tickSize, inkColor), textStyle(noteSize, quietColor)
	lead, margins := quiet.Width("00.00")+gap, [2]vg.Length{}
	for i, name := range r.Names {
		margins[i/r.onLeft()] = min(max(margins[i/r.onLeft()], style.Width(display.Clean(name))), 0.27*p.Size().X)
	}
	left, right := p.Min.X+margins[0]+gap+lead, p.Max.X-margins[1]-gap-lead
	x := func(rank float64) vg.Length { return left + (right-left)*vg.Length((rank-1)/float64(len(r.Names)-1)) }
	stretch := (p.Size().Y - rulerHeight - scaleHeight) / (r.height() - rulerHeight - scaleHeight)
	scale := p.Max.Y - rulerHeight - scaleHeight
	r.drawScale(p, x, scale)

	line, names := Style{Color: inkColor}.line(0.7), scale-vg.Length(len(r.Groups)+1)*barHeight*stretch
	for i, name := range r.Names {
		row, end, outward, align := i, left-lead, vg.Length(-1), text.XRight
		if i >= r.onLeft() {
			row, end, outward, align = len(r.Names)-1-i, right+lead, 1, text.XLeft
		}
		y := names - (vg.Length(row)+0.6)*nameHeight*stretch
		p.stroke(line, vg.Point{X: x(r.Ranks[i]), Y: scale}, vg.Point{X: x(r.Ranks[i]), Y: y}, vg.Point{X: end, Y: y})
		write(p.Canvas, style, align, end+outward*gap, y, elide(style, name, margins[i/r.onLeft()]))
		write(p.Canvas, quiet, text.XCenter, end-outward*lead/2, y+5, fmt.Sprintf("%.2f", r.Ranks[i]))
	}
	for i, group := range r.Groups {
		y := scale - vg.Length(i+1)*barHeight*stretch
		p.box(inkColor, x(r.Ranks[group[0]])-2.5, y-1.2, x(r.Ranks[group[1]])+2.5, y+1.2)
	}
}

// drawScale draws the ranks' axis at a height, and above it a ruler as long as the critical difference.
func (r Ranks) drawScale(p pen, x func(rank float64) vg.Length, y vg.Length) {
	style, line, last := textStyle(tickSize, inkColor), Style{Color: inkColor}.line(0.7), len(r.Names)
	p.stroke(line, vg.Point{X: x(1), Y: y}, vg.Point{X: x(float64(last)), Y: y})
	every := int((style.Width(strconv.Itoa(last))+3)/max(x(2)-x(1), 1)) + 1
	for rank := 1; rank <= last; rank++ {
		at := x(float64(rank))
		if p.stroke(line, vg.Point{X: at, Y: y}, vg.Point{X: at, Y: y + 3.5}); (rank-1)%every == 0 {
			write(p.Canvas, style, text.XCenter, at, y+10, strconv.Itoa(rank))
		}
	}
	y += scaleHeight + 5
	from, to := x(1), x(1+r.Critical)
	p.stroke(line, vg.Point{X: from, Y: y}, vg.Point{X: to, Y: y})
	for _, end := range []vg.Length{from, to} {
		p.stroke(line, vg.Point{X: end, Y: y - 2.5}, vg.Point{X: end, Y: y + 2.5})
	}
	write(p.Canvas, style, text.XCenter, (from+min(to, p.Max.X))/2, y+8, fmt.Sprintf("CD = %.2f", r.Critical))
}
