package chain

import (
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/sample"
)

func TestTheLabelCostsGradient(t *testing.T) {
	data := &sample.Sample{Labels: []bool{false, true, true, false, false, true, false, true, false}, Sequences: [][]int{{0, 1, 2, 3, 4, 5}, {7, 6, 8}}}
	cost, z := labelCost(data, []float64{-1, 0.5, 1, 0.8, -0.3, 0.2, 1, 0.4, -2}), []float64{0.3, -0.4, 0.5, 0.2, -0.1, 0.6}
	want := fd.Gradient(nil, func(z []float64) float64 { value, _, _ := cost(z); return value }, z, &fd.Settings{Formula: fd.Central})
	if _, got, _ := cost(z); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The first mean forgets at the rate 1/2.5 once it has three rows, and the last is the plain mean.
func TestSummariesOfThePast(t *testing.T) {
	var p past
	p.step(2)
	p.step(4)
	want := []float64{9, 5.4, 5, 5, 9.24, 26.0 / 3, 0.4, 0.4, 0.4}
	if got := p.step(9); !floats.EqualApprox(got[:], want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}
