package network

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// PN takes every unlabeled row as negative.
func (t Training) PN(job learn.Job) (learn.Result, error) {
	f, err := New(job, t)
	if err != nil {
		return learn.Result{}, err
	}
	if err := f.Supervise(vec.Indicator(job.Data.Labels)); err != nil {
		return learn.Result{}, err
	}
	return f.Result().WithoutPrior(job.Data), nil
}

// Oracle trains on the true classes.
func (t Training) Oracle(job learn.Job) (learn.Result, error) {
	data := job.Data
	if prior := data.TruePrior(); !(prior > 0 && prior < 1) {
		return learn.Result{}, fmt.Errorf("the share of true positives is %v, and both classes are needed", prior)
	}
	f, err := New(job, t.Or(SupervisedDefaults(data)))
	if err != nil {
		return learn.Result{}, err
	}
	classes := vec.Indicator(data.Classes)
	f.Column("weight", data.PopulationWeights())
	if err := f.Supervise(classes); err != nil {
		return learn.Result{}, err
	}
	result := f.Result()
	result.Prior, result.Posteriors = prior.Prior{Value: data.TruePrior(), Source: prior.Counted, By: prior.TrueClasses}, classes
	return result, nil
}

// SupervisedDefaults suit targets that need less smoothing than PU labels do.
func SupervisedDefaults(data *sample.Sample) Training {
	if data.Sequences == nil {
		return Training{}
	}
	return Training{Noise: 0.5, WeightDecay: 0.001}
}

// Supervise trains on targets in [0, 1], weighted by the column "weight" if there is one.
func (f *Fit) Supervise(targets []float64) error {
	f.Column("target", targets)
	if f.Rows.Columns["weight"] == nil {
		f.Column("weight", vec.Ones(len(targets)))
	}
	return f.Train(train.Objective{Key: "supervised", Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		_, logits := f.Classify(b.Weights, b)
		return risk.Mean(graph.Mul(b.Columns["weight"], risk.CrossEntropy(logits, b.Columns["target"])), b.Mask), nil
	}}, Steady(nil))
}
