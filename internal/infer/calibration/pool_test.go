package calibration

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
)

func drawn(rows int) (logits []float64, classes []bool) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range rows {
		z := rng.NormFloat64()
		logits, classes = append(logits, z), append(classes, rng.Float64() < numeric.Sigmoid(3*z-1))
	}
	return logits, classes
}

func TestPoolingKeepsTheLossAndItsGradient(t *testing.T) {
	logits, classes := drawn(50_000)
	want, wantGradient := curveLoss(logits, vec.Indicator(classes), 4, -1, 1)
	got, gradient := lossOver(logits, vec.Indicator(classes))(4, -1, 1)
	if math.Abs(got/want-1) > 1e-5 || !floats.EqualApprox(gradient, wantGradient, 1e-3) {
		t.Errorf("got %v and %v, want %v and %v", got, gradient, want, wantGradient)
	}
}

func TestWeightsUndoAThinnedClass(t *testing.T) {
	logits, classes := drawn(40_000)
	var rows []int
	var weights []float64
	for row, positive := range classes {
		if positive {
			rows, weights = append(rows, row), append(weights, 1)
		} else if row%5 == 0 {
			rows, weights = append(rows, row), append(weights, 5)
		}
	}
	c, err := Logistic(vec.Pick(logits, rows), vec.Pick(classes, rows), weights)
	if err != nil || math.Abs(c.Slope-3) > 0.25 || math.Abs(c.Shift+1) > 0.15 {
		t.Errorf("the line is %+v, want 3z − 1 (%v)", c.Line, err)
	}
}
