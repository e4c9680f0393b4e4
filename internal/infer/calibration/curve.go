package calibration

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/lbfgs"
	"github.com/pukit-go/pukit/internal/numeric"
)

// slopePenalty keeps the slope finite when the classes are separable.
const slopePenalty = 0.01

// leastSpread keeps the slope from magnifying the rounding of logits that are all but equal.
const leastSpread = 1e-4

// gentleSlope, for each standard deviation of the logits, stands in for a slope that comes out negative.
const gentleSlope = 0.5

// certain is a frequency logit at which the curve is plain logistic regression.
const certain = 40

// A Curve says that P(s=1) = σ(Level)·σ(Slope·logit + Shift), with this loss for each labeled row.
type Curve struct {
	Line
	Level, Loss float64
	Stop        lbfgs.Stop
}

// Frequency is the label frequency at which the curve levels off.
func (c Curve) Frequency() float64 { return numeric.Sigmoid(c.Level) }

// StartingLevel gives the Level for a known frequency. For an unknown one it gives a first guess:
// that half of the rows are positive, unless more than a third are labeled.
func StartingLevel(frequency, labeledShare float64) float64 {
	if frequency == 0 {
		frequency = min(2*labeledShare, (1+labeledShare)/2)
	}
	return min(numeric.Logit(frequency), certain)
}

// Fit fits MLR's curve to held-out logits, with the label frequency held unless it is 0. It runs in float64, outside the backend:
// there are three unknowns, and the label frequency needs a tighter tolerance than float32 gives.
func Fit(logits, targets []float64, frequency float64) (Curve, error) {
	labeled := floats.Sum(targets)
	// The gradient in a vanishes as the frequency nears 1, so every calibration starts afresh.
	start := StartingLevel(frequency, labeled/float64(len(targets)))
	if frequency == 1 {
		loss, _ := curveLoss(logits, targets, 1, 0, start)
		return Curve{Identity, start, loss / labeled, lbfgs.Converged}, nil
	}
	mean, sd := stat.PopMeanStdDev(logits, nil)
	sd = max(sd, leastSpread)
	standard := make([]float64, len(logits))
	for i, z := range logits {
		standard[i] = (z - mean) / sd
	}
	minimise := func(slope float64, holdSlope bool) (lbfgs.Result, error) {
		return lbfgs.Minimise(func(p []float64) (float64, []float64, error) {
			loss, gradient := curveLoss(standard, targets, p[0], p[1], p[2])
			gradient[0] += slopePenalty * p[0]
			if holdSlope {
				gradient[0] = 0
			}
			if frequency != 0 {
				gradient[2] = 0
			}
			floats.Scale(1/labeled, gradient)
			return (loss + slopePenalty/2*p[0]*p[0]) / labeled, gradient, nil
		}, []float64{slope, 0, start}, 1e-5)
	}
	found, err := minimise(2, false)
	// With a handful of labels, holding one out pulls its fold's model away from it, so the held-out
	// logits can fall with the label. A falling curve would turn the model's ranking over.
	if err == nil && found.X[0] < 0 {
		found, err = minimise(gentleSlope, true)
	}
	if err != nil {
		return Curve{}, err
	}
	p := found.X
	return Curve{Line{p[0] / sd, p[1] - p[0]*mean/sd}, min(p[2], certain), found.Value, found.Stop}, nil
}

// curveLoss sums risk.ModifiedLogistic at z = slope·t + shift, with its gradient to slope, shift and a.
func curveLoss(t, targets []float64, slope, shift, a float64) (loss float64, gradient []float64) {
	c, missed := numeric.Sigmoid(a), numeric.Sigmoid(-a)
	gradient = make([]float64, 3)
	likelihood := 1.0 // of the rows with hard labels, which thus share a few logarithms
	for i, s := range targets {
		// Written in odds, a row takes one exponential.
		odds := math.Exp(numeric.Clamp(slope*t[i]+shift, -300, 300))
		negative, hidden := 1/(1+odds), missed*odds
		g := odds * negative
		switch s {
		case 0:
			likelihood *= (1 + hidden) * negative
		case 1:
			likelihood *= c * g
		default:
			loss -= s*math.Log(c*g) + (1-s)*math.Log((1+hidden)*negative)
		}
		if likelihood < 1e-100 {
			loss, likelihood = loss-math.Log(likelihood), 1
		}
		posterior := s + (1-s)*hidden/(1+hidden)
		gradient[0] += (g - posterior) * t[i]
		gradient[1] += g - posterior
		gradient[2] += c*posterior - s
	}
	return loss - math.Log(likelihood), gradient
}
