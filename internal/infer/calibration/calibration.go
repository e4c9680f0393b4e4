// Package calibration turns held-out scores into probabilities of the class.
package calibration

import (
	"math"
	"slices"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Line takes a scorer's logit z to Slope·z + Shift. It is the only way in which a model's probabilities are rescaled.
type Line struct{ Slope, Shift float64 }

// Identity changes nothing.
var Identity = Line{Slope: 1}

// At returns the calibrated logit.
func (l Line) At(logit float64) float64 { return l.Slope*logit + l.Shift }

// Probability returns the calibrated probability.
func (l Line) Probability(p float64) float64 { return numeric.Sigmoid(l.At(numeric.BoundedLogit(p))) }

// ToPopulation takes the logits of a curve that was fitted to all rows to those of the population.
// In case-control data, positives are commoner in the two samples together than in the population.
func ToPopulation(data *sample.Sample, prior float64) Line {
	if !data.CaseControl {
		return Identity
	}
	return Line{1, math.Log(1 - data.FrequencyAt(prior))}
}

// WithMean shifts a line so that the population's probabilities average to the prior.
func WithMean(data *sample.Sample, logits []float64, line Line, prior float64) Line {
	for step := 16.0; step > 1e-4; step /= 2 {
		mean := data.PopulationMean(vec.Map(logits, func(z float64) float64 { return numeric.Sigmoid(line.At(z)) }))
		line.Shift += math.Copysign(step, prior-mean)
	}
	return line
}

// Posteriors applies Bayes' rule. In case-control data, being unlabeled says nothing about a row.
func Posteriors(data *sample.Sample, probabilities, propensities []float64) []float64 {
	out := slices.Clone(probabilities)
	for row, labeled := range data.Labels {
		switch {
		case labeled:
			out[row] = 1
		case !data.CaseControl:
			out[row] = IfUnlabeled(probabilities[row], propensities[row])
		}
	}
	return out
}

// IfUnlabeled is P(positive | unlabeled) for a row with probability g and propensity q.
func IfUnlabeled(g, q float64) float64 {
	hidden := g * max(1-q, 1e-12)
	return hidden / (hidden + (1 - g))
}
