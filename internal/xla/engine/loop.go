package engine

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// CanLoop reports whether graphs may [Repeat] over slices of a tensor. On GoMLX's Go backend they may not.
func CanLoop(backend backends.Backend) bool {
	return backend.Capabilities().Operations[backends.OpTypeDynamicUpdateSlice]
}

// CanLoop is the function of that name for the engine's backend.
func (e *Engine) CanLoop() bool { return CanLoop(e.backend) }

// Repeat runs body n times. Whatever the body reads goes in state.
func Repeat(n *graph.Node, state []*graph.Node, body func(i *graph.Node, state []*graph.Node) []*graph.Node) []*graph.Node {
	g := n.Graph()
	state = append([]*graph.Node{graph.Const(g, int32(0)), graph.ConvertDType(graph.Reshape(n), dtypes.Int32)}, state...)
	parameters := func() (p []*graph.Node) {
		for _, s := range state {
			p = append(p, graph.Parameter(g, fmt.Sprint("s", len(g.Nodes())), s.Shape())) // named unlike those of outer loops
		}
		return p
	}
	unfinished := graph.NewClosure(g, func(*graph.Graph) []*graph.Node {
		p := parameters()
		return []*graph.Node{graph.LessThan(p[0], p[1])}
	})
	step := graph.NewClosure(g, func(*graph.Graph) []*graph.Node {
		p := parameters()
		return append([]*graph.Node{graph.Add(p[0], graph.Const(g, int32(1))), p[1]}, body(p[0], p[2:])...)
	})
	return graph.While(unfinished, step, state...)[2:]
}

// At is x[i], for an i that [Repeat] gave.
func At(x, i *graph.Node) *graph.Node {
	return graph.Squeeze(graph.DynamicSlice(x, corner(x, i), append([]int{1}, x.Shape().Dimensions[1:]...)), 0)
}

// WithAt returns x with value in place of x[i].
func WithAt(x, i, value *graph.Node) *graph.Node {
	return graph.DynamicUpdateSlice(x, graph.ExpandAxes(value, 0), corner(x, i))
}

func corner(x, i *graph.Node) []*graph.Node {
	return append([]*graph.Node{i}, slices.Repeat([]*graph.Node{graph.Const(x.Graph(), int32(0))}, x.Rank()-1)...)
}

// Blank is a matrix of zeros for a loop to fill. GoMLX's Zeros would leave its scalar in a cache, to fail in the loop's body.
func Blank(g *graph.Graph, rows, columns int) *graph.Node {
	return graph.BroadcastToDims(graph.Const(g, float32(0)), rows, columns)
}
