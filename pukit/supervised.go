package pukit

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// PN is ordinary training: it takes every unlabeled row as negative. It is the baseline that PU learning mends.
type PN struct {
	Training
}

// Traits implements [Learner].
func (PN) Traits() Traits { return Traits{Name: "PN"} }

// Learn implements [Learner].
func (l PN) Learn(job Job) (Result, error) {
	f, err := newNetworkFit(job, l.Training)
	if err != nil {
		return Result{}, err
	}
	if err := f.supervise(indicator(job.Data.labels)); err != nil {
		return Result{}, err
	}
	return takenAsNegative(job.Data, f.result()), nil
}

// Oracle trains on the true classes, to show what labeling every row would give. It is the only learner
// that sees them. On sequences, Noise defaults to 0.5 and WeightDecay to 0.001.
type Oracle struct {
	Training
}

// supervisedDefaults suit targets that need less smoothing than PU labels do.
func supervisedDefaults(data *Data) Training {
	if data.sequences == nil {
		return Training{}
	}
	return Training{Noise: 0.5, WeightDecay: 0.001}
}

// Traits implements [Learner].
func (Oracle) Traits() Traits { return Traits{Name: "Oracle", readsClasses: true} }

// Learn implements [Learner].
func (l Oracle) Learn(job Job) (Result, error) {
	data := job.Data
	if prior := data.TruePrior(); !(prior > 0 && prior < 1) {
		return Result{}, fmt.Errorf("the share of true positives is %v, and both classes are needed", prior)
	}
	f, err := newNetworkFit(job, l.or(supervisedDefaults(data)))
	if err != nil {
		return Result{}, err
	}
	classes := indicator(data.classes)
	f.column("weight", data.populationWeights())
	if err := f.supervise(classes); err != nil {
		return Result{}, err
	}
	result := f.result()
	result.Prior, result.priorSource, result.Posteriors = data.TruePrior(), "the true classes", classes
	return result, nil
}

// supervise trains on targets in [0, 1], weighted by the column "weight" if there is one.
func (f *networkFit) supervise(targets []float64) error {
	f.column("target", targets)
	if f.rows.Columns["weight"] == nil {
		f.column("weight", ones(len(targets)))
	}
	return f.train(train.Objective{Key: "supervised", Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		_, logits := f.classify(b.Weights, b)
		return risk.Mean(graph.Mul(b.Columns["weight"], risk.CrossEntropy(logits, b.Columns["target"])), b.Mask), nil
	}}, steady(nil))
}
