package chain

import (
	"fmt"
	"slices"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// Name is the label chain's.
const Name = "Label chain"

// Learner has the hyperparameters that pukit.LabelChain documents.
type Learner struct{ network.Training }

// Learn infers the training rows' classes with the chain, and trains a GRU on them.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	n, err := l.Start(job)
	if err != nil {
		return learn.Result{}, err
	}
	classes, err := n.Infer()
	if err != nil {
		return learn.Result{}, err
	}
	job.Monitor.Expect(n.fit.Settings.Steps)
	if err := n.fit.Supervise(classes.Posteriors); err != nil {
		return learn.Result{}, err
	}
	return classes.Into(n.fit.Result()), nil
}

// EstimatePrior fits only the chain.
func (l Learner) EstimatePrior(job learn.Job) (prior.Prior, error) {
	job.Prior = prior.Prior{}
	n, err := l.Start(job)
	if err != nil {
		return prior.Prior{}, err
	}
	classes, err := n.Infer()
	return classes.Prior, err
}

// Networks holds the scaled rows, which the steps of the label chain share.
type Networks struct{ fit *network.Fit }

// Start scales the data.
func (l Learner) Start(job learn.Job) (Networks, error) {
	f, err := network.New(job, l.Or(network.SupervisedDefaults(job.Data)))
	return Networks{f}, err
}

// Infer fits the chain with a network's evidence.
func (n Networks) Infer() (Classes, error) { return inferClasses(*n.fit) }

// HeldOutEvidence fits the chain without each fold in turn, under a prior. Its scale is that of the trees' evidence.
func (n Networks) HeldOutEvidence(share float64) (evidence []float64, backend string, err error) {
	e, err := engine.Acquire(n.fit.Job.Context)
	if err != nil {
		return nil, "", err
	}
	backend = e.Name()
	e.Release()
	places := make([]int, len(n.fit.Order))
	for place, row := range n.fit.Order {
		places[row] = place
	}
	evidence, err = crossFit(n.fit.Job, func(fold int, kept, heldOut []int) ([]float64, error) {
		f := *n.fit
		f.Job.Prior, f.Job.Monitor, f.Rng = prior.Of(share), nil, sample.Rand(f.Job.Seed, fmt.Sprint("held-out chain ", fold))
		f.Settings.Steps = 150 // enough to tell whether it finds anything
		c, err := chainRecipe{noise: sharpNoise, prior: share, matching: 1, kept: slices.Sorted(slices.Values(vec.Pick(places, kept)))}.fit(f)
		return vec.Map(vec.Pick(c.Evidence, heldOut), func(e float64) float64 { return evidenceShare * e }), err
	})
	return evidence, backend, err
}
