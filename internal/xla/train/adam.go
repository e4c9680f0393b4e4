package train

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/pukit-go/pukit/internal/xla/nn"
)

const beta1, beta2, epsilon = 0.9, 0.999, 1e-8

// A layout lays all weights end to end in the order of their names, which keeps each network's together.
type layout struct {
	names    []string
	shapes   [][2]int       // with any padding, whose weights start at zero and stay there
	columns  map[string]int // without it
	networks []string
	sizes    []int // of each network
	gated    bool
}

func newLayout(job Job) layout {
	l := layout{names: slices.Sorted(maps.Keys(job.Weights)), columns: map[string]int{}, gated: job.Gated}
	for _, name := range l.names {
		m := job.Weights[name]
		l.columns[name] = m.Columns
		if name == job.InputWeights {
			m.Columns = job.inputs()
		}
		l.shapes = append(l.shapes, [2]int{m.Rows, m.Columns})
		if network, _, _ := strings.Cut(name, "/"); !slices.Contains(l.networks, network) {
			l.networks, l.sizes = append(l.networks, network), append(l.sizes, 0)
		}
		l.sizes[len(l.sizes)-1] += m.Rows * m.Columns
	}
	return l
}

func (l layout) flatten(weights nn.Weights) []float32 {
	var flat []float32
	l.each(func(name string, _, columns, _, _ int) {
		for row := range slices.Chunk(weights[name].Values, l.columns[name]) {
			flat = append(append(flat, row...), make([]float32, columns-len(row))...)
		}
	})
	return flat
}

// each calls visit with every matrix's name, shape and place in the flat vector.
func (l layout) each(visit func(name string, rows, columns, from, to int)) {
	from := 0
	for i, name := range l.names {
		rows, columns := l.shapes[i][0], l.shapes[i][1]
		visit(name, rows, columns, from, from+rows*columns)
		from += rows * columns
	}
}

func (l layout) unflatten(flat []float32) nn.Weights {
	weights := nn.Weights{}
	l.each(func(name string, rows, columns, from, to int) {
		m := nn.Matrix{Rows: rows, Columns: l.columns[name]}
		for row := range slices.Chunk(flat[from:to], columns) {
			m.Values = append(m.Values, row[:m.Columns]...)
		}
		weights[name] = m
	})
	if l.gated {
		return weights.Unstacked()
	}
	return weights
}

func (l layout) nodes(flat *Node) nn.Nodes {
	nodes := nn.Nodes{}
	l.each(func(name string, rows, columns, from, to int) {
		nodes[name] = Reshape(Slice(flat, AxisRange(from, to)), rows, columns)
	})
	return nodes
}

func (l layout) gradient(cost *Node, nodes nn.Nodes) *Node {
	var weights, flat []*Node
	for _, name := range l.names {
		weights = append(weights, nodes[name])
	}
	for _, g := range Gradient(cost, weights...) {
		flat = append(flat, Reshape(g, -1))
	}
	return Concatenate(flat, 0)
}

// adamClock counts each network's updates. A zero gradient would not freeze a network under Adam:
// its moments and its count must stand still too.
type adamClock map[string]float64

// tick returns three numbers for each network: whether it moves, its step size, and its second moment's correction.
func (c adamClock) tick(networks, frozen []string, rate float64) []float32 {
	var controls []float32
	for _, network := range networks {
		if slices.Contains(frozen, network) {
			controls = append(controls, 0, 0, 1)
			continue
		}
		c[network]++
		controls = append(controls, 1, float32(rate/(1-math.Pow(beta1, c[network]))), float32(1/(1-math.Pow(beta2, c[network]))))
	}
	return controls
}

// adam makes one update (Kingma and Ba 2015) under the controls that tick gave.
func (l layout) adam(weights, first, second, gradient, controls *Node) (newWeights, newFirst, newSecond *Node) {
	control := func(k int) *Node {
		place, spread, from := Iota(weights.Graph(), shapes.Make(dtypes.Int32, weights.Shape().Size()), 0), ZerosLike(weights), 0
		for i, size := range l.sizes {
			spread = Where(GreaterOrEqual(place, Const(weights.Graph(), int32(from))), Reshape(Slice(controls, AxisElem(3*i+k))), spread)
			from += size
		}
		return spread
	}
	moves := control(0)
	first = Add(first, Mul(MulScalar(moves, 1-beta1), Sub(gradient, first)))
	second = Add(second, Mul(MulScalar(moves, 1-beta2), Sub(Square(gradient), second)))
	step := Div(Mul(control(1), first), AddScalar(Sqrt(Mul(control(2), second)), epsilon))
	return Sub(weights, step), first, second
}
