package deepspu

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// deepSPUGraph holds all that shapes DeepSPU's graph. Everything else is a number of the step.
type deepSPUGraph struct {
	body, memory          nn.Layers // over the features, and over the earlier labels
	asPrinted, frozenCopy bool
}

// propensityFloor, as a share of the label frequency, guards the division by q.
const propensityFloor = 0.01

// cost is Eq. 5, with its three terms.
func (d deepSPUGraph) cost(b train.Batch) (*graph.Node, []*graph.Node) {
	logits, propensities := d.outputs(b)
	labels, prior := b.Columns["label"], b.Numbers["prior"]
	omc, _ := risk.ObservationMatching(logits, propensities, labels, b.Mask)
	divisor := graph.MaxScalar(propensities, 1e-7)
	if !d.asPrinted {
		// Eq. 4 alone drives q to 1. The cross-entropy's other half makes it a propensity, and leaves the classifier as printed.
		_, unlabeled := risk.ObservationMatching(graph.StopGradient(logits), propensities, labels, b.Mask)
		omc = graph.Add(omc, unlabeled)
		// Under a lighter OMC the risk would drive q to 0, so it sends q no gradient.
		divisor = graph.Max(graph.StopGradient(propensities), graph.MulScalar(b.Numbers["frequency"], propensityFloor))
	}
	omc = graph.Mul(omc, graph.ReduceAllSum(b.Mask)) // Eq. 4 is a sum, where Eq. 2 is a mean
	pu := risk.Weighted(risk.LogLoss, logits, graph.Div(labels, divisor), graph.OnesLike(labels), b.Mask).Unbiased()
	pmc := risk.PriorMatching(graph.Sigmoid(logits), prior, b.Mask)
	total := graph.Add(pu, graph.Add(graph.Mul(b.Numbers["pmc"], pmc), graph.Mul(b.Numbers["omc"], omc)))
	return total, []*graph.Node{pu, pmc, omc}
}

// outputs returns the logits and the propensities. The idle network passes no gradient to the shared representation.
func (d deepSPUGraph) outputs(b train.Batch) (logits, propensities *graph.Node) {
	live := d.body.Graph(b.Weights, b.Inputs, b.Steps)
	var frozen *graph.Node
	if d.frozenCopy {
		frozen = d.body.Graph(b.Snapshot, b.Inputs, b.Steps)
	}
	readBy := func(reader string) *graph.Node {
		moves := b.Numbers[reader]
		if frozen != nil {
			return network.Choose(moves, live, frozen)
		}
		return graph.IdentityWithCustomGradient(live, func(_, v *graph.Node) *graph.Node { return graph.Mul(moves, v) })
	}
	previous := graph.ExpandAxes(b.Columns["previous"], 0)
	remembered := d.memory.Graph(b.Weights, previous, b.Steps)
	logits = network.ClassifierHead.Graph(b.Weights, readBy(network.Classifier))
	learned := graph.Sigmoid(network.PropensityHead.Graph(b.Weights, readBy(network.Propensity), remembered, previous))
	return logits, network.Choose(b.Numbers["constant"], b.Numbers["frequency"], learned)
}
