// Package deepspu trains DeepSPU: a classifier and a propensity for labels that come in runs.
package deepspu

import (
	"cmp"
	"fmt"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
)

// Learner has the hyperparameters that pukit.DeepSPU documents.
type Learner struct {
	PMC             float64
	OMC             float64
	Simultaneous    bool
	AsPrinted       bool
	SwitchEachEpoch bool
	network.Training
}

// matchingPerLabel is the default weight of PMC for each labeled row that a batch holds on average.
const matchingPerLabel = 1.5

// turnSteps is the length of a network's turn.
const turnSteps = 10

// Learn trains the model.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	if err := cmp.Or(settings.Check("PMC", l.PMC, 1e38, true), settings.Check("OMC", l.OMC, 1e38, true)); err != nil {
		return learn.Result{}, err
	}
	if l.AsPrinted {
		l.PMC, l.Training = cmp.Or(l.PMC, 1), l.Or(network.Training{Noise: settings.Off})
	}
	if l.SwitchEachEpoch {
		l.Training = l.Or(network.Training{Epochs: 200, LearningRate: 0.001})
	}
	f, err := network.New(job, l.Training)
	if err != nil {
		return learn.Result{}, err
	}
	frequency, previous := min(job.Data.FrequencyAt(job.Prior.Value), network.MaxFrequency), job.Data.PreviousLabels()
	f.Column("label", vec.Indicator(job.Data.Labels))
	f.Column("previous", previous)
	memory := nn.Layers{Name: network.Propensity, Kind: nn.GRU, Inputs: 1, Width: f.Settings.Width, Depth: 1}
	memory.Init(f.Weights, f.Rng)
	network.PropensityHead.Init(f.Weights, f.Body.Outputs()+memory.Width+1, f.HeadBound(), numeric.Logit(frequency), f.Rng)

	networks := deepSPUGraph{body: f.Body, memory: memory, asPrinted: l.AsPrinted, frozenCopy: l.SwitchEachEpoch}
	objective := train.Objective{Key: fmt.Sprint("DeepSPU", l.AsPrinted, l.SwitchEachEpoch), Terms: []string{"risk", "pmc", "omc"}, Cost: networks.cost}
	if err := f.Train(objective, l.plan(f, frequency)); err != nil {
		return learn.Result{}, err
	}

	result := f.Result()
	result.Propensities = make([]float64, job.Data.Rows())
	stepper, head := memory.Stepper(f.Weights), network.PropensityHead.Reader(f.Weights)
	f.Walk(func(row int, opens bool, units []float32, _ float64) {
		if opens {
			stepper.Reset()
		}
		label := []float32{float32(previous[row])}
		result.Propensities[row] = numeric.Sigmoid(head(units, stepper.Step(label), label))
	})
	return result, nil
}

// plan warms the classifier up under a constant propensity, then gives turns, the propensity's first.
func (l Learner) plan(f *network.Fit, frequency float64) func(step int) train.Phase {
	warm, turn := network.WarmUp(f.Settings.Steps), turnSteps
	if l.SwitchEachEpoch {
		turn = f.Settings.StepsPerEpoch(f.Job.Data)
		warm = turn
	}
	// OMC grows with the labels in a batch, and PMC must grow with them to hold the prior.
	matching := matchingPerLabel * f.Job.Data.LabeledShare() * float64(f.Settings.Batch*f.Settings.Window)
	return func(step int) train.Phase {
		phase := train.Phase{Name: "both", Numbers: map[string]float64{
			"prior": f.Job.Prior.Value, "frequency": frequency, "pmc": settings.Or(l.PMC, matching), "omc": settings.Or(l.OMC, 1),
			"constant": 0, network.Classifier: 1, network.Propensity: 1,
		}}
		freeze := func(name, network string) {
			phase.Name, phase.Frozen, phase.Numbers[network] = name, []string{network}, 0
		}
		switch {
		case step < warm:
			freeze("warm-up", network.Propensity)
			phase.Numbers["constant"] = 1
		case l.Simultaneous:
		case (step-warm)/turn%2 == 0:
			freeze("propensity", network.Classifier)
		default:
			freeze("classifier", network.Propensity)
		}
		phase.Snapshot = l.SwitchEachEpoch && step%turn == 0
		return phase
	}
}
