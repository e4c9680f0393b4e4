package deepspu

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/engine/enginetest"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
)

// The expected values come from PyTorch's own GRU and autograd, by testdata/deepspu_cost.py.
// Its batch holds rubbish under the padding, which PyTorch never saw.
func TestDeepSPUsCostAndGradientMatchPyTorch(t *testing.T) {
	var want struct {
		Steps, Width int
		Weights      nn.Weights
		Inputs       [][]float32
		Columns      map[string][]float32
		Cases        []struct {
			AsPrinted bool
			Numbers   map[string]float32
			Cost      float32
			Gradients map[string][]float32
		}
	}
	content, err := os.ReadFile("testdata/deepspu_cost.json")
	if err := cmp.Or(err, json.Unmarshal(content, &want)); err != nil || len(want.Cases) == 0 {
		t.Fatal(err)
	}
	enginetest.OnEach(t, func(t *testing.T, e *engine.Engine) {
		for i, c := range want.Cases {
			networks := deepSPUGraph{
				body:   nn.Layers{Name: network.Representation, Kind: nn.GRU, Inputs: len(want.Inputs), Width: want.Width, Depth: 1},
				memory: nn.Layers{Name: network.Propensity, Kind: nn.GRU, Inputs: 1, Width: want.Width, Depth: 1}, asPrinted: c.AsPrinted,
			}
			gradients := nn.Weights{}
			for name, values := range c.Gradients {
				gradients[name] = nn.Matrix{Values: values}
			}
			gradients = gradients.Stacked()
			names := slices.Sorted(maps.Keys(gradients))
			got, err := e.Evaluate(engine.Program{Key: t.Name() + string(rune('a'+i)), Build: func(in []*graph.Node) []*graph.Node {
				g := in[0].Graph()
				b := train.Batch{
					Inputs: graph.Const(g, want.Inputs), Mask: in[0], Steps: want.Steps,
					Weights: nn.Nodes{}, Columns: map[string]*graph.Node{}, Numbers: map[string]*graph.Node{},
				}
				for name, m := range want.Weights.Stacked() {
					b.Weights[name] = graph.Reshape(graph.Const(g, m.Values), m.Rows, m.Columns)
				}
				for name, values := range want.Columns {
					b.Columns[name] = graph.Const(g, values)
				}
				for name, value := range c.Numbers {
					b.Numbers[name] = graph.Const(g, value)
				}
				cost, _ := networks.cost(b)
				var moving []*graph.Node
				for _, name := range names {
					moving = append(moving, b.Weights[name])
				}
				return append(graph.Gradient(cost, moving...), cost)
			}}, engine.Tensor(want.Columns["mask"]))
			if err != nil {
				t.Fatal(err)
			}
			near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 2e-5*(1+math.Abs(float64(b))) }
			if cost := got[len(names)][0]; !near(cost, c.Cost) {
				t.Errorf("case %d: the cost is %v, want %v", i, cost, c.Cost)
			}
			for k, name := range names {
				if !slices.EqualFunc(got[k], gradients[name].Values, near) {
					t.Errorf("case %d: the gradient of %s is %v, want %v", i, name, got[k], gradients[name].Values)
				}
			}
		}
	})
}
