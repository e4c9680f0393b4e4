// Package pusb is PU learning with a selection bias.
package pusb

import (
	"github.com/pukit-go/pukit/pukit/learn"
	"github.com/pukit-go/pukit/pukit/nets"
	"github.com/pukit-go/pukit/pukit/risk"
	"github.com/pukit-go/pukit/pukit/train"
)

// PUSB allows labels that favour the plainest positives (Kato, Teshima and Honda 2019). Such a bias spoils nnPU's probabilities but
// not their order, so it trains nnPU, and puts the threshold where the share of rows above it is the prior. Its probabilities are only scores.
type PUSB struct {
	Prior   float64      // 0 means that it is estimated
	Network nets.Network // nil means the one that Training describes
	train.Training
}

// Traits implements [learn.Learner].
func (l PUSB) Traits() learn.Traits {
	return learn.Traits{Name: "PUSB", Prior: l.Prior, NeedsPrior: true}
}

// Learn implements [learn.Learner].
func (l PUSB) Learn(job learn.Job) (learn.Result, error) {
	result, err := train.Setup{Network: l.Network, Training: l.Training}.Fit(job, train.Objective{Risk: risk.NNPU{}})
	if err != nil {
		return learn.Result{}, err
	}
	result.Threshold = job.Data.PopulationQuantile(1-job.Prior, result.Probabilities)
	return result, nil
}
