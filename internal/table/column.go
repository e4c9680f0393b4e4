// Package table reads and writes tables as people save them, and moves typed
// columns in and out of gota frames without gota's lossy conversions.
//
// Its errors carry no package prefix; the calling package adds its own.
package table

import (
	"math"
	"strconv"
)

// Kind says what a column holds.
type Kind int

// The kinds of column. Dates are Text, in ISO 8601.
const (
	Number Kind = iota
	Bool
	Text
)

// Column is a named column of one kind. There is no kind for whole numbers,
// because gota cuts 0.7 to 0 when it meets a column of them.
type Column struct {
	Name    string
	Kind    Kind
	Numbers []float64 // for Number, and for Bool as 0 or 1; NaN is missing
	Texts   []string  // for Text; "" is missing
}

// Len returns the number of rows.
func (c Column) Len() int {
	if c.Kind == Text {
		return len(c.Texts)
	}
	return len(c.Numbers)
}

// Missing reports whether row i holds no value.
func (c Column) Missing(i int) bool {
	if c.Kind == Text {
		return c.Texts[i] == ""
	}
	return math.IsNaN(c.Numbers[i])
}

// Empty reports whether no row holds a value.
func (c Column) Empty() bool {
	for i := range c.Len() {
		if !c.Missing(i) {
			return false
		}
	}
	return true
}

// Cell returns row i as text with every digit, or "" if it is missing.
func (c Column) Cell(i int) string {
	switch {
	case c.Kind == Text:
		return c.Texts[i]
	case c.Missing(i):
		return ""
	case c.Kind == Bool:
		return strconv.FormatBool(c.Numbers[i] != 0)
	}
	return FormatNumber(c.Numbers[i])
}

// Cells returns Cell for every row. The result may share memory with c.
func (c Column) Cells() []string {
	if c.Kind == Text {
		return c.Texts
	}
	cells := make([]string, c.Len())
	for i := range cells {
		cells[i] = c.Cell(i)
	}
	return cells
}

// Concat returns the rows of c and then those of next, as text if their kinds disagree.
func (c Column) Concat(next Column) Column {
	joined := Column{Name: c.Name, Kind: Text}
	if c.Kind == Text || next.Kind == Text {
		joined.Texts = append(append(joined.Texts, c.Cells()...), next.Cells()...)
		return joined
	}
	joined.Kind = Number
	if (c.Kind == Bool || c.Empty()) && (next.Kind == Bool || next.Empty()) {
		joined.Kind = Bool
	}
	joined.Numbers = append(append(joined.Numbers, c.Numbers...), next.Numbers...)
	return joined
}

// Quote returns s in quotes for a message, cut short if it is long.
func Quote(s string) string {
	const longest = 60
	count := 0
	for i := range s {
		if count++; count > longest {
			return strconv.Quote(s[:i] + "…")
		}
	}
	return strconv.Quote(s)
}

// Describe says for a message what a cell holds. place names its row as the user knows it.
func (c Column) Describe(row int, place string) string {
	value := "empty"
	if !c.Missing(row) {
		value = Quote(c.Cell(row))
	}
	return place + ", column " + strconv.Quote(c.Name) + " is " + value
}
