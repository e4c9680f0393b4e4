package risk_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/engine/enginetest"
	"github.com/pukit-go/pukit/pukit/risk"
)

// A case-control batch of six rows with one input each, for a classifier z = θ0·x + θ1.
var (
	inputs       = []float64{1.5, 0.4, -1, 0.2, 2, -0.6}
	batchLabels  = []float64{1, 1, 0, 0, 0, 0}
	batchWeights = []float64{0.5, 0.5, 1.25, 1.25, 1.25, 1.25}
	theta        = []float64{0.8, -0.3}
)

const share, rise = 0.7, 0.6

func batchAt(theta *Node) risk.Batch {
	g := theta.Graph()
	constant := func(v float64) *Node { return Const(g, float32(v)) }
	b := risk.Batch{
		Labels: Const(g, enginetest.Float32s(batchLabels)), Mask: Const(g, enginetest.Float32s(batchWeights)), Prior: constant(prior),
		Inputs: Reshape(Const(g, enginetest.Float32s(inputs)), 1, -1), Steps: 1, Record: func(string, *Node) {},
		Numbers: map[string]*Node{"share": constant(share), "warm": constant(1), "rise": constant(rise)},
		Classify: func(x *Node) *Node {
			return Add(Mul(Slice(theta, AxisElem(0)), Reshape(x, -1)), Slice(theta, AxisElem(1)))
		},
	}
	b.Logits, b.AsPositive, b.InPopulation = b.Classify(b.Inputs), MulScalar(b.Labels, prior*6), MulScalar(OneMinus(b.Labels), 6.0/5)
	return b
}

func probability(theta []float64, x float64) float64 { return sigmoid(theta[0]*x + theta[1]) }

func over(xs []float64, theta []float64, f func(g float64) float64) (mean float64) {
	for _, x := range xs {
		mean += f(probability(theta, x)) / float64(len(xs))
	}
	return mean
}

func identity(g float64) float64 { return g }

func crossEntropy(g, target float64) float64 { return -target*math.Log(g) - (1-target)*math.Log(1-g) }

// The targets of Mixup are constants of a step, so they stay at theta while at moves.
func plainVPU(at []float64) float64 {
	cost := math.Log(over(inputs[2:], at, identity)) - over(inputs[:2], at, math.Log)
	for i, x := range inputs[:2] {
		other := inputs[5-i]
		gap := math.Log(share+(1-share)*probability(theta, other)) - math.Log(probability(at, share*x+(1-share)*other))
		cost += 0.3 * gap * gap / 2
	}
	return cost
}

func plainDistPU(at []float64) float64 {
	cost := 2*prior*math.Abs(over(inputs[:2], at, identity)-1) + math.Abs(over(inputs[2:], at, identity)-prior) +
		rise*0.1*over(inputs[2:], at, func(g float64) float64 { return crossEntropy(g, g) })
	var sum, weights float64
	for i, x := range inputs {
		guess := func(i int) float64 { return max(batchLabels[i], probability(theta, inputs[i])) }
		g, weight := probability(at, share*x+(1-share)*inputs[5-i]), batchWeights[i]*batchWeights[5-i]
		sum += weight * (2*(share*crossEntropy(g, guess(i))+(1-share)*crossEntropy(g, guess(5-i))) + 0.2*crossEntropy(g, g))
		weights += weight
	}
	return cost + sum/weights
}

func plainUPU(at []float64) float64 {
	asNegative := func(g float64) float64 { return crossEntropy(g, 0) }
	return -prior*over(inputs[:2], at, math.Log) + over(inputs[2:], at, asNegative) - prior*over(inputs[:2], at, asNegative)
}

func TestObjectivesMatchTheirPapers(t *testing.T) {
	enginetest.OnEach(t, func(t *testing.T, e *engine.Engine) {
		for objective, plain := range map[risk.Objective]func([]float64) float64{
			risk.UPU{}: plainUPU, risk.NNPU{}: plainUPU, // the negative part is above zero here
			risk.VPU{Mixup: 0.3}: plainVPU,
			risk.DistPU{Entropy: 0.1, Mixup: 2, MixedEntropy: 0.2}: plainDistPU,
		} {
			t.Logf("%#v", objective)
			enginetest.Agree(t, e, theta, func(theta *Node) *Node { return objective.Cost(batchAt(theta)) }, plain)
		}
	})
}

func TestABatchWithNoLabeledRowStaysFinite(t *testing.T) {
	deepSPU := risk.Func(func(b risk.Batch) *Node {
		labeled, unlabeled := risk.ObservationMatching(b.Logits, MulScalar(OnesLike(b.Logits), 0.5), b.Labels, b.Mask)
		return Add(Add(labeled, unlabeled), Add(b.Parts(risk.LogLoss).NonNegative(), risk.PriorMatching(Sigmoid(b.Logits), b.Prior, b.Mask)))
	})
	objectives := []risk.Objective{
		risk.UPU{}, risk.NNPU{}, risk.NNPU{Balanced: true}, risk.VPU{Mixup: 0.3}, risk.DistPU{Entropy: 0.1, Mixup: 2, MixedEntropy: 0.2}, deepSPU,
	}
	enginetest.OnEach(t, func(t *testing.T, e *engine.Engine) {
		for i, objective := range objectives {
			out, err := e.Evaluate(engine.Program{Key: fmt.Sprint(t.Name(), i), Build: func(in []*Node) []*Node {
				b := batchAt(in[0])
				b.Labels, b.AsPositive, b.InPopulation = ZerosLike(b.Labels), ZerosLike(b.Labels), OnesLike(b.Labels)
				cost := objective.Cost(b)
				return []*Node{cost, Gradient(cost, in[0])[0]}
			}}, engine.Tensor(enginetest.Float32s(theta)))
			if err != nil {
				t.Fatal(err)
			}
			if sum := float64(out[0][0] + out[1][0] + out[1][1]); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("%#v has the cost %v and the gradient %v", objective, out[0], out[1])
			}
		}
	})
}

func TestDistPUWarmsUp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	early, late := risk.DistPU{}.Schedule(0.3, rng), risk.DistPU{}.Schedule(1, rng)
	if early["warm"] != 0 || early["rise"] != 0 || late["warm"] != 1 || math.Abs(late["rise"]-1) > 1e-9 || early["share"] == late["share"] {
		t.Errorf("the schedule goes from %v to %v", early, late)
	}
}
