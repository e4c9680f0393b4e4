package train

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/engine/enginetest"
	"github.com/pukit-go/pukit/internal/xla/nn"
)

// bowl minimises (a·b − target)², where network "b" is frozen in two steps of every three.
func bowl(rate float64) Job {
	weights := nn.Weights{}
	weights.SetNumber("a/w", 0.5)
	weights.SetNumber("b/w", -1)
	return Job{
		Objective: Objective{Key: "bowl", Terms: []string{"old"}, Cost: func(b Batch) (*graph.Node, []*graph.Node) {
			miss := graph.Sub(graph.Reshape(graph.Mul(b.Weights["a/w"], b.Weights["b/w"])), b.Numbers["target"])
			return graph.Square(miss), []*graph.Node{graph.Reshape(b.Snapshot["a/w"])}
		}},
		Plan: func(step int) Phase {
			phase := Phase{Numbers: map[string]float64{"target": 2}, Snapshot: step%5 == 0}
			if step%3 != 1 {
				phase.Frozen = []string{"b"}
			}
			return phase
		},
		Weights: weights, Rows: Rows{Inputs: []float32{0}, Width: 1}, Steps: 30, Batch: 1, Window: 1, LearningRate: rate,
		Decay: func(name string) float64 { return map[string]float64{"a/w": 0.2}[name] },
		Rand:  rand.New(rand.NewPCG(1, 1)), Record: func(string, map[string]float64) {},
	}
}

func TestAdamMatchesItsDefinitionWithAFrozenNetwork(t *testing.T) {
	enginetest.OnEach(t, func(t *testing.T, e *engine.Engine) {
		job := bowl(0.1)
		var recorded []map[string]float64
		job.Record = func(_ string, terms map[string]float64) { recorded = append(recorded, terms) }
		got, err := Run(t.Context(), e, job)
		if err != nil {
			t.Fatal(err)
		}
		w, old := [2]float64{0.5, -1}, 0.0
		var m, v, n [2]float64
		for step := range job.Steps {
			miss := w[0]*w[1] - 2
			if step%5 == 0 {
				old = w[0]
			}
			if math.Abs(recorded[step]["cost"]-miss*miss) > 1e-3 || math.Abs(recorded[step]["old"]-old) > 1e-4 {
				t.Fatalf("step %d recorded %v, want cost %v and old %v", step, recorded[step], miss*miss, old)
			}
			for i, g := range []float64{2*miss*w[1] + 0.2*w[0], 2 * miss * w[0]} {
				if i == 1 && step%3 != 1 {
					continue
				}
				n[i]++
				m[i], v[i] = 0.9*m[i]+0.1*g, 0.999*v[i]+0.001*g*g
				w[i] -= 0.1 * (1 - float64(step)/30) * m[i] / (1 - math.Pow(0.9, n[i])) / (math.Sqrt(v[i]/(1-math.Pow(0.999, n[i]))) + 1e-8)
			}
		}
		if math.Abs(got.Number("a/w")-w[0]) > 1e-4 || math.Abs(got.Number("b/w")-w[1]) > 1e-4 {
			t.Errorf("got %v, want %v", got, w)
		}
	})
}

func TestDivergenceNamesTheStepAndTheRate(t *testing.T) {
	_, err := Run(t.Context(), enginetest.Open(t, engine.CPU), bowl(1e30))
	if err == nil || !strings.Contains(err.Error(), "diverged at step 2") || !strings.Contains(err.Error(), "1e+30") {
		t.Errorf("got %v", err)
	}
}

func TestWindowsStayInOneSequenceAndCoverRowsEqually(t *testing.T) {
	const window, batch, draws = 4, 50, 400
	sequenceOf := []int{0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2}
	sample, rng := windowSampler([]int{1, 9, 3}, window), rand.New(rand.NewPCG(1, 2))
	rows, mask, seen := make([]int, window*batch), make([]float32, window*batch), make([]float64, len(sequenceOf))
	for range draws {
		sample(rng, rows, mask)
		for i, row := range rows {
			seen[row] += float64(mask[i])
			if i >= batch && mask[i] == 1 && (mask[i-batch] != 1 || row != rows[i-batch]+1 || sequenceOf[row] != sequenceOf[row-1]) {
				t.Fatalf("row %d follows row %d", row, rows[i-batch])
			}
		}
	}
	want := float64(draws*batch*window) / float64(len(sequenceOf)+3*(window-1))
	for row, times := range seen {
		if math.Abs(times/want-1) > 0.06 {
			t.Errorf("row %d was seen %v times, want about %v", row, times, want)
		}
	}
}

func TestRareRowsAreInEveryBatchWithoutBias(t *testing.T) {
	rare := make([]bool, 1000)
	rare[3], rare[500] = true, true
	rows, mask := make([]int, 64), make([]float32, 64)
	rowSampler(len(rare), rare)(rand.New(rand.NewPCG(1, 2)), rows, mask)
	var drawn, weight, total float64
	for i, row := range rows {
		total += float64(mask[i])
		if rare[row] {
			drawn++
			weight += float64(mask[i])
		}
	}
	if drawn != 16 || math.Abs(weight/total-0.002) > 1e-6 {
		t.Errorf("%v rare rows with a share %v of the weight, want 16 with 0.002", drawn, weight/total)
	}
}
