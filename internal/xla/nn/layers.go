package nn

import (
	"fmt"
	"math"
	"math/rand/v2"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// A Kind is a type of hidden layer.
type Kind string

// The kinds of hidden layer.
const (
	GRU        Kind = "gru"
	Rectified  Kind = "relu"
	Hyperbolic Kind = "tanh"
)

var gruGateNames = []string{"reset", "update", "candidate"}

// Layers is a stack of hidden layers of one kind and width. With Depth 0 it passes its inputs through.
type Layers struct {
	Name   string `json:"name"`
	Kind   Kind   `json:"kind"`
	Inputs int    `json:"inputs"`
	Width  int    `json:"width"`
	Depth  int    `json:"depth"`
}

// Outputs is the number of units that the stack gives.
func (l Layers) Outputs() int { return l.inputsOf(l.Depth) }

func (l Layers) inputsOf(layer int) int {
	if layer == 0 {
		return l.Inputs
	}
	return l.Width
}

// name names one of a layer's matrices. The gate is empty outside a GRU.
func (l Layers) name(layer int, gate, part string) string {
	if gate != "" {
		part = gate + "_" + part
	}
	return fmt.Sprintf("%s/%d/%s", l.Name, layer+1, part)
}

func (l Layers) gates() []string {
	if l.Kind == GRU {
		return gruGateNames
	}
	return []string{""}
}

// matrices calls visit for each matrix of one layer.
func (l Layers) matrices(layer int, visit func(name string, rows, columns int)) {
	for _, gate := range l.gates() {
		visit(l.name(layer, gate, "input"), l.Width, l.inputsOf(layer))
		visit(l.name(layer, gate, "bias"), l.Width, 1)
		if l.Kind == GRU {
			visit(l.name(layer, gate, "state"), l.Width, l.Width)
		}
	}
	if l.Kind == GRU {
		visit(l.name(layer, "candidate", "state_bias"), l.Width, 1)
	}
}

// Init draws the stack's first weights as PyTorch does: a GRU's by its width, a dense layer's by its inputs.
func (l Layers) Init(w Weights, rng *rand.Rand) {
	for layer := range l.Depth {
		size := l.inputsOf(layer)
		if l.Kind == GRU {
			size = l.Width
		}
		l.matrices(layer, func(name string, rows, columns int) {
			w.Uniform(name, rows, columns, 1/math.Sqrt(float64(size)), rng)
		})
	}
}

// Check reports whether w holds every matrix of the stack in its shape.
func (l Layers) Check(w Weights) (err error) {
	if l.Depth < 0 || l.Kind != GRU && l.Kind != Rectified && l.Kind != Hyperbolic {
		return fmt.Errorf("there is no network of %d layers of kind %q", l.Depth, l.Kind)
	}
	for layer := 0; layer < l.Depth && err == nil; layer++ {
		l.matrices(layer, func(name string, rows, columns int) {
			if err == nil {
				err = w.check(name, rows, columns)
			}
		})
	}
	return err
}

// InputWeights names the matrix that reads the stack's inputs in a graph, if there is one.
func (l Layers) InputWeights() string {
	switch {
	case l.Depth == 0:
		return ""
	case l.Kind == GRU:
		return l.name(0, "gates", "input")
	}
	return l.name(0, "", "input")
}

// Graph applies the stack to x, [inputs, steps*batch]. The nodes are those of [Weights.Stacked].
func (l Layers) Graph(w Nodes, x *Node, steps int) *Node {
	for layer := range l.Depth {
		of := func(gate, part string) *Node { return w[l.name(layer, gate, part)] }
		switch l.Kind {
		case GRU:
			x = gru(of("gates", "input"), of("gates", "state"), of("gates", "bias"), x, steps)
		case Rectified:
			x = MaxScalar(affine(of("", "input"), of("", "bias"), x), 0)
		case Hyperbolic:
			x = Tanh(affine(of("", "input"), of("", "bias"), x))
		}
	}
	return x
}

// A Head turns units into one logit a row.
type Head string

func (h Head) weight() string { return string(h) + "/weight" }

// Bias names the head's bias, a 1 × 1 matrix.
func (h Head) Bias() string { return string(h) + "/bias" }

// Init draws the head's weights from (-bound, bound).
func (h Head) Init(w Weights, inputs int, bound, bias float64, rng *rand.Rand) {
	w.Uniform(h.weight(), 1, inputs, bound, rng)
	w.SetNumber(h.Bias(), bias)
}

// Check reports whether w holds the head.
func (h Head) Check(w Weights, inputs int) error {
	if err := w.check(h.weight(), 1, inputs); err != nil {
		return err
	}
	return w.check(h.Bias(), 1, 1)
}

// Graph returns the logits, [rows], of the given groups of units, each [units, rows].
func (h Head) Graph(w Nodes, groups ...*Node) *Node {
	logits, used := w[h.Bias()], 0
	for _, x := range groups {
		units := x.Shape().Dim(0)
		logits = Add(logits, matMul(SliceAxis(w[h.weight()], 1, AxisRange(used, used+units)), x))
		used += units
	}
	return Reshape(logits, -1)
}
