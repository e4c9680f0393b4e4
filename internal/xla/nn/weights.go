package nn

import (
	"fmt"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"
)

// A Matrix holds its values row by row.
type Matrix struct {
	Rows    int       `json:"rows"`
	Columns int       `json:"columns"`
	Values  []float32 `json:"values"`
}

// Weights holds matrices by name. A name's part before the first slash is the network that
// the matrix belongs to, which is the unit that training can freeze.
type Weights map[string]Matrix

// Nodes holds the weights inside a graph, by the same names.
type Nodes map[string]*graph.Node

// Uniform adds a matrix drawn from (-bound, bound).
func (w Weights) Uniform(name string, rows, columns int, bound float64, rng *rand.Rand) {
	values := make([]float32, rows*columns)
	for i := range values {
		values[i] = float32(bound * (2*rng.Float64() - 1))
	}
	w[name] = Matrix{rows, columns, values}
}

// SetNumber adds a 1 × 1 matrix.
func (w Weights) SetNumber(name string, value float64) {
	w[name] = Matrix{1, 1, []float32{float32(value)}}
}

// Number reads a 1 × 1 matrix.
func (w Weights) Number(name string) float64 { return float64(w[name].Values[0]) }

// check guards against weights read from a damaged file.
func (w Weights) check(name string, rows, columns int) error {
	m := w[name]
	if rows < 1 || columns < 1 || m.Rows != rows || m.Columns != columns || len(m.Values)/rows != columns || len(m.Values)%rows != 0 {
		return fmt.Errorf("weights %q should be %d × %d", name, rows, columns)
	}
	return nil
}

// dot keeps four sums so that the additions overlap. Unlike BLAS, its rounding does not depend on
// where the slices lie in memory, so a row always scores the same.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	b = b[:len(a)]
	i := 0
	for ; i+4 <= len(a); i += 4 {
		x, y := a[i:i+4:i+4], b[i:i+4:i+4]
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	for ; i < len(a); i++ {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}
