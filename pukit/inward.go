package pukit

import (
	"errors"
	"slices"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/infer/trust"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// This file converts between the exported types and those inside, so that users' learners and ours can hold each other.

// adapted is any Learner as the packages inside see it. They reach its fields through the embedding.
type adapted struct{ Learner }

// adapt keeps nil.
func adapt(learner Learner) learn.Learner {
	if learner == nil {
		return nil
	}
	return adapted{learner}
}

func (a adapted) Traits() learn.Traits {
	t := a.Learner.Traits()
	return learn.Traits{
		Name: t.Name, Prior: t.Prior, NeedsPrior: t.NeedsPrior, NeedsSequences: t.NeedsSequences, NeedsOneSample: t.NeedsOneSample,
		ReadsClasses: t.readsClasses, ReadsPropensities: t.readsPropensities,
	}
}

func (a adapted) Learn(job learn.Job) (learn.Result, error) {
	r, err := a.Learner.Learn(outward(job))
	in := r.ours
	if r.Prior != in.Prior.Value {
		in.Prior = prior.Estimate("", r.Prior)
	}
	in.Backend, in.Probabilities, in.Propensities, in.Posteriors = r.Backend, r.Probabilities, r.Propensities, r.Posteriors
	in.Balanced, in.Details, in.Warnings, in.Prior.Warnings = r.Balanced, r.Details, r.Warnings, nil
	switch scorer := r.Scorer.(type) {
	case nil:
		in.Scorer = nil
	case ourScorer:
		in.Scorer = scorer.inner
	default:
		in.Scorer = usersScorer{scorer}
	}
	return in, err
}

func outward(job learn.Job) Job {
	return Job{Context: job.Context, Data: &Data{*job.Data}, Prior: job.Prior.Value, Seed: job.Seed, monitor: job.Monitor, settled: &job.Prior}
}

func (j Job) inward() learn.Job {
	p := prior.Of(j.Prior)
	if j.settled != nil && j.settled.By != "" && p.Known() {
		p = prior.Prior{Value: j.Prior, Low: j.settled.Low, High: j.settled.High, Source: j.settled.Source, By: j.settled.By}
	}
	return learn.Job{Context: j.Context, Data: j.Data.sample(), Prior: p, Seed: j.Seed, Monitor: j.monitor}
}

// run gives the job to the body of a built-in learner.
func (j Job) run(body func(learn.Job) (learn.Result, error)) (Result, error) {
	in, err := body(j.inward())
	if err != nil {
		return Result{}, err
	}
	r := Result{
		Scorer: ourScorer{in.Scorer}, Backend: in.Backend, Prior: in.Prior.Value, Probabilities: in.Probabilities, Propensities: in.Propensities,
		Posteriors: in.Posteriors, Balanced: in.Balanced, Details: in.Details, Warnings: in.Warnings, ours: in,
	}
	if j.Prior == 0 {
		r.Warnings = slices.Concat(in.Prior.Warnings, in.Warnings)
	}
	return r, nil
}

// estimate has the body of a built-in learner estimate the prior.
func (j Job) estimate(body func(learn.Job) (learn.Result, error)) (PriorEstimate, error) {
	return estimateOf(learn.OwnPrior(j.inward(), body))
}

type ourScorer struct{ inner model.Scorer }

func (s ourScorer) Probabilities(data *Data) ([]float64, error) {
	return s.inner.Probabilities(data.sample())
}

type usersScorer struct{ inner Scorer }

func (s usersScorer) Probabilities(data *sample.Sample) ([]float64, error) {
	return s.inner.Probabilities(&Data{*data})
}

func (s usersScorer) Unwrap() any { return s.inner }

type adaptedEstimator struct{ PriorEstimator }

func (a adaptedEstimator) EstimatePrior(job learn.Job) (prior.Prior, error) {
	e, err := a.PriorEstimator.EstimatePrior(outward(job))
	return prior.Prior{Value: e.Prior, Low: e.Low, High: e.High, Confidence: e.confidence, Source: prior.Estimated, By: e.Method, Warnings: e.Warnings}, err
}

func estimateOf(p prior.Prior, err error) (PriorEstimate, error) {
	if p.NoSignal {
		p.Warnings = slices.Concat([]string{trust.NoSignal}, p.Warnings)
	}
	return PriorEstimate{Method: p.By, Prior: p.Value, Low: p.Low, High: p.High, Warnings: p.Warnings, confidence: p.Confidence}, err
}

// adaptAll refuses an empty list, and one that holds nil.
func adaptAll(learners []Learner) ([]learn.Learner, error) {
	if len(learners) == 0 || slices.ContainsFunc(learners, func(l Learner) bool { return unnamed(l) == nil }) {
		return nil, errors.New("the setting Learners is empty or holds nil; list learners such as pukit.MLR{} and pukit.NNPU{}")
	}
	return vec.Map(learners, adapt), nil
}
