// Package pubn learns from positive, unlabeled and biased negative rows.
package pubn

import (
	"cmp"
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/pukit/learn"
	"github.com/pukit-go/pukit/pukit/nets"
	"github.com/pukit-go/pukit/pukit/risk"
	"github.com/pukit-go/pukit/pukit/train"
)

// PUbN also learns from known negatives, which need not be typical of all negatives (Hsieh, Niu and Sugiyama 2019). A first network
// learns by nnPU each row's chance σ of being a positive or a negative of the known kind. The classifier then takes the other negatives
// from the population where σ is low, and from the known rows, reweighted, where it is high.
//
// Known negatives come from Columns.Negative or from checked rows. Without any, this is the paper's PUbN\N.
// It assumes that positives are selected completely at random (SCAR).
type PUbN struct {
	Prior float64 // 0 means that it is estimated
	// KnownShare is the paper's ρ: the share of the population that is negative and of the known kind. 0 means that
	// each known negative stands for as many rows as a labeled one does, up to half of all negatives.
	KnownShare float64
	Trusted    float64      // the paper's τ: the share of the other negatives that is taken from the population: 0.7
	Network    nets.Network // nil means the one that Training describes
	train.Training
}

// Traits implements [learn.Learner].
func (l PUbN) Traits() learn.Traits {
	return learn.Traits{Name: "PUbN", Prior: l.Prior, NeedsPrior: true}
}

// Learn implements [learn.Learner].
func (l PUbN) Learn(job learn.Job) (learn.Result, error) {
	if err := cmp.Or(learn.CheckSetting("KnownShare", l.KnownShare, 1, false), learn.CheckSetting("Trusted", l.Trusted, 1, false)); err != nil {
		return learn.Result{}, err
	}
	negative, knownShare, err := l.negativeWeights(job)
	if err != nil {
		return learn.Result{}, err
	}
	t, err := train.Setup{Network: l.Network, Training: l.Training}.Start(job)
	if err != nil {
		return learn.Result{}, err
	}
	known, population := job.Data.PositiveWeights(job.Prior), job.Data.PopulationWeights()
	floats.Add(known, negative)
	chances, err := chancesOfKnownKind(t, known, population)
	if err != nil {
		return learn.Result{}, err
	}
	cut := job.Data.PopulationQuantile(cmp.Or(l.Trusted, 0.7)*(1-job.Prior-knownShare), chances)
	for row, chance := range chances {
		if chance <= cut {
			negative[row] += population[row] * (1 - chance)
		} else {
			negative[row] += known[row] * (1 - chance) / chance
		}
	}
	t.SetColumn("as negative", negative)
	if err := t.Run(train.Objective{Risk: risk.Func(cost)}); err != nil {
		return learn.Result{}, err
	}
	result, err := t.Result()
	result.UsedChecks, result.Details = knownShare > 0, map[string]float64{"known_share": knownShare}
	return result, err
}

// negativeWeights make the known negatives stand for their kind: their mean over all rows is its share.
func (l PUbN) negativeWeights(job learn.Job) (weights []float64, share float64, err error) {
	rows, weights := job.Data.KnownNegatives(), make([]float64, job.Data.Rows())
	switch {
	case l.KnownShare > 0 && len(rows) == 0:
		return nil, 0, fmt.Errorf("the setting KnownShare is %v, and no row is a known negative; mark some with Columns.Negative (--negative)", l.KnownShare)
	case l.KnownShare > 1-job.Prior:
		return nil, 0, fmt.Errorf("the setting KnownShare is %v, and under the prior only %.3g of the rows are negative; lower it", l.KnownShare, 1-job.Prior)
	}
	share = cmp.Or(l.KnownShare, min(job.Prior*float64(len(rows))/float64(job.Data.Labeled()), (1-job.Prior)/2))
	for _, row := range rows {
		weights[row] = share * float64(len(weights)) / float64(len(rows))
	}
	return weights, share, nil
}

// chancesOfKnownKind trains the first network, which is the paper's σ.
func chancesOfKnownKind(t *train.Trainer, known, population []float64) ([]float64, error) {
	first, err := t.Fork(nil, t.Job.Rand("known kind"))
	if err != nil {
		return nil, err
	}
	t.Job.Expect(first.Training.Steps)
	first.Job, first.Auxiliary = t.Job.Aside("finding the known kinds"), true
	first.SetWeights(known, population)
	if err := first.Run(train.Objective{Risk: risk.NNPU{}}); err != nil {
		return nil, err
	}
	result, err := first.Result()
	return result.Probabilities, err
}

func cost(b risk.Batch) *Node {
	return risk.Mean(Add(Mul(b.AsPositive, risk.LogLoss(b.Logits)), Mul(b.Columns["as negative"], risk.LogLoss(Neg(b.Logits)))), b.Mask)
}
