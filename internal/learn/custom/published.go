package custom

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit/risk"
)

// VPU has the hyperparameters that pukit.VPU documents.
type VPU struct {
	Mixup float64
	network.Training
}

// DistPU has the hyperparameters that pukit.DistPU documents.
type DistPU struct {
	Entropy      float64
	Mixup        float64
	MixedEntropy float64
	network.Training
}

// PropensityWeighted has the hyperparameters that pukit.PropensityWeighted documents.
type PropensityWeighted struct {
	Unbiased bool
	network.Training
}

// Learn trains the model.
func (l VPU) Learn(job learn.Job) (learn.Result, error) {
	if err := settings.Check("Mixup", l.Mixup, 1e6, true); err != nil {
		return learn.Result{}, err
	}
	if job.Data.Sequences == nil {
		l.Training = l.Or(network.Training{WeightDecay: 0.01})
	}
	result, err := Learner{Risk: risk.VPU{Mixup: settings.Or(l.Mixup, 3)}, Training: l.Training}.LearnOurs(job, job.Data.PositiveWeights(0))
	if err != nil {
		return learn.Result{}, err
	}
	factor := 1 / max(floats.Max(result.Probabilities), 1e-12)
	result.Scorer = model.Mean{Members: []model.Member{{Scorer: result.Scorer}}, Factor: factor}
	result.Probabilities = vec.Map(result.Probabilities, func(p float64) float64 { return min(p*factor, 1) })
	return result, nil
}

// Learn trains the model.
func (l DistPU) Learn(job learn.Job) (learn.Result, error) {
	if err := cmp.Or(settings.Check("Entropy", l.Entropy, 1e6, true), settings.Check("Mixup", l.Mixup, 1e6, true),
		settings.Check("MixedEntropy", l.MixedEntropy, 1e6, true)); err != nil {
		return learn.Result{}, err
	}
	if job.Data.Sequences == nil {
		l.Training = l.Or(network.Training{LearningRate: 0.03, WeightDecay: 0.001})
	}
	objective := risk.DistPU{Entropy: settings.Or(l.Entropy, 0.05), Mixup: settings.Or(l.Mixup, 0.3), MixedEntropy: settings.Or(l.MixedEntropy, 0.05)}
	return Learner{Risk: objective, Training: l.Training}.LearnOurs(job, job.Data.PositiveWeights(job.Prior.Value))
}

// Learn trains the model.
func (l PropensityWeighted) Learn(job learn.Job) (learn.Result, error) {
	data := job.Data
	if data.Propensities == nil {
		return learn.Result{}, errors.New("the data has no propensities; name their column in Columns.Propensity (--propensity)")
	}
	weights, propensities := make([]float64, data.Rows()), make([]float64, data.Rows())
	for row, q := range data.Propensities {
		if q > 0 { // an unlabeled row's may be missing
			propensities[row] = q
		}
		if data.Labels[row] {
			if !(q >= 1e-9) {
				return learn.Result{}, fmt.Errorf("row %d is labeled, but its propensity is %v; give every labeled row one above 0", row+1, q)
			}
			weights[row] = 1 / q
		}
	}
	trainer := Learner{Risk: risk.NNPU{}, Training: l.Training}
	if l.Unbiased {
		trainer.Risk = risk.UPU{}
	}
	result, err := trainer.LearnOurs(job, weights)
	result.Prior, result.Propensities = prior.Prior{Value: data.PopulationMean(weights), Source: prior.Counted, By: prior.Propensities}, propensities
	return result, err
}

// Weighted trains one of our risks under the job's prior.
func (l Learner) Weighted(job learn.Job) (learn.Result, error) {
	return l.LearnOurs(job, job.Data.PositiveWeights(job.Prior.Value))
}
