package chain

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/lbfgs"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// Gain is how much better the chain explains the labels with held-out evidence than without, in log-likelihood.
// The evidence's scale and level and the rates are fitted for it, so that evidence from any source compares fairly.
func Gain(data *sample.Sample, evidence ...[]float64) []float64 {
	fits := make([]float64, 1+len(evidence))
	evidence = append([][]float64{make([]float64, data.Rows())}, evidence...)
	parallel.For(len(fits), func(i int) {
		found, _ := lbfgs.Minimise(labelCost(data, evidence[i]), make([]float64, len(usual)), 0.3) // the cost has no error to return
		fits[i] = found.Value
	})
	return vec.Map(fits[1:], func(cost float64) float64 { return max(fits[0]-cost, 0) })
}

// The unknowns are the logarithm of the evidence's scale, its level, and the logits of a change of class and of start, keep and resume.
// A weak Gaussian prior, in units of their spreads, keeps them finite.
var usual, spread = [6]float64{0, 0, -3.5, 0, 1, -4}, [6]float64{0.7, 0.7, 4, 2, 4, 4}

// labelCost is −log P(labels | evidence), with its gradient: the difference between the expectations of two passes.
func labelCost(data *sample.Sample, evidence []float64) lbfgs.Function {
	previous, tilts := data.PreviousLabels(), make([]float64, len(evidence))
	return func(z []float64) (float64, []float64, error) {
		var x [6]float64
		for i := range x {
			x[i] = numeric.Clamp(usual[i]+spread[i]*z[i], -20, 20)
		}
		scale, change := math.Exp(min(x[0], 3)), numeric.Sigmoid(x[2])
		r := Rates[float64]{Enter: change, Stay: 1 - change, Start: numeric.Sigmoid(x[3]), Keep: numeric.Sigmoid(x[4]), Resume: numeric.Sigmoid(x[5])}
		for row, e := range evidence {
			tilts[row] = scale*e + x[1]
		}
		given, free := Posterior(r, tilts, data.Labels, data.Sequences, 0.5), Posterior(r, tilts, nil, data.Sequences, 0.5)
		start, keep, resume := given.tallies(data.Labels, previous)
		floats.Sub(free.Positive, given.Positive)
		gradient := []float64{
			scale * floats.Dot(evidence, free.Positive), floats.Sum(free.Positive), free.Switches - given.Switches,
			r.Start*start.rows - start.labeled, r.Keep*keep.rows - keep.labeled, r.Resume*resume.rows - resume.labeled,
		}
		floats.Mul(gradient, spread[:])
		floats.Add(gradient, z)
		return free.LogWeight - given.LogWeight + floats.Dot(z, z)/2, gradient, nil
	}
}
