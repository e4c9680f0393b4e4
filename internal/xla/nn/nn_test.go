package nn

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/engine/enginetest"
)

const head Head = "head"

func randomWeights(l Layers) Weights {
	w, rng := Weights{}, rand.New(rand.NewPCG(1, 2))
	l.Init(w, rng)
	head.Init(w, l.Outputs(), 1, 0.3, rng)
	return w
}

// plainLogits is the network from its textbook equations, in float64, on one sequence.
func plainLogits(l Layers, w map[string][]float64, rows [][]float64) (logits []float64) {
	affine := func(matrix, bias string, x []float64, unit int) (sum float64) {
		if bias != "" {
			sum = w[bias][unit]
		}
		for j, v := range x {
			sum += w[matrix][unit*len(x)+j] * v
		}
		return sum
	}
	states := make([][]float64, l.Depth)
	for _, x := range rows {
		for layer, h := range states {
			if h == nil {
				h = make([]float64, l.Width)
			}
			next := make([]float64, l.Width)
			for u := range next {
				in := func(gate string) float64 {
					return affine(l.name(layer, gate, "input"), l.name(layer, gate, "bias"), x, u)
				}
				switch l.Kind {
				case Rectified:
					next[u] = max(in(""), 0)
				case Hyperbolic:
					next[u] = math.Tanh(in(""))
				case GRU:
					r := numeric.Sigmoid(in("reset") + affine(l.name(layer, "reset", "state"), "", h, u))
					z := numeric.Sigmoid(in("update") + affine(l.name(layer, "update", "state"), "", h, u))
					n := math.Tanh(in("candidate") + r*affine(l.name(layer, "candidate", "state"), l.name(layer, "candidate", "state_bias"), h, u))
					next[u] = (1-z)*n + z*h[u]
				}
			}
			states[layer], x = next, next
		}
		logits = append(logits, affine(head.weight(), head.Bias(), x, 0))
	}
	return logits
}

var stacks = []Layers{
	{"body", GRU, 3, 4, 2}, {"body", GRU, 2, 17, 1}, {"body", GRU, 1, 15, 1}, {"body", Rectified, 3, 5, 2}, {"body", Hyperbolic, 3, 4, 1}, {"body", Rectified, 3, 4, 0},
}

func TestGraphsAndTheirGradientsMatchTheEquations(t *testing.T) {
	const steps, batch = 5, 2
	for _, l := range stacks {
		w := randomWeights(l).Stacked()
		names, inputs := slices.Sorted(maps.Keys(w)), l.Inputs*steps*batch
		x := enginetest.Normal(1, inputs, 1)
		places := Weights{} // of each weight in x
		for _, name := range names {
			m := Matrix{Rows: w[name].Rows, Columns: w[name].Columns}
			for _, v := range w[name].Values {
				m.Values, x = append(m.Values, float32(len(x))), append(x, float64(v))
			}
			places[name] = m
		}
		places = places.Unstacked()
		build := func(x *graph.Node) *graph.Node {
			nodes, at := Nodes{}, inputs
			for _, name := range names {
				nodes[name] = graph.Reshape(graph.Slice(x, graph.AxisRange(at, at+len(w[name].Values))), w[name].Rows, -1)
				at += len(w[name].Values)
			}
			units := l.Graph(nodes, graph.Reshape(graph.Slice(x, graph.AxisRange(0, inputs)), l.Inputs, -1), steps)
			return graph.ReduceAllSum(graph.Square(head.Graph(nodes, units)))
		}
		plain := func(x []float64) (sum float64) {
			values := map[string][]float64{}
			for name, m := range places {
				for _, at := range m.Values {
					values[name] = append(values[name], x[int(at)])
				}
			}
			for b := range batch {
				rows := make([][]float64, steps)
				for i := range steps * l.Inputs {
					rows[i%steps] = append(rows[i%steps], x[i*batch+b])
				}
				for _, z := range plainLogits(l, values, rows) {
					sum += z * z
				}
			}
			return sum
		}
		t.Run(fmt.Sprint(l), func(t *testing.T) {
			enginetest.OnEach(t, func(t *testing.T, e *engine.Engine) { enginetest.Agree(t, e, x, build, plain) })
		})
	}
}

func TestSteppersMatchTheEquations(t *testing.T) {
	for _, l := range stacks {
		w, values := randomWeights(l), map[string][]float64{}
		for name, m := range w {
			for _, v := range m.Values {
				values[name] = append(values[name], float64(v))
			}
		}
		rows := slices.Collect(slices.Chunk(enginetest.Normal(2, 40*l.Inputs, 2), l.Inputs))
		stepper, read := l.Stepper(w), head.Reader(w)
		for range 2 {
			for i, want := range plainLogits(l, values, rows) {
				if got := read(stepper.Step(enginetest.Float32s(rows[i]))); math.Abs(got-want) > 1e-5 {
					t.Fatalf("%v: row %d has logit %v, want %v", l, i, got, want)
				}
			}
			stepper.Reset()
		}
	}
}

func TestAGRUsGraphDoesNotGrowWithItsSteps(t *testing.T) {
	e, l := enginetest.Open(t, engine.CPU), Layers{"body", GRU, 1, 2, 1}
	size := func(steps int) (nodes int) {
		_, err := e.Evaluate(engine.Program{Key: "size", Build: func(in []*graph.Node) []*graph.Node {
			w := Nodes{}
			for name, m := range randomWeights(l).Stacked() {
				w[name] = graph.Reshape(graph.Const(in[0].Graph(), m.Values), m.Rows, m.Columns)
			}
			out := graph.Gradient(graph.ReduceAllSum(l.Graph(w, in[0], steps)), in[0])
			nodes = len(in[0].Graph().Nodes())
			return out
		}}, engine.Tensor(make([]float32, 2*steps), 1, 2*steps))
		if err != nil {
			t.Fatal(err)
		}
		return nodes
	}
	if short, long := size(8), size(800); short != long {
		t.Errorf("%d nodes for 8 steps and %d for 800", short, long)
	}
}

func TestScalerFindsThePrincipalAxes(t *testing.T) {
	const rows, width, components = 1500, 6, 2
	raw := mat.NewDense(rows, width, nil)
	raw.Mul(mat.NewDense(rows, width, enginetest.Normal(3, rows*width, 1)), mat.NewDense(width, width, enginetest.Normal(4, width*width, 1)))
	columns, standard := make([][]float64, width), mat.NewDense(rows, width, nil)
	for j := range columns {
		columns[j] = mat.Col(nil, j, raw)
		mean, sd := stat.PopMeanStdDev(columns[j], nil)
		for i, v := range columns[j] {
			standard.Set(i, j, (v-mean)/sd)
		}
	}
	var svd stat.PC
	svd.PrincipalComponents(standard, nil)
	variances := svd.VarsTo(nil)[:components]

	scaler, err := NewScaler(columns).Project(t.Context(), enginetest.Open(t, engine.CPU), columns, components)
	if err != nil {
		t.Fatal(err)
	}
	read, projected := scaler.Reader(columns), make([][]float64, components)
	for row := range rows {
		for k, v := range read(row) {
			projected[k] = append(projected[k], float64(v))
		}
	}
	for k, values := range projected {
		mean, variance := stat.PopMeanVariance(values, nil)
		if want := variances[k] / stat.Mean(variances, nil); math.Abs(mean) > 1e-4 || math.Abs(variance-want) > 1e-3 {
			t.Errorf("component %d has mean %v and variance %v, want 0 and %v", k, mean, variance, want)
		}
	}
}

func TestIteratedAxesHoldNearlyAllThatExactOnesDo(t *testing.T) {
	const width, components = 150, 8
	for _, rows := range []int{700, 20} { // the second leaves fewer directions than are iterated
		raw := mat.NewDense(rows, width, nil)
		raw.Mul(mat.NewDense(rows, width, enginetest.Normal(5, rows*width, 1)), mat.NewDense(width, width, enginetest.Normal(6, width*width, 1)))
		columns := make([][]float64, width)
		for j := range columns {
			columns[j] = mat.Col(nil, j, raw)
		}
		var correlation mat.SymDense
		stat.CorrelationMatrix(&correlation, raw, nil)
		var eigen mat.EigenSym
		eigen.Factorize(&correlation, false)
		want := stat.Mean(eigen.Values(nil)[width-components:], nil)

		scaler, err := NewScaler(columns).Project(t.Context(), enginetest.Open(t, engine.CPU), columns, components)
		if err != nil {
			t.Fatal(err)
		}
		got := 0.0
		for values := range slices.Chunk(scaler.Axes.Values, width) {
			axis := mat.NewVecDense(width, nil)
			for j, v := range values {
				axis.SetVec(j, float64(v))
			}
			got += mat.Inner(axis, &correlation, axis) / mat.Dot(axis, axis) / components
		}
		if !(got > 0.99*want && got < 1.0001*want) {
			t.Errorf("%d rows: the axes' mean variance is %v, and the exact ones' %v", rows, got, want)
		}
	}
}

func TestAReaderGivesTheSameRowsInAnyOrder(t *testing.T) {
	const rows = 70
	columns := slices.Collect(slices.Chunk(enginetest.Normal(7, 3*rows, 1), rows))
	scaler := NewScaler(columns)
	read := scaler.Reader(columns)
	order := rand.New(rand.NewPCG(1, 2)).Perm(rows)
	for _, row := range slices.Concat(order, slices.Sorted(slices.Values(order))) {
		for j, got := range read(row) {
			if want := float32((columns[j][row] - scaler.Means[j]) * scaler.Scales[j]); got != want {
				t.Fatalf("row %d, column %d is %v, want %v", row, j, got, want)
			}
		}
	}
}
