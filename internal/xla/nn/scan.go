package nn

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/pukit-go/pukit/internal/xla/engine"
)

// A scan runs a recurrence along windows, from a zero state.
type scan struct {
	steps     int
	units     int // of the state
	backwards bool
	// A scan records the state that each step starts from, unless this says how many units to record of the state that it leaves.
	leaving int
	// next takes the state and this step's inputs, each [any, batch], and the weights. It runs inside a closure,
	// where GoMLX's cached scalars and reductions fail: it must make its constants with Const, and not reduce.
	next func(state *Node, inputs, weights []*Node) *Node
}

// over takes inputs that are each [any, steps*batch], and returns the record in that layout. It has no gradient.
func (s scan) over(inputs []*Node, weights ...*Node) *Node {
	timed := make([]*Node, len(inputs))
	for i, x := range inputs {
		timed[i] = Reshape(x, x.Shape().Dim(0), s.steps, -1)
	}
	run := s.unrolled
	if engine.CanLoop(timed[0].Graph().Backend()) {
		run = s.looped
	}
	record := run(zeros(timed[0], s.units, timed[0].Shape().Dim(2)), timed, weights)
	return Reshape(record, record.Shape().Dim(0), -1)
}

func (s scan) recorded(state *Node) *Node {
	if s.leaving == 0 {
		return state
	}
	return SliceAxis(state, 0, AxisRange(0, s.leaving))
}

func (s scan) unrolled(state *Node, inputs, weights []*Node) *Node {
	record := make([]*Node, s.steps)
	for t := range record {
		if s.backwards {
			t = s.steps - 1 - t
		}
		now := make([]*Node, len(inputs))
		for k, x := range inputs {
			now[k] = Squeeze(SliceAxis(x, 1, AxisElem(t)), 1)
		}
		record[t] = state
		if state = s.next(state, now, weights); s.leaving > 0 {
			record[t] = s.recorded(state)
		}
	}
	return Stack(record, 1)
}

// looped is a pipeline, because XLA does not vectorise arithmetic that is fused with a slice at a moving place.
// Round i fetches the inputs of step i, makes step i−1, and records the state from before that step.
// A place beyond either end is clamped, so what the first rounds record is written over.
func (s scan) looped(zero *Node, inputs, weights []*Node) *Node {
	g, k, batch := zero.Graph(), len(inputs), zero.Shape().Dim(1)
	corner := func(i *Node) []*Node {
		if s.backwards {
			i = Sub(index(g, s.steps-1), i)
		}
		return []*Node{index(g, 0), i, index(g, 0)}
	}
	lag := 1 + min(s.leaving, 1)
	start := []*Node{zero, zeros(zero, s.recorded(zero).Shape().Dim(0), s.steps, batch)}
	for _, x := range inputs {
		start = append(start, zeros(x, x.Shape().Dim(0), batch))
	}
	return engine.Repeat(index(g, s.steps+lag), slices.Concat(start, inputs, weights), func(i *Node, loop []*Node) []*Node {
		state, record, now, inputs, weights := loop[0], loop[1], loop[2:2+k], loop[2+k:2+2*k], loop[2+2*k:]
		after := []*Node{
			Where(GreaterThan(i, index(g, 0)), s.next(state, now, weights), state),
			DynamicUpdateSlice(record, ExpandAxes(s.recorded(state), 1), corner(Sub(i, index(g, lag)))),
		}
		for _, x := range inputs {
			after = append(after, Squeeze(DynamicSlice(x, corner(i), []int{x.Shape().Dim(0), 1, batch}), 1))
		}
		return slices.Concat(after, inputs, weights)
	})[1]
}

func zeros(like *Node, dimensions ...int) *Node {
	return Zeros(like.Graph(), shapes.Make(like.DType(), dimensions...))
}

func index(g *Graph, i int) *Node { return Const(g, int32(i)) }
