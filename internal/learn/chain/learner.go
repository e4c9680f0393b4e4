package chain

import (
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
)

// Name is the learner's.
const Name = "Label chain"

// Learner has the hyperparameters that pukit.LabelChain documents.
type Learner struct{ network.Training }

// Learn infers the training rows' classes with the chain, and trains a GRU on them.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	f, err := network.New(job, l.Or(network.SupervisedDefaults(job.Data)))
	if err != nil {
		return learn.Result{}, err
	}
	job.Monitor.Expect(f.Settings.Steps)
	inferred, err := inferClasses(*f)
	if err != nil {
		return learn.Result{}, err
	}
	if err := f.Supervise(inferred.posteriors); err != nil {
		return learn.Result{}, err
	}
	result := f.Result()
	result.Prior, result.Posteriors, result.Propensities = inferred.estimate(), inferred.posteriors, inferred.propensities
	result.Details = map[string]float64{"start": inferred.rates.Start, "keep": inferred.rates.Keep, "resume": inferred.rates.Resume}
	return result, nil
}

// EstimatePrior fits only the chain.
func (l Learner) EstimatePrior(job learn.Job) (prior.Prior, error) {
	job.Prior = prior.Prior{}
	f, err := network.New(job, l.Training)
	if err != nil {
		return prior.Prior{}, err
	}
	inferred, err := inferClasses(*f)
	return inferred.estimate(), err
}

func (i inferredClasses) estimate() prior.Prior {
	p := prior.Estimate(Name, i.prior)
	p.Warnings = i.warnings
	return p
}
