package pukit

import (
	"github.com/pukit-go/pukit/internal/learn/chain"
	"github.com/pukit-go/pukit/internal/learn/deepspu"
	"github.com/pukit-go/pukit/internal/learn/network"
)

// DeepSPU learns from sequences whose labels come in runs. A GRU represents the features; from it one network
// gives the probability g, and another, which also reads the earlier labels, gives the propensity q. They take
// turns to minimise
//
//	PU risk + PMC·(prior-matching cost) + OMC·(observation-matching cost)
//
// starting from a constant propensity. Only the classifier is used for prediction; the model's Propensities
// are q on the training rows.
//
// The default departs a little from the paper's equations: docs/methods.md gives each reason.
type DeepSPU struct {
	Prior float64 // 0 means that it is estimated
	PMC   float64 // the weight of the prior-matching cost: 1.5 for each labeled row in a batch, or Off
	OMC   float64 // the weight of the observation-matching cost, a sum over the batch: 1, or Off

	// Simultaneous trains both networks in every step, so that they take no turns.
	Simultaneous bool
	// AsPrinted uses the paper's Eq. 2 to 5 as they stand. PMC then defaults to 1 and Noise to Off.
	AsPrinted bool
	// SwitchEachEpoch follows the paper's Algorithm 1: a turn lasts an epoch, not ten steps, and the idle network reads
	// a frozen copy of the representation. Epochs then defaults to 200 and LearningRate to 0.001.
	SwitchEachEpoch bool

	Training
}

// Traits implements [Learner].
func (l DeepSPU) Traits() Traits {
	return Traits{Name: "DeepSPU", Prior: l.Prior, NeedsPrior: true, NeedsSequences: true, NeedsOneSample: true}
}

// Learn implements [Learner].
func (l DeepSPU) Learn(job Job) (Result, error) {
	return job.run(deepspu.Learner{
		PMC: l.PMC, OMC: l.OMC, Simultaneous: l.Simultaneous, AsPrinted: l.AsPrinted, SwitchEachEpoch: l.SwitchEachEpoch, Training: network.Training(l.Training),
	}.Learn)
}

// LabelChain learns from sequences. It first fits, by the likelihood of the labels, a hidden Markov model over
// negative, unlabeled positive and labeled positive rows, and infers every training row's class from the whole of its
// sequence. A GRU then learns those classes, and is the classifier: it reads features only, and only the past.
//
// Details says what was learned about the labeling. A positive row is labeled with the chance "start" after a
// negative row, "keep" after a labeled one, and "resume" after an unlabeled positive.
type LabelChain struct {
	Prior float64 // 0 means that it is estimated
	// Training is the GRU's, with Noise defaulting to 0.5 and WeightDecay to 0.001.
	// The chain shares its Components, Steps or Epochs, Batch and Window.
	Training
}

// Traits implements [Learner].
func (l LabelChain) Traits() Traits {
	return Traits{Name: chain.Name, Prior: l.Prior, NeedsSequences: true, NeedsOneSample: true}
}

// Learn implements [Learner].
func (l LabelChain) Learn(job Job) (Result, error) {
	return job.run(chain.Learner{Training: network.Training(l.Training)}.Learn)
}

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (l LabelChain) EstimatePrior(job Job) (PriorEstimate, error) {
	if err := adapt(LabelChain{}).Traits().Accepts(job.Data.sample()); err != nil {
		return PriorEstimate{}, err
	}
	return estimateOf(chain.Learner{Training: network.Training(l.Training)}.EstimatePrior(job.inward()))
}

// BoostedChain is the [LabelChain]'s hidden Markov model with gradient-boosted trees in place of both its networks. It suits
// raw sensors: sharp rules, an offset for each sequence, and drift. Trees that never saw a row's sequence give its evidence, and the
// chain turns evidence and labels into posteriors, from which the trees learn again. The classifier is trees on running means and
// variances of each row's past. It runs in plain Go. Its own threshold is that of [ForF1], and Details is as for the label chain.
type BoostedChain struct {
	Prior  float64 // 0 means that it is estimated
	Rounds int     // turns of trees and chain; 0 means 4
	Trees  int     // in the classifier; 0 means 100
}

// Traits implements [Learner].
func (l BoostedChain) Traits() Traits {
	return Traits{Name: chain.BoostedName, Prior: l.Prior, NeedsSequences: true, NeedsOneSample: true}
}

// Learn implements [Learner].
func (l BoostedChain) Learn(job Job) (Result, error) {
	return job.run(chain.Boosted{Rounds: l.Rounds, Trees: l.Trees}.Learn)
}
