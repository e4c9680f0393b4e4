// Package neuralmlr fits MLR's curve to networks.
package neuralmlr

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Name is the learner's.
const Name = "Neural MLR"

// Learner has the hyperparameters that pukit.NeuralMLR documents.
type Learner struct{ network.Training }

// Learn trains the model.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	fitted, err := l.CrossFit(job)
	if err != nil {
		return learn.Result{}, err
	}
	return fitted.Result(job), nil
}

// neuralPenalties are the L2 penalties of the rounds, on the loss summed over the rows.
var neuralPenalties = []float64{3, 1, 0.3, 0.1, 0.03}

// CrossFit trains a network for each fold, in rounds, and keeps the round that best predicts held-out labels.
func (l Learner) CrossFit(job learn.Job) (best learn.HeldOut, err error) {
	data := job.Data
	if err := data.CheckFoldable(); err != nil {
		return best, err
	}
	if l.EarlyStopping > 0 {
		return best, fmt.Errorf("EarlyStopping is %v, but it already stops by held-out rows; leave it out", l.EarlyStopping)
	}
	training := l.Or(network.Training{Steps: 100})
	if data.Sequences == nil {
		training = training.Or(network.Training{Batch: 256, LearningRate: 0.03})
	}
	folds := data.LabeledFolds(job.Seed)
	networks, err := foldNetworks(job, training, folds)
	if err != nil {
		return best, err
	}
	job.Monitor.Expect(len(neuralPenalties))
	share := data.LabeledShare()
	frequency := cmp.Or(job.GivenFrequency(), min(2*share, (1+share)/2))
	for round, penalty := range neuralPenalties {
		decay := settings.Or(l.WeightDecay, penalty/float64(data.Labeled()))
		fitted := learn.HeldOut{Method: Name, Members: make([]model.Member, len(networks)), Logits: make([]float64, data.Rows())}
		err := parallel.Each(job.Context, len(networks), func(fold int) (err error) {
			fitted.Members[fold].Scorer, err = networks[fold].round(frequency, decay, fitted.Logits)
			return err
		})
		if err != nil {
			return best, err
		}
		fitted.Backend, fitted.Details = networks[0].Backend, map[string]float64{"penalty": decay}
		if err := fitted.Calibrate(job); err != nil {
			return best, err
		}
		frequency = fitted.Curve.Frequency()
		job.Record(fmt.Sprintf("penalty %.2g", decay), map[string]float64{"cost": fitted.Curve.Loss, "label_frequency": frequency})
		if round == 0 || fitted.Curve.Loss < best.Curve.Loss {
			best = fitted
		} else if round > 1 {
			break
		}
	}
	return best, nil
}

// A foldNetwork trains on all but one fold.
type foldNetwork struct {
	network.Fit
	heldOut []int
	test    *sample.Sample // those rows
}

func foldNetworks(job learn.Job, training network.Training, folds []int) ([]*foldNetwork, error) {
	job.Monitor = nil // the folds train side by side, and their steps are no part of the history
	all, err := network.New(job, training)
	if err != nil {
		return nil, err
	}
	networks := make([]*foldNetwork, sample.InnerFolds)
	for fold := range networks {
		n := &foldNetwork{Fit: *all}
		n.Rng = sample.Rand(job.Seed, fmt.Sprint("network ", fold))
		n.Start(all.Body.Kind)
		n.Column("label", vec.Indicator(job.Data.Labels))
		n.Rows = n.Rows.Only(slices.DeleteFunc(vec.Span(0, len(folds)), func(place int) bool { return folds[all.Order[place]] == fold }))
		n.heldOut = slices.DeleteFunc(vec.Span(0, len(folds)), func(row int) bool { return folds[row] != fold })
		n.test = job.Data.Subset(n.heldOut)
		networks[fold] = n
	}
	return networks, nil
}

// round trains on, and writes the logits of the held-out rows.
func (n *foldNetwork) round(frequency, decay float64, logits []float64) (model.Scorer, error) {
	n.Settings.WeightDecay = decay
	err := n.Train(train.Objective{Key: "neural MLR", Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		_, z := n.Classify(b.Weights, b)
		return graph.Div(risk.Mean(risk.ModifiedLogistic(z, b.Numbers["frequency logit"], b.Columns["label"]), b.Mask), b.Numbers["share"]), nil
	}}, network.Steady(map[string]float64{"frequency logit": numeric.BoundedLogit(frequency), "share": n.Job.Data.LabeledShare()}))
	if err != nil {
		return nil, err
	}
	scorer := network.Scorer{Scaler: n.Scaler, Layers: n.Body, Weights: n.Weights}
	probabilities, err := scorer.Probabilities(n.test)
	for i, p := range probabilities {
		logits[n.heldOut[i]] = numeric.BoundedLogit(p)
	}
	return scorer, err
}
