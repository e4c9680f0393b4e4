package engine

import "github.com/gomlx/gomlx/pkg/core/graph"

// Trace builds a graph and throws it away, to learn what a graph function asks for without compiling it.
func (e *Engine) Trace(build func(g *graph.Graph)) (err error) {
	defer recoverAs(&err, "building its graph")
	g := e.backend.newGraph("trace")
	defer g.Finalize()
	build(g)
	return nil
}
