package linear

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/pukit/risk"
)

// lanes is Folds rounded up to a whole vector register.
const lanes = 8

// slabProgram takes a slab and the parameters, and returns a row of outputs for each block.
var slabProgram = engine.Program{Key: "linear", Build: func(in []*Node) []*Node {
	features, targets, count, parameters := in[0], in[1], in[2], in[3]
	shape := features.Shape()
	if shape.Dim(0) == 1 {
		return []*Node{blockGraph(Squeeze(features, 0), Squeeze(targets, 0), parameters)}
	}
	outputs := engine.Blank(count.Graph(), shape.Dim(0), blockOutputs(shape.Dim(1), shape.Dim(2)))
	return engine.Repeat(count, []*Node{outputs, features, targets, parameters}, func(i *Node, s []*Node) []*Node {
		return append([]*Node{engine.WithAt(s[0], i, blockGraph(engine.At(s[1], i), engine.At(s[2], i), s[3]))}, s[1:]...)
	})[:1]
}}

func blockOutputs(rows, width int) int { return Folds*width + Folds + 1 + rows }

// blockGraph takes a block and the parameters, [width + 2, lanes]: a column of weights and a bias for each fold, then a.
// It returns one vector: the gradient to each fold's weights and to the biases, the summed loss, and each row's held-out logit.
func blockGraph(x, roles, parameters *Node) *Node {
	targets, trains, width := SliceAxis(roles, 0, AxisElem(0)), SliceAxis(roles, 0, AxisRangeToEnd(1)), x.Shape().Dim(1)
	a := Reshape(Slice(parameters, AxisElem(width+1), AxisElem(0)))

	logits := Add(Einsum("ni,if->nf", x, SliceAxis(parameters, 0, AxisRange(0, width))), SliceAxis(parameters, 0, AxisElem(width)))
	logits = Transpose(SliceAxis(logits, 1, AxisRange(0, Folds)), 0, 1)
	loss := ReduceAllSum(Mul(trains, risk.ModifiedLogistic(logits, a, targets)))
	byLogit := Gradient(loss, logits)[0]
	byWeight := Einsum("fn,ni->fi", byLogit, x)
	heldOut := ReduceSum(Mul(OneMinus(trains), logits), 0)
	return Concatenate([]*Node{Reshape(byWeight, -1), ReduceSum(byLogit, 1), Reshape(loss, 1), heldOut}, 0)
}
