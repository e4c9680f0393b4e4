package pukit

import (
	"errors"
	"slices"

	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// Logistic is ordinary logistic regression on the labels: it takes every unlabeled row as negative.
// Its L2 penalty is chosen on held-out rows. Details gives the intercept and the penalty.
type Logistic struct{}

// Traits implements [Learner].
func (Logistic) Traits() Traits { return Traits{Name: "Logistic"} }

// Learn implements [Learner].
func (Logistic) Learn(job Job) (Result, error) {
	fitted, backend, err := crossFit(job, indicator(job.Data.labels), 1)
	if err != nil {
		return Result{}, err
	}
	return takenAsNegative(job.Data, linearResult(job.Data, linearScorer{}, fitted, backend)), nil
}

// takenAsNegative completes the result of a learner that knows of no hidden positives. Bayes' rule would
// give each unlabeled row a posterior of 0, so its probability stands in, which at least ranks them.
func takenAsNegative(data *Data, result Result) Result {
	result.Prior, result.priorSource = data.labeledShare(), "the labeled share"
	result.Posteriors = posteriors(data, result.Probabilities, make([]float64, data.Rows()))
	return result
}

// crossFit fits the linear model with the label frequency held, or estimated if that is 0.
func crossFit(job Job, targets []float64, frequency float64) (fitted linear.Model, backend string, err error) {
	data := job.Data
	if err := data.checkFoldable(); err != nil {
		return fitted, "", err
	}
	e, err := engine.Acquire(job.Context)
	if err != nil {
		return fitted, "", err
	}
	defer e.Release()
	job.monitor.expect(linear.Penalties)
	fitted, err = linear.CrossFit(job.Context, e, linear.Problem{
		Columns: data.columnValues(), Targets: targets, Folds: data.labeledFolds(linear.Folds, job.Seed), Frequency: frequency, Record: job.Record,
	})
	return fitted, e.Name(), err
}

// linearResult gives the scorer its weights, and returns it with the training rows' probabilities.
func linearResult(data *Data, scorer linearScorer, fitted linear.Model, backend string) Result {
	scorer.Features, scorer.Weights, scorer.Bias = data.Features(), fitted.Weights, fitted.Bias
	return Result{
		Scorer: scorer, Backend: backend, Probabilities: scorer.fromLogits(slices.Clone(fitted.Logits)),
		Details: map[string]float64{"intercept": fitted.Bias, "penalty": fitted.Penalty},
	}
}

// A linearScorer gives σ(Weights·x + Bias), with Elkan and Noto's corrections where they are set.
type linearScorer struct {
	Features []string  `json:"features"`
	Weights  []float64 `json:"weights"`
	Bias     float64   `json:"bias"`
	Divisor  float64   `json:"divisor,omitempty"`  // the curve is divided by it, and capped at 1
	Thinning float64   `json:"thinning,omitempty"` // in case-control data: the share of positives that is not from the population
}

func (s linearScorer) Probabilities(data *Data) ([]float64, error) {
	logits := slices.Repeat([]float64{s.Bias}, data.Rows())
	for j, weight := range s.Weights {
		for row, v := range data.features[j].values {
			logits[row] += numeric.Clamp(weight*v, -1e300, 1e300)
		}
	}
	return s.fromLogits(logits), nil
}

// fromLogits works in place.
func (s linearScorer) fromLogits(values []float64) []float64 {
	for row, z := range values {
		values[row] = numeric.Sigmoid(z)
		if s.Divisor > 0 {
			values[row] = ifUnlabeled(min(values[row]/s.Divisor, 1), s.Thinning)
		}
	}
	return values
}

func (s linearScorer) check(columns int) error {
	if len(s.Weights) != columns || len(s.Features) != columns {
		return errors.New("its weights do not match its columns")
	}
	return nil
}
