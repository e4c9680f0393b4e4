package fit

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/pukit-go/pukit/internal/infer/audit"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn/auto"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/pukit/learn"
)

// Prior estimates the prior. A nil estimator means that of the options or else the default, which every learner that needs a prior and has none is given.
func Prior(estimator learn.Estimator, data *sample.Sample, o Options) (p prior.Estimate, err error) {
	defer func() { err = Failure(estimating, recover(), err) }()
	if err := data.CheckLabels(); err != nil {
		return p, err
	}
	if estimator == nil {
		estimator = o.Estimator
	}
	if estimator == nil {
		p, err = defaultPrior(data, o)
		return p.WithRange(data, nil), err
	}
	if p, err = aside(estimating, data, o, estimator, estimator.EstimatePrior); err != nil {
		return p, err
	}
	if !(p.Prior > 0 && p.Prior <= 1) {
		return p, fmt.Errorf("%s gave the prior %v; an estimator must give a share above 0 and at most 1", EstimatorName(estimator), p.Prior)
	}
	p.Source, p.Method = cmp.Or(p.Source, prior.Estimated), cmp.Or(p.Method, EstimatorName(estimator))
	return p.WithRange(data, nil), nil
}

// EstimatorName names an estimator as a learner is named, or else by its type.
func EstimatorName(estimator learn.Estimator) string {
	if learner, is := estimator.(learn.Learner); is {
		return learner.Traits().Name
	}
	return reflect.Indirect(reflect.ValueOf(estimator)).Type().Name()
}

const estimating = "estimating the prior"

func defaultPrior(data *sample.Sample, o Options) (prior.Estimate, error) {
	if settled := audit.SettledPrior(data); settled.Known() {
		return settled, nil
	}
	if Ordered(data) {
		found, err := Infer(data, 0, o)
		return found.Prior.WithRange(data, nil), err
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
	return err == nil && sample.Of(job.Data).Ordered()
}

// Infer infers the classes of ordered data, under a given prior unless that is 0.
func Infer(data *sample.Sample, given float64, o Options) (auto.Inference, error) {
	return aside("inferring the classes", data, o, given, func(job learn.Job) (auto.Inference, error) {
		found, err := auto.Infer(job.WithPrior(prior.Of(given)))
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
		monitor := newMonitor(title, o.Quiet)
		defer monitor.stop()
		job.Monitor = monitor
		if result, err = work(job.Aside("working")); err == nil {
			monitor.finish()
		}
		return result, err
	})
}
