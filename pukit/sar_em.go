package pukit

import (
	"fmt"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// SAREM learns a classifier and a propensity that depends on the features, by expectation maximisation (Bekker,
// Robberechts and Davis 2019). It does not model labels that come in runs.
//
// The labels tell only the product of the two, so their scales need an anchor. On a table a given prior is that anchor,
// through DeepSPU's prior-matching cost; an estimated one only sets the start. On sequences it starts with both
// classes weighted equally and keeps that scale, so the threshold 0.5 aims at balanced accuracy.
type SAREM struct {
	Prior float64 // 0 means that it is estimated
	// PropensityFeatures names the features that labeling depends on; the propensity is logistic in them. The fewer
	// they are, the better it can be told from the class. Nil means the classifier's last hidden layer.
	PropensityFeatures []string
	Training
}

// expectationSteps is how long the expected classes are kept on sequences. On a table they follow every step.
const expectationSteps = 50

// anchorWeight is that of the prior-matching cost, where it is used.
const anchorWeight = 10

// Traits implements [Learner].
func (l SAREM) Traits() Traits {
	return Traits{Name: "SAR-EM", Prior: l.Prior, NeedsPrior: true, NeedsOneSample: true}
}

// Learn implements [Learner].
func (l SAREM) Learn(job Job) (Result, error) {
	data := job.Data
	chosen, err := standardisedFeatures(data, l.PropensityFeatures)
	if err != nil {
		return Result{}, err
	}
	f, err := newNetworkFit(job, l.Training)
	if err != nil {
		return Result{}, err
	}
	startingShare, keep := job.Prior, 1
	if data.sequences != nil {
		startingShare, keep, f.balanced = 0.5, expectationSteps, true
	}
	startWeights := make([]float64, data.Rows())
	for row, share := 0, data.labeledShare(); row < data.Rows(); row++ {
		if startWeights[row] = (1 - startingShare) / (1 - share); data.labels[row] {
			startWeights[row] = startingShare / share
		}
	}
	f.column("label", indicator(data.labels))
	f.column("start weight", startWeights)
	inputs := f.body.Outputs()
	for j, values := range chosen {
		f.column(fmt.Sprint("feature ", j), values)
		inputs = len(chosen)
	}
	propensityHead.Init(f.weights, inputs, 0, numeric.Logit(min(data.frequencyAt(job.Prior), maxFrequency)), f.rng)

	warm, anchor := warmUp(f.settings.Steps), 0.0
	if l.Prior != 0 && data.sequences == nil {
		anchor = anchorWeight
	}
	err = f.train(sarEMObjective(f, len(chosen)), func(step int) train.Phase {
		if step < warm {
			return train.Phase{Name: "warm-up", Numbers: map[string]float64{"warm": 1, "prior": job.Prior, "pmc": 0}}
		}
		numbers := map[string]float64{"warm": 0, "prior": job.Prior, "pmc": anchor}
		return train.Phase{Name: "EM", Numbers: numbers, Snapshot: (step-warm)%keep == 0}
	})
	if err != nil {
		return Result{}, err
	}

	result := f.result()
	result.Balanced, result.Propensities = data.sequences != nil, make([]float64, data.Rows())
	head, features := propensityHead.Reader(f.weights), make([]float32, len(chosen))
	f.walk(func(row int, _ bool, units []float32, _ float64) {
		for j, values := range chosen {
			features[j], units = float32(values[row]), features
		}
		result.Propensities[row] = numeric.Sigmoid(head(units))
	})
	return result, nil
}

func sarEMObjective(f *networkFit, chosen int) train.Objective {
	outputs := func(weights nn.Nodes, b train.Batch) (logits, propensityLogits *graph.Node) {
		units, logits := f.classify(weights, b)
		if chosen > 0 {
			features := make([]*graph.Node, chosen)
			for j := range features {
				features[j] = b.Columns[fmt.Sprint("feature ", j)]
			}
			units = graph.Stack(features, 0)
		}
		return logits, propensityHead.Graph(weights, graph.StopGradient(units))
	}
	return train.Objective{Key: "SAR-EM", Terms: []string{"class_cost", "label_cost", "pmc"}, Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		labels, warm := b.Columns["label"], b.Numbers["warm"]
		logits, propensityLogits := outputs(b.Weights, b)
		oldLogits, oldPropensityLogits := outputs(b.Snapshot, b)
		// An unlabeled row's odds of being positive are its odds times 1 − propensity.
		expected := graph.Max(labels, graph.Sigmoid(graph.Sub(oldLogits, graph.Softplus(oldPropensityLogits))))
		classCost := risk.Mean(choose(warm,
			graph.Mul(b.Columns["start weight"], risk.CrossEntropy(logits, labels)), risk.CrossEntropy(logits, expected)), b.Mask)
		labelCost := graph.Mul(graph.OneMinus(warm), risk.Mean(graph.Mul(expected, risk.CrossEntropy(propensityLogits, labels)), b.Mask))
		pmc := risk.PriorMatching(graph.Sigmoid(logits), b.Numbers["prior"], b.Mask)
		return graph.Add(graph.Add(classCost, labelCost), graph.Mul(b.Numbers["pmc"], pmc)), []*graph.Node{classCost, labelCost, pmc}
	}}
}

// standardisedFeatures returns the named columns of encoded data. A category's name stands for all its indicators.
func standardisedFeatures(data *Data, names []string) ([][]float64, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var columns [][]float64
	for _, name := range names {
		found := len(columns)
		for _, f := range data.features {
			if f.name == name || strings.HasPrefix(f.name, name+"=") {
				columns = append(columns, f.values)
			}
		}
		if len(columns) == found {
			return nil, fmt.Errorf("the setting PropensityFeatures names %q, which is no feature; the features are %s", name, quoteSome(data.Features()))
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
