package linear

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/lbfgs"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

const (
	// Penalties is the most L2 penalties that a fit tries: 10, 10^0.5, ..., 10^-4.
	Penalties = 11
	// patience is how many penalties in a row may fail to improve on the best.
	patience = 2
	// tolerance on each model's gradient: 0.01 loses accuracy, and 0.0003 takes four times as long for none.
	tolerance = 3e-3
)

// A Problem is the data of a fit.
type Problem struct {
	Columns   [][]float64
	Targets   []float64 // the labels, or for plain regression any values in [0, 1]
	Folds     []int     // each row's, below Folds
	Frequency float64   // the label frequency σ(a): 0 to estimate it, 1 for plain logistic regression
	Record    func(phase string, terms map[string]float64)
}

// A Model gives the logit of the class as Weights·x + Bias, on the columns' own scales.
type Model struct {
	Weights   []float64
	Bias      float64
	Frequency float64
	Penalty   float64
	Stop      lbfgs.Stop
	Logits    []float64 // of the training rows; out of fold, except after Ascend
}

// CrossFit walks down the penalties. At each it fits the weights with the label frequency held, and then the
// frequency to the held-out logits: fitted jointly, a penalty would drive it to 1. The result is the mean of
// the folds' models at the penalty with the best held-out likelihood.
func CrossFit(ctx context.Context, e *engine.Engine, p Problem) (Model, error) {
	d, err := newDesign(ctx, e, p)
	if err != nil {
		return Model{}, err
	}
	defer d.free()
	return walkPenalties(ctx, d.evaluate, d.scaling, p)
}

// An evaluator returns the loss summed over all models' training rows, its gradient, and each row's held-out logit.
// Theta holds each fold's weights in turn, then the biases. The logits are valid until the next call.
type evaluator func(ctx context.Context, theta []float64, a float64) (loss float64, gradient, heldOut []float64, err error)

func walkPenalties(ctx context.Context, evaluate evaluator, d scaling, p Problem) (Model, error) {
	labeled := floats.Sum(p.Targets)
	share := labeled / float64(len(p.Targets))
	a := calibration.StartingLevel(p.Frequency, share)
	size := Folds * len(d.varying)
	theta := make([]float64, size+Folds)
	floats.AddConst(numeric.Logit(min(share/numeric.Sigmoid(a), 0.999)), theta[size:])

	var best Model
	bestLoss, bestStep := math.Inf(1), 0
	for step := 0; step < Penalties && step <= bestStep+patience; step++ {
		penalty := math.Pow(10, 1-float64(step)/2)
		var heldOut []float64
		found, err := lbfgs.Minimise(func(theta []float64) (loss float64, gradient []float64, err error) {
			if loss, gradient, heldOut, err = evaluate(ctx, theta, a); err != nil {
				return 0, nil, err
			}
			weights, perLabel := theta[:size], 1/(labeled*(Folds-1))
			floats.AddScaled(gradient[:size], penalty, weights)
			floats.Scale(perLabel, gradient)
			return perLabel * (loss + penalty/2*floats.Dot(weights, weights)), gradient, nil
		}, theta, tolerance/math.Sqrt(Folds))
		if err != nil {
			return Model{}, err
		}
		theta = found.X
		c, err := calibration.Fit(heldOut, p.Targets, p.Frequency)
		if err != nil {
			return Model{}, err
		}
		if !numeric.Finite(c.Loss) {
			return Model{}, errors.New("the fit diverged; look for columns with extreme values")
		}
		a = c.Level
		p.Record(fmt.Sprintf("penalty %.2g", penalty), map[string]float64{"cost": c.Loss, "label_frequency": numeric.Sigmoid(a)})
		if c.Loss < bestLoss {
			best, bestLoss, bestStep = d.model(theta, heldOut, c), c.Loss, step
			if best.Penalty, best.Stop = penalty, found.Stop; c.Stop == lbfgs.OutOfIterations {
				best.Stop = c.Stop
			}
		}
	}
	return best, nil
}

// model averages the folds, calibrates, and undoes the scaling.
func (d scaling) model(theta, heldOut []float64, c calibration.Curve) Model {
	width := len(d.means)
	weights, m := make([]float64, width), Model{Frequency: numeric.Sigmoid(c.Level), Logits: slices.Clone(heldOut)}
	for fold := range Folds {
		floats.AddScaled(weights, c.Slope/Folds, theta[fold*width:][:width])
	}
	m.Weights, m.Bias = d.undo(weights, c.Slope*floats.Sum(theta[Folds*width:])/Folds+c.Shift)
	floats.Scale(c.Slope, m.Logits)
	floats.AddConst(c.Shift, m.Logits)
	return m
}
