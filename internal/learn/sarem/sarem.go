// Package sarem trains SAR-EM: a classifier and a propensity that depends on the features.
package sarem

import (
	"fmt"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Learner has the hyperparameters that pukit.SAREM documents.
type Learner struct {
	PropensityFeatures []string
	network.Training
}

// expectationSteps is how long the expected classes are kept on sequences. On a table they follow every step.
const expectationSteps = 50

// anchorWeight is that of the prior-matching cost, where it is used.
const anchorWeight = 10

// Learn trains the model.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	data := job.Data
	chosen, err := standardisedFeatures(data, l.PropensityFeatures)
	if err != nil {
		return learn.Result{}, err
	}
	f, err := network.New(job, l.Training)
	if err != nil {
		return learn.Result{}, err
	}
	startingShare, keep := job.Prior.Value, 1
	if data.Sequences != nil {
		startingShare, keep, f.Balanced = 0.5, expectationSteps, true
	}
	startWeights := make([]float64, data.Rows())
	for row, share := 0, data.LabeledShare(); row < data.Rows(); row++ {
		if startWeights[row] = (1 - startingShare) / (1 - share); data.Labels[row] {
			startWeights[row] = startingShare / share
		}
	}
	f.Column("label", vec.Indicator(data.Labels))
	f.Column("start weight", startWeights)
	inputs := f.Body.Outputs()
	for j, values := range chosen {
		f.Column(fmt.Sprint("feature ", j), values)
		inputs = len(chosen)
	}
	network.PropensityHead.Init(f.Weights, inputs, 0, numeric.Logit(min(data.FrequencyAt(job.Prior.Value), network.MaxFrequency)), f.Rng)

	warm, anchor := network.WarmUp(f.Settings.Steps), 0.0
	if job.Prior.Source == prior.Given && data.Sequences == nil {
		anchor = anchorWeight
	}
	err = f.Train(objective(f, len(chosen)), func(step int) train.Phase {
		if step < warm {
			return train.Phase{Name: "warm-up", Numbers: map[string]float64{"warm": 1, "prior": job.Prior.Value, "pmc": 0}}
		}
		numbers := map[string]float64{"warm": 0, "prior": job.Prior.Value, "pmc": anchor}
		return train.Phase{Name: "EM", Numbers: numbers, Snapshot: (step-warm)%keep == 0}
	})
	if err != nil {
		return learn.Result{}, err
	}

	result := f.Result()
	result.Balanced, result.Propensities = data.Sequences != nil, make([]float64, data.Rows())
	head, features := network.PropensityHead.Reader(f.Weights), make([]float32, len(chosen))
	f.Walk(func(row int, _ bool, units []float32, _ float64) {
		for j, values := range chosen {
			features[j], units = float32(values[row]), features
		}
		result.Propensities[row] = numeric.Sigmoid(head(units))
	})
	return result, nil
}

func objective(f *network.Fit, chosen int) train.Objective {
	outputs := func(weights nn.Nodes, b train.Batch) (logits, propensityLogits *graph.Node) {
		units, logits := f.Classify(weights, b)
		if chosen > 0 {
			features := make([]*graph.Node, chosen)
			for j := range features {
				features[j] = b.Columns[fmt.Sprint("feature ", j)]
			}
			units = graph.Stack(features, 0)
		}
		return logits, network.PropensityHead.Graph(weights, graph.StopGradient(units))
	}
	return train.Objective{Key: "SAR-EM", Terms: []string{"class_cost", "label_cost", "pmc"}, Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		labels, warm := b.Columns["label"], b.Numbers["warm"]
		logits, propensityLogits := outputs(b.Weights, b)
		oldLogits, oldPropensityLogits := outputs(b.Snapshot, b)
		// An unlabeled row's odds of being positive are its odds times 1 − propensity.
		expected := graph.Max(labels, graph.Sigmoid(graph.Sub(oldLogits, graph.Softplus(oldPropensityLogits))))
		classCost := risk.Mean(network.Choose(warm,
			graph.Mul(b.Columns["start weight"], risk.CrossEntropy(logits, labels)), risk.CrossEntropy(logits, expected)), b.Mask)
		labelCost := graph.Mul(graph.OneMinus(warm), risk.Mean(graph.Mul(expected, risk.CrossEntropy(propensityLogits, labels)), b.Mask))
		pmc := risk.PriorMatching(graph.Sigmoid(logits), b.Numbers["prior"], b.Mask)
		return graph.Add(graph.Add(classCost, labelCost), graph.Mul(b.Numbers["pmc"], pmc)), []*graph.Node{classCost, labelCost, pmc}
	}}
}

// standardisedFeatures returns the named columns of encoded data. A category's name stands for all its indicators.
func standardisedFeatures(data *sample.Sample, names []string) ([][]float64, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if err := data.CheckDense(); err != nil {
		return nil, err
	}
	data = data.Expanded()
	var columns [][]float64
	for _, name := range names {
		found := len(columns)
		for _, f := range data.Features {
			if f.Name == name || strings.HasPrefix(f.Name, name+"=") {
				columns = append(columns, f.Values)
			}
		}
		if len(columns) == found {
			return nil, fmt.Errorf("the setting PropensityFeatures names %q, which is no feature; the features are %s", name, table.List(data.Names()))
		}
	}
	read, standardised := nn.NewScaler(columns).Reader(columns), make([][]float64, len(columns))
	for row := range data.Rows() {
		for j, v := range read(row) {
			standardised[j] = append(standardised[j], float64(v))
		}
	}
	return standardised, nil
}
