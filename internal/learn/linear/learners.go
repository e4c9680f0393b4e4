package linear

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// Plain is ordinary logistic regression on the labels.
func Plain(job learn.Job) (learn.Result, error) {
	fitted, backend, err := Solve(job, vec.Indicator(job.Data.Labels), 1)
	if err != nil {
		return learn.Result{}, err
	}
	return resultOf(job.Data, Scorer{}, fitted, backend).WithoutPrior(job.Data), nil
}

// MLR is Modified Logistic Regression by the cross-fitted solver.
func MLR(job learn.Job) (learn.Result, error) {
	fitted, backend, err := Solve(job, vec.Indicator(job.Data.Labels), job.GivenFrequency())
	if err != nil {
		return learn.Result{}, err
	}
	return resultOf(job.Data, Scorer{}, fitted, backend).UnderCurve(job, "MLR", fitted.Frequency), nil
}

// Ascent is MLR by the paper's optimiser.
type Ascent struct {
	Rate, Decay float64
	Epochs      int
}

// Learn trains the model.
func (a Ascent) Learn(job learn.Job) (learn.Result, error) {
	rate, epochs := cmp.Or(a.Rate, 0.001), cmp.Or(a.Epochs, 1000)
	if !(rate > 0 && a.Decay >= 0 && epochs > 0 && numeric.Finite(rate+a.Decay)) {
		return learn.Result{}, fmt.Errorf("the Ascent has Rate %v, Decay %v and Epochs %d; each must be finite and not negative", a.Rate, a.Decay, a.Epochs)
	}
	if err := job.Data.CheckDense(); err != nil {
		return learn.Result{}, err
	}
	job.Monitor.Expect(epochs)
	problem := Problem{Columns: job.Data.Matrix().Dense(), Targets: vec.Indicator(job.Data.Labels), Frequency: job.GivenFrequency(), Record: job.Record}
	schedule := func(epoch int) float64 { return rate / (1 + a.Decay*float64(epoch)) }
	fitted, err := Ascend(job.Context, problem, epochs, schedule, sample.Rand(job.Seed, "ascent"))
	if err != nil {
		return learn.Result{}, err
	}
	return resultOf(job.Data, Scorer{}, fitted, "").UnderCurve(job, "MLR", fitted.Frequency), nil
}

// Solve fits the linear model with the label frequency held, or estimated if that is 0.
func Solve(job learn.Job, targets []float64, frequency float64) (fitted Model, backend string, err error) {
	data := job.Data
	if err := data.CheckFoldable(); err != nil {
		return fitted, "", err
	}
	job.Monitor.Expect(Penalties)
	p := Problem{Targets: targets, Folds: data.LabeledFolds(job.Seed), Frequency: frequency, Record: job.Record}
	if data.Matrix().Sparse() {
		d := newSparseDesign(data.Matrix(), p)
		fitted, err = walkPenalties(job.Context, d.evaluate, d.scaling, p)
		return fitted, engine.Go, err
	}
	e, err := engine.Acquire(job.Context)
	if err != nil {
		return fitted, "", err
	}
	defer e.Release()
	p.Columns = data.Matrix().Dense()
	fitted, err = CrossFit(job.Context, e, p)
	return fitted, e.Name(), err
}

// resultOf gives the scorer its weights, and returns it with the training rows' probabilities.
func resultOf(data *sample.Sample, scorer Scorer, fitted Model, backend string) learn.Result {
	scorer.Features, scorer.Weights, scorer.Bias = data.Names(), fitted.Weights, fitted.Bias
	result := learn.Result{
		Scorer: scorer, Backend: backend, Probabilities: scorer.fromLogits(slices.Clone(fitted.Logits)),
		Details: map[string]float64{"intercept": fitted.Bias, "penalty": fitted.Penalty},
	}
	if backend != "" { // the paper's ascent holds nothing out
		result.HeldOut = fitted.Logits
	}
	result.Heed(fitted.Stop)
	return result
}

// BBE is Best Bin Estimation on MLR's held-out scores.
func BBE(job learn.Job) (prior.Prior, error) {
	fitted, _, err := Solve(job, vec.Indicator(job.Data.Labels), 0)
	if err != nil {
		return prior.Prior{}, err
	}
	return prior.FromBestBin(job.Data, fitted.Logits), nil
}
