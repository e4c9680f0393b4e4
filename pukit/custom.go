package pukit

import (
	"cmp"
	"reflect"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn/custom"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Custom trains a risk of your own, a network of your own, or both. It is the trainer of [UPU], [NNPU], [VPU]
// and [DistPU], and like them it works in sweeps, figures, model files and putest. In a notebook its fits are cached,
// unless Risk or Network holds a closure or reads a top-level variable.
type Custom struct {
	Name    string         // "" means "Custom"
	Risk    risk.Objective // nil means risk.NNPU{}
	Network Network        // nil means the one that Training describes
	Prior   float64        // 0 means that it is estimated
	// PriorFree says that Risk reads neither Prior nor AsPositive, so that none is estimated for it.
	// The model then has none: see [Model.Prior].
	PriorFree bool
	Balanced  bool // Risk gives both classes the same weight, so the probabilities are as if the prior were 0.5
	Training
}

// Traits implements [Learner].
func (l Custom) Traits() Traits {
	if l.Network != nil { // before Fit looks in the cache, where a model may name it
		custom.Register(reflect.TypeOf(l.Network), adaptNetwork)
	}
	return Traits{Name: cmp.Or(l.Name, "Custom"), Prior: l.Prior, NeedsPrior: !l.PriorFree}
}

// Learn implements [Learner].
func (l Custom) Learn(job Job) (Result, error) {
	body := custom.Learner{Risk: l.Risk, Balanced: l.Balanced, Training: network.Training(l.Training)}
	if l.Network != nil {
		body.Network = usersNetwork{l.Network}
	}
	return job.run(body.Learn)
}

// A Network is a classifier of your own for [Custom], written as a GoMLX graph. It must score each row
// by that row alone, in sequences too, and keep its settings in exported fields.
type Network interface {
	// Logits turns scaled inputs, [inputs, rows], into one logit a row.
	Logits(w Weights, inputs *graph.Node) *graph.Node
}

// RegisterNetwork lets [LoadModel] read models of that network in a program that has not fitted one.
func RegisterNetwork[N Network]() { custom.Register(reflect.TypeFor[N](), adaptNetwork) }

type usersNetwork struct{ inner Network }

func adaptNetwork(value any) custom.Network {
	own, _ := value.(Network)
	return usersNetwork{own}
}

func (n usersNetwork) Logits(w custom.Weights, inputs *graph.Node) *graph.Node {
	return n.inner.Logits(Weights{w}, inputs)
}

func (n usersNetwork) Unwrap() any { return n.inner }

// Weights gives a [Network] its trainable matrices. Asking for a name makes the matrix, and asking again shares it.
type Weights struct{ inner custom.Weights }

// Matrix returns the named weights, which start uniform within ±1/√columns.
func (w Weights) Matrix(name string, rows, columns int) *graph.Node {
	return w.inner.Sized(name, rows, columns, columns)
}

// Dense is a linear layer with a bias: it turns x, [inputs, rows], into [units, rows].
func (w Weights) Dense(name string, x *graph.Node, units int) *graph.Node {
	inputs := x.Shape().Dim(0)
	return graph.Add(MatMul(w.Matrix(name+"/weight", units, inputs), x), w.inner.Sized(name+"/bias", units, 1, inputs))
}

// MatMul is the matrix product of w, [outputs, inputs], and x, [inputs, rows]. Its gradient is far faster than that of GoMLX's own.
func MatMul(w, x *graph.Node) *graph.Node { return nn.Multiply(w, x) }
