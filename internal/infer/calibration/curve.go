package calibration

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/lbfgs"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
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
	if !numeric.Finite(sd) {
		return Curve{Loss: math.NaN()}, nil
	}
	sd = max(sd, leastSpread)
	standard := make([]float64, len(logits))
	for i, z := range logits {
		standard[i] = (z - mean) / sd
	}
	curveLoss := lossOver(standard, targets)
	minimise := func(slope float64, holdSlope bool) (lbfgs.Result, error) {
		return lbfgs.Minimise(func(p []float64) (float64, []float64, error) {
			loss, gradient := curveLoss(p[0], p[1], p[2])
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

// Logistic fits a rising line to the logits of rows whose classes are known (Platt scaling). Its Loss is summed, with
// the weights scaled to average 1; nil means that all are equal.
func Logistic(logits []float64, classes []bool, weights []float64) (Curve, error) {
	if weights == nil {
		weights = vec.Ones(len(logits))
	}
	mean, sd := stat.PopMeanStdDev(logits, weights)
	sd, scale, n := max(sd, leastSpread), 1/stat.Mean(weights, nil), float64(len(logits))
	found, err := lbfgs.Minimise(func(p []float64) (loss float64, gradient []float64, _ error) {
		slope := math.Exp(p[0])
		loss, gradient = slopePenalty/2*slope*slope, []float64{slopePenalty * slope * slope, 0}
		for i, y := range vec.Indicator(classes) {
			t := (logits[i] - mean) / sd
			z, w := slope*t+p[1], scale*weights[i]
			loss += w * (numeric.Softplus(z) - y*z)
			floats.AddScaled(gradient, w*(numeric.Sigmoid(z)-y), []float64{slope * t, 1})
		}
		floats.Scale(1/n, gradient)
		return loss / n, gradient, nil
	}, []float64{0, 0}, 1e-6)
	if err != nil {
		return Curve{}, err
	}
	slope := math.Exp(found.X[0]) / sd
	return Curve{Line{slope, found.X[1] - slope*mean}, certain, found.Value * n, found.Stop}, nil
}

// lossOver is curveLoss for fixed rows. Many rows are pooled in narrow bins, which changes the loss by less than a part in a million.
func lossOver(t, targets []float64) func(slope, shift, a float64) (float64, []float64) {
	const bins = 1 << 13
	if len(t) < 4*bins {
		return func(slope, shift, a float64) (float64, []float64) { return curveLoss(t, targets, slope, shift, a) }
	}
	type pool struct{ rows, t, targets float64 }
	pools := make([]pool, bins+1)
	for i, v := range t {
		p := &pools[int((1+v/(2+math.Abs(v)))*bins/2)] // finest where the rows are
		p.rows, p.t, p.targets = p.rows+1, p.t+v, p.targets+targets[i]
	}
	pools = slices.DeleteFunc(pools, func(p pool) bool { return p.rows == 0 })
	return func(slope, shift, a float64) (loss float64, gradient []float64) {
		gradient, fresh := make([]float64, 3), NewLikelihood(a)
		for _, p := range pools {
			l, t := fresh, p.t/p.rows
			byLogit, byLevel := l.Add(slope*t+shift, p.targets/p.rows)
			loss += p.rows * l.Loss()
			floats.AddScaled(gradient, p.rows, []float64{byLogit * t, byLogit, byLevel})
		}
		return loss, gradient
	}
}

// curveLoss is the loss at z = slope·t + shift, with its gradient to slope, shift and a.
func curveLoss(t, targets []float64, slope, shift, a float64) (loss float64, gradient []float64) {
	l, gradient := NewLikelihood(a), make([]float64, 3)
	for i, s := range targets {
		byLogit, byLevel := l.Add(slope*t[i]+shift, s)
		gradient[0] += byLogit * t[i]
		gradient[1] += byLogit
		gradient[2] += byLevel
	}
	return l.Loss(), gradient
}

// A Likelihood sums risk.ModifiedLogistic over rows, in plain Go.
type Likelihood struct {
	frequency, missed float64
	loss              float64
	product           float64 // of the rows with hard labels, which thus share a few logarithms
}

// NewLikelihood starts a sum at the label frequency σ(level).
func NewLikelihood(level float64) Likelihood {
	return Likelihood{frequency: numeric.Sigmoid(level), missed: numeric.Sigmoid(-level), product: 1}
}

// Add counts a row with the logit z and the label s, and returns its loss's gradient to z and to the level.
func (l *Likelihood) Add(z, s float64) (byLogit, byLevel float64) {
	// Written in odds, a row takes one exponential.
	odds := math.Exp(numeric.Clamp(z, -300, 300))
	negative, hidden := 1/(1+odds), l.missed*odds
	g := odds * negative
	switch s {
	case 0:
		l.product *= (1 + hidden) * negative
	case 1:
		l.product *= l.frequency * g
	default:
		l.loss -= s*math.Log(l.frequency*g) + (1-s)*math.Log((1+hidden)*negative)
	}
	if l.product < 1e-100 {
		l.loss, l.product = l.loss-math.Log(l.product), 1
	}
	posterior := s + (1-s)*hidden/(1+hidden)
	return g - posterior, l.frequency*posterior - s
}

// Loss is the negative log-likelihood so far.
func (l *Likelihood) Loss() float64 { return l.loss - math.Log(l.product) }
