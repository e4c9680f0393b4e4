package train

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/engine"
)

// burstGraph takes the weights, Adam's two moments, the snapshot, the decay and a burst.
// It returns the first three after the burst's steps, and each step's terms.
func (r *run) burstGraph(in []*Node) []*Node {
	count := in[len(in)-1]
	if r.burstSteps == 1 {
		return r.stepGraph(in[:5], Squeeze(in[5], 0), Squeeze(in[6], 0), Squeeze(in[7], 0))
	}
	history := engine.Blank(count.Graph(), r.burstSteps, 1+len(r.Objective.Terms))
	return engine.Repeat(count, slices.Insert(in[:len(in)-1], 3, history), func(step *Node, state []*Node) []*Node {
		history, fixed, drawn := state[3], state[4:6], state[6:]
		out := r.stepGraph(slices.Concat(state[:3], fixed), engine.At(drawn[0], step), engine.At(drawn[1], step), engine.At(drawn[2], step))
		out[3] = engine.WithAt(history, step, out[3])
		return slices.Concat(out, fixed, drawn)
	})[:4]
}

func (r *run) stepGraph(vectors []*Node, inputs, columns, numbers *Node) []*Node {
	weights, first, second, snapshot, decay := vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
	column := func(i int) *Node { return Reshape(SliceAxis(columns, 0, AxisElem(i)), -1) }
	batch := Batch{
		Inputs: Transpose(inputs, 0, 1), Mask: column(0), Steps: r.Window,
		Columns: map[string]*Node{}, Numbers: map[string]*Node{},
		Weights: r.layout.nodes(weights), Snapshot: r.layout.nodes(snapshot),
	}
	for i, name := range r.columns {
		batch.Columns[name] = column(1 + i)
	}
	for i, name := range r.numbers {
		batch.Numbers[name] = Reshape(Slice(numbers, AxisElem(i)))
	}
	cost, terms := r.Objective.Cost(batch)
	gradient := Add(r.layout.gradient(cost, batch.Weights), Mul(decay, weights))
	weights, first, second = r.layout.adam(weights, first, second, gradient, Slice(numbers, AxisRangeToEnd(len(r.numbers))))
	return []*Node{weights, first, second, Stack(append([]*Node{cost}, terms...), 0)}
}
