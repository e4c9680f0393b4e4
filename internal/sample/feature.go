package sample

import (
	"math"
	"slices"

	"github.com/pukit-go/pukit/internal/table"
)

// A Feature is one input column. NaN marks a missing value.
type Feature struct {
	Name   string
	Values []float64
	Filled int      // how many values were missing before encoding
	Levels []string // when not nil, the column is a category and its values index these
	Text   bool     // the levels are free text, of which a learner reads the words
	Basis  *Basis   // in place of Levels, once a category or text is encoded
}

// filled puts a value in place of the missing ones.
func (f Feature) filled(value float64) Feature {
	if f.Filled = CountMissing(f.Values); f.Filled > 0 {
		f.Values = slices.Clone(f.Values)
		for row, v := range f.Values {
			if math.IsNaN(v) {
				f.Values[row] = value
			}
		}
	}
	return f
}

// usedLevels drops the levels that no row has, as after a split.
func (f Feature) usedLevels() Feature { return CategoryOf(f.Name, f.Column().Cells()) }

// CategoryOf numbers the texts in the order in which they occur.
func CategoryOf(name string, cells []string) Feature {
	f := Feature{Name: name, Values: make([]float64, len(cells)), Levels: []string{}}
	index := map[string]int{}
	for row, cell := range cells {
		if cell == "" {
			f.Values[row] = math.NaN()
			continue
		}
		level, known := index[cell]
		if !known {
			level = len(f.Levels)
			index[cell] = level
			f.Levels = append(f.Levels, cell)
		}
		f.Values[row] = float64(level)
	}
	return f
}

// Column returns the feature as the user would write it.
func (f Feature) Column() table.Column {
	if f.Levels == nil {
		return table.Column{Name: f.Name, Numbers: f.Values}
	}
	texts := make([]string, len(f.Values))
	for row, level := range f.Values {
		if !math.IsNaN(level) {
			texts[row] = f.Levels[int(level)]
		}
	}
	return table.Column{Name: f.Name, Kind: table.Text, Texts: texts}
}

// AsCategory reads numbers as codes.
func (f Feature) AsCategory() Feature {
	if f.Levels != nil {
		return f
	}
	return CategoryOf(f.Name, f.Column().Cells())
}

// CountMissing counts the NaNs.
func CountMissing(values []float64) int {
	n := 0
	for _, v := range values {
		if math.IsNaN(v) {
			n++
		}
	}
	return n
}

// Range returns the least and greatest of the values that are not missing.
func Range(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}
