package pukit

import (
	"cmp"
	"fmt"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
)

// DeepSPU learns from sequences whose labels come in runs. A GRU represents the features; from it one network
// gives the probability g, and another, which also reads the earlier labels, gives the propensity q. They take
// turns to minimise
//
//	PU risk + PMC·(prior-matching cost) + OMC·(observation-matching cost)
//
// starting from a constant propensity. Only the classifier is used for prediction; the model's Propensities
// are q on the training rows.
//
// The default departs from the paper's equations where those fail in practice: docs/methods.md gives each reason.
type DeepSPU struct {
	Prior float64 // 0 means that it is estimated
	PMC   float64 // the weight of the prior-matching cost: 1, or Off
	OMC   float64 // the weight of the observation-matching cost: 10, or Off

	// Simultaneous trains both networks in every step, so that they take no turns.
	Simultaneous bool
	// AsPrinted uses the paper's Eq. 2 to 5 as they stand. OMC then defaults to 1 and Noise to Off.
	AsPrinted bool
	// SwitchEachEpoch follows the paper's Algorithm 1: a turn lasts an epoch, not ten steps, and the idle network reads
	// a frozen copy of the representation. Epochs then defaults to 200 and LearningRate to 0.001.
	SwitchEachEpoch bool

	Training
}

// turnSteps is the length of a network's turn.
const turnSteps = 10

// warmUp is how many of the steps train the classifier alone: 50, or a quarter of a short run.
func warmUp(steps int) int { return min(50, (steps+3)/4) }

// maxFrequency keeps the logit of the constant propensity finite.
const maxFrequency = 0.99

// Traits implements [Learner].
func (l DeepSPU) Traits() Traits {
	return Traits{Name: "DeepSPU", Prior: l.Prior, NeedsPrior: true, NeedsSequences: true, NeedsOneSample: true}
}

// Learn implements [Learner].
func (l DeepSPU) Learn(job Job) (Result, error) {
	if err := cmp.Or(checkSetting("PMC", l.PMC, 1e38, true), checkSetting("OMC", l.OMC, 1e38, true)); err != nil {
		return Result{}, err
	}
	if l.AsPrinted {
		l.OMC, l.Training = cmp.Or(l.OMC, 1), l.or(Training{Noise: Off})
	}
	if l.SwitchEachEpoch {
		l.Training = l.or(Training{Epochs: 200, LearningRate: 0.001})
	}
	f, err := newNetworkFit(job, l.Training)
	if err != nil {
		return Result{}, err
	}
	frequency, previous := min(job.Data.frequencyAt(job.Prior), maxFrequency), job.Data.previousLabels()
	f.column("label", indicator(job.Data.labels))
	f.column("previous", previous)
	memory := nn.Layers{Name: propensityNetwork, Kind: nn.GRU, Inputs: 1, Width: f.settings.Width, Depth: 1}
	memory.Init(f.weights, f.rng)
	propensityHead.Init(f.weights, f.body.Outputs()+memory.Width+1, f.headBound(), numeric.Logit(frequency), f.rng)

	networks := deepSPUGraph{body: f.body, memory: memory, asPrinted: l.AsPrinted, frozenCopy: l.SwitchEachEpoch}
	objective := train.Objective{Key: fmt.Sprint("DeepSPU", l.AsPrinted, l.SwitchEachEpoch), Terms: []string{"risk", "pmc", "omc"}, Cost: networks.cost}
	if err := f.train(objective, l.plan(f, frequency)); err != nil {
		return Result{}, err
	}

	result := f.result()
	result.Propensities = make([]float64, job.Data.Rows())
	stepper, head := memory.Stepper(f.weights), propensityHead.Reader(f.weights)
	f.walk(func(row int, opens bool, units []float32, _ float64) {
		if opens {
			stepper.Reset()
		}
		label := []float32{float32(previous[row])}
		result.Propensities[row] = numeric.Sigmoid(head(units, stepper.Step(label), label))
	})
	return result, nil
}

// plan warms the classifier up under a constant propensity, then gives turns, the propensity's first.
func (l DeepSPU) plan(f *networkFit, frequency float64) func(step int) train.Phase {
	warm, turn := warmUp(f.settings.Steps), turnSteps
	if l.SwitchEachEpoch {
		turn = f.settings.stepsPerEpoch(f.job.Data)
		warm = turn
	}
	return func(step int) train.Phase {
		phase := train.Phase{Name: "both", Numbers: map[string]float64{
			"prior": f.job.Prior, "frequency": frequency, "pmc": settingOr(l.PMC, 1), "omc": settingOr(l.OMC, 10),
			"constant": 0, classifierNetwork: 1, propensityNetwork: 1,
		}}
		freeze := func(name, network string) {
			phase.Name, phase.Frozen, phase.Numbers[network] = name, []string{network}, 0
		}
		switch {
		case step < warm:
			freeze("warm-up", propensityNetwork)
			phase.Numbers["constant"] = 1
		case l.Simultaneous:
		case (step-warm)/turn%2 == 0:
			freeze("propensity", classifierNetwork)
		default:
			freeze("classifier", propensityNetwork)
		}
		phase.Snapshot = l.SwitchEachEpoch && step%turn == 0
		return phase
	}
}
