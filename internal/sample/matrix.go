package sample

import (
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Matrix is the encoded features as learners read them. It hides how they are stored.
type Matrix interface {
	// Width is the number of columns.
	Width() int
	// Column returns one value for each row. The caller must not change them.
	Column(j int) []float64
	// AddColumn adds weight times a column to sums. It is all that a linear model needs to predict, and expands nothing.
	AddColumn(sums []float64, j int, weight float64)
}

// Matrix returns the features of an encoded sample.
func (s *Sample) Matrix() Matrix { return dense(s.Features) }

// Dense returns every column, for the methods that need them all at once.
func Dense(m Matrix) [][]float64 { return vec.Map(vec.Span(0, m.Width()), m.Column) }

type dense []Feature

func (m dense) Width() int { return len(m) }

func (m dense) Column(j int) []float64 { return m[j].Values }

func (m dense) AddColumn(sums []float64, j int, weight float64) {
	for row, v := range m[j].Values {
		sums[row] += numeric.Clamp(weight*v, -1e300, 1e300)
	}
}
