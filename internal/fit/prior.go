package fit

import (
	"context"

	"github.com/pukit-go/pukit/internal/infer/audit"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/auto"
	"github.com/pukit-go/pukit/internal/sample"
)

// Prior estimates the prior. A nil estimator means the default, which every learner that needs a prior and has none is given.
func Prior(estimator learn.Estimator, data *sample.Sample, o Options) (p prior.Prior, err error) {
	defer func() { err = Failure(estimating, recover(), err) }()
	if err := data.CheckLabels(); err != nil {
		return p, err
	}
	if estimator == nil {
		p, err = defaultPrior(data, o)
	} else {
		p, err = aside(estimating, data, o, estimator, estimator.EstimatePrior)
	}
	return p.WithRange(data), err
}

const estimating = "estimating the prior"

func defaultPrior(data *sample.Sample, o Options) (prior.Prior, error) {
	if data.Audited() {
		return audit.Prior(data), nil
	}
	if Ordered(data) {
		found, err := Infer(data, 0, o)
		return found.Prior, err
	}
	seen, err := Examine(data, o) // which a diagnosis shares
	return seen.Prior, err
}

// Ordered reports whether the defaults read data that is not yet encoded as sequences.
func Ordered(data *sample.Sample) bool {
	if data.Sequences == nil {
		return false
	}
	job, _, err := newJob(data, Options{Context: context.Background()})
	return err == nil && job.Data.Ordered()
}

// Infer infers the classes of ordered data, under a given prior unless that is 0.
func Infer(data *sample.Sample, given float64, o Options) (auto.Inference, error) {
	return aside("inferring the classes", data, o, given, func(job learn.Job) (auto.Inference, error) {
		job.Prior = prior.Of(given)
		found, err := auto.Infer(job)
		found.Evidence, found.Propensities = nil, nil // they would only fill the cache
		return found, err
	})
}

// Examine runs the test for selection bias.
func Examine(data *sample.Sample, o Options) (auto.Examination, error) {
	return aside("examining the labels", data, o, nil, auto.Examine)
}

// aside does cached work that makes no model.
func aside[T any](title string, data *sample.Sample, o Options, settings any, work func(learn.Job) (T, error)) (T, error) {
	data = data.WithoutTruth()
	return Cached(o.Key(title, data, settings), func() (result T, err error) {
		job, _, err := newJob(data, o)
		if err != nil {
			return result, err
		}
		job.Monitor = learn.NewMonitor(title, o.Quiet)
		defer job.Monitor.Stop()
		if result, err = work(job.Aside("working")); err == nil {
			job.Monitor.Finish()
		}
		return result, err
	})
}
