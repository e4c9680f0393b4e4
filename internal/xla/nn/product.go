package nn

import "github.com/gomlx/gomlx/pkg/core/graph"

// Multiply is the matrix product with a fast gradient, for networks that are defined elsewhere.
func Multiply(w, x *graph.Node) *graph.Node { return matMul(w, x) }

// Check reports whether every matrix holds as many values as its shape says.
func (w Weights) Check() error {
	for name, m := range w {
		if err := w.check(name, m.Rows, m.Columns); err != nil {
			return err
		}
	}
	return nil
}
