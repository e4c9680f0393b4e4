package risk_test

import (
	"math"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/engine/enginetest"
	"github.com/pukit-go/pukit/pukit/risk"
)

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// The last two rows are padding, with values that would show if they were counted.
var (
	labels       = []float64{1, 0, 0, 1, 0, 0, 1, 0}
	propensities = []float64{0.5, 0.3, 0.9, 0.8, 0.1, 0.6, 0.01, 0.99}
	mask         = []float64{1, 1, 1, 1, 1, 1, 0, 0}
)

const realRows, prior = 6, 0.4

func mean(z []float64, f func(row int, g float64) float64) (sum float64) {
	for row := range realRows {
		sum += f(row, sigmoid(z[row])) / realRows
	}
	return sum
}

// plainParts is Eq. 2 of the DeepSPU paper as it is printed.
func plainParts(z []float64) (positive, negative float64) {
	return mean(z, func(i int, g float64) float64 { return -labels[i] / propensities[i] * math.Log(g) }),
		mean(z, func(i int, g float64) float64 {
			if labels[i] == 1 {
				return -(1 - 1/propensities[i]) * math.Log(1-g)
			}
			return -math.Log(1 - g)
		})
}

func TestValuesAndGradientsMatchTheEquations(t *testing.T) {
	vector := func(z *Node, values []float64) *Node { return Const(z.Graph(), enginetest.Float32s(values)) }
	priorOf := func(z *Node) *Node { return Const(z.Graph(), float32(prior)) }
	parts := func(z *Node) risk.Parts {
		return risk.Weighted(risk.LogLoss, z, Div(vector(z, labels), vector(z, propensities)), OnesLike(z), vector(z, mask))
	}
	combine := func(f func(p, n float64) float64) func([]float64) float64 {
		return func(z []float64) float64 { return f(plainParts(z)) }
	}
	cases := map[string]struct {
		graph func(*Node) *Node
		plain func([]float64) float64
	}{
		"unbiased":     {func(z *Node) *Node { return parts(z).Unbiased() }, combine(func(p, n float64) float64 { return p + n })},
		"non-negative": {func(z *Node) *Node { return parts(z).NonNegative() }, combine(func(p, n float64) float64 { return p + max(n, 0) })},
		"corrective": {func(z *Node) *Node { return parts(z).Corrective() }, combine(func(p, n float64) float64 {
			if n < 0 {
				return -n
			}
			return p + n
		})},
		"balanced": {
			func(z *Node) *Node { return parts(z).Balanced(priorOf(z)).Unbiased() },
			combine(func(p, n float64) float64 { return p/0.8 + n/1.2 }),
		},
		"sigmoid loss": {
			func(z *Node) *Node { return risk.Mean(risk.SigmoidLoss(z), vector(z, mask)) },
			func(z []float64) float64 { return mean(z, func(_ int, g float64) float64 { return 1 - g }) },
		},
		"cross-entropy": {
			func(z *Node) *Node { return risk.Mean(risk.CrossEntropy(z, vector(z, propensities)), vector(z, mask)) },
			func(z []float64) float64 {
				return mean(z, func(i int, g float64) float64 {
					return -propensities[i]*math.Log(g) - (1-propensities[i])*math.Log(1-g)
				})
			},
		},
		"prior matching": {
			func(z *Node) *Node { return risk.PriorMatching(Sigmoid(z), priorOf(z), vector(z, mask)) },
			func(z []float64) float64 {
				m := mean(z, func(_ int, g float64) float64 { return g })
				return m*math.Log(m/prior) + (1-m)*math.Log((1-m)/(1-prior))
			},
		},
		"observation matching": {
			func(z *Node) *Node {
				labeled, unlabeled := risk.ObservationMatching(z, vector(z, propensities), vector(z, labels), vector(z, mask))
				return Add(labeled, MulScalar(unlabeled, 3))
			},
			func(z []float64) float64 {
				return mean(z, func(i int, g float64) float64 {
					return -labels[i]*math.Log(g*propensities[i]) - 3*(1-labels[i])*math.Log(1-g*propensities[i])
				})
			},
		},
		"modified logistic": { // the last value stands for a
			func(z *Node) *Node {
				return risk.Mean(risk.ModifiedLogistic(z, Reshape(Slice(z, AxisElem(7))), vector(z, labels)), vector(z, mask))
			},
			func(z []float64) float64 {
				c := sigmoid(z[7])
				return mean(z, func(i int, g float64) float64 { return -labels[i]*math.Log(c*g) - (1-labels[i])*math.Log(1-c*g) })
			},
		},
	}
	fair, overfitted := []float64{0.3, -1, 0, -0.4, 2, 0.7, 9, -0.6}, []float64{5, -4, -3, 4, -5, -3, -9, 1}
	if _, negative := plainParts(overfitted); negative >= 0 {
		t.Fatal("the overfitted logits do not reach the clamp")
	}
	enginetest.OnEach(t, func(t *testing.T, e *engine.Engine) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				enginetest.Agree(t, e, fair, c.graph, c.plain)
				enginetest.Agree(t, e, overfitted, c.graph, c.plain)
			})
		}
	})
}

// Theorem 1 of the DeepSPU paper: over all labelings, the risk's mean is the supervised risk.
func TestWeightedRiskIsUnbiased(t *testing.T) {
	classes, z := []float64{1, 0, 1, 1}, []float64{0.5, -1, -0.2, 2}
	expected := func(z *Node) *Node {
		sum := Const(z.Graph(), float32(0))
		for labeling := range 1 << len(classes) {
			chance, weights := 1.0, make([]float32, len(classes))
			for i, y := range classes {
				if labeling>>i&1 == 1 {
					chance, weights[i] = chance*y*propensities[i], float32(1/propensities[i])
				} else {
					chance *= 1 - y*propensities[i]
				}
			}
			sum = Add(sum, MulScalar(risk.Weighted(risk.LogLoss, z, Const(z.Graph(), weights), OnesLike(z), OnesLike(z)).Unbiased(), chance))
		}
		return sum
	}
	enginetest.Agree(t, enginetest.Open(t, engine.Go), z, expected, func(z []float64) (sum float64) {
		for i, y := range classes {
			sum -= (y*math.Log(sigmoid(z[i])) + (1-y)*math.Log(1-sigmoid(z[i]))) / 4
		}
		return sum
	})
}
