package calibration

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/engine/enginetest"
)

func TestTheCurvesLossMatchesItsDefinition(t *testing.T) {
	scores, targets, x := []float64{-2, -0.5, 0, 1, 3}, []float64{0, 1, 0.3, 0, 1}, []float64{1.5, -0.2, 0.4}
	plain := func(x []float64) (sum float64) {
		for i, s := range targets {
			p := numeric.Sigmoid(x[2]) * numeric.Sigmoid(x[0]*scores[i]+x[1])
			sum -= s*math.Log(p) + (1-s)*math.Log(1-p)
		}
		return sum
	}
	loss, gradient := curveLoss(scores, targets, x[0], x[1], x[2])
	if want := fd.Gradient(nil, plain, x, &fd.Settings{Formula: fd.Central}); math.Abs(loss/plain(x)-1) > 1e-6 || !floats.EqualApprox(gradient, want, 1e-6) {
		t.Errorf("got %v with gradient %v, want %v with %v", loss, gradient, plain(x), want)
	}
}

func TestACurveNeverTurnsTheRankingOver(t *testing.T) {
	logits, labels := enginetest.Normal(1, 179, 1), make([]float64, 179)
	for row := range 5 {
		logits[row], labels[row] = -1, 1
	}
	if curve, err := Fit(logits, labels, 0); err != nil || curve.Slope <= 0 {
		t.Errorf("got %+v, %v", curve, err)
	}
}
