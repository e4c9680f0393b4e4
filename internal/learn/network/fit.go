// Package network is what every network learner shares, and the two that only fit targets: PN and the oracle.
package network

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
)

// The networks that a phase of training can freeze.
const (
	Representation = "representation"
	Classifier     = "classifier"
	Propensity     = "propensity"
)

// The heads on the representation.
const (
	ClassifierHead nn.Head = Classifier
	PropensityHead nn.Head = Propensity
)

// A Fit is a classifier in training: what every network learner shares.
type Fit struct {
	Job      learn.Job
	Settings Training // resolved
	Scaler   nn.Scaler
	Order    []int // the data's rows, with each sequence's together
	Rows     train.Rows
	Body     nn.Layers
	Weights  nn.Weights
	Rng      *rand.Rand
	Backend  string
	Balanced bool // both classes weigh the same
}

// New scales the data and draws the classifier's first weights.
func New(job learn.Job, settings Training) (*Fit, error) {
	data := job.Data
	settings, err := settings.resolve(data)
	if err := cmp.Or(data.CheckDense(), err); err != nil {
		return nil, err
	}
	job.Monitor.Expect(settings.Steps)
	scaler, err := newScaler(job, settings.Components)
	if err != nil {
		return nil, err
	}
	f := &Fit{Job: job, Settings: settings, Scaler: scaler, Order: data.Order(), Rng: sample.Rand(job.Seed, "network")}
	f.Rows = train.Rows{Width: scaler.Outputs(), Inputs: make([]float32, 0, scaler.Outputs()*data.Rows())}
	read := scaler.Reader(data.Matrix().Dense())
	for _, row := range f.Order {
		f.Rows.Inputs = append(f.Rows.Inputs, read(row)...)
	}
	kind := nn.Rectified
	f.Rows.Rare = data.Labels
	for _, sequence := range data.Sequences {
		kind, f.Rows.Lengths = nn.GRU, append(f.Rows.Lengths, len(sequence))
	}
	f.Start(kind)
	return f, nil
}

// newScaler projects on principal axes if there are more features than components.
func newScaler(job learn.Job, components int) (nn.Scaler, error) {
	columns := job.Data.Matrix().Dense()
	scaler := nn.NewScaler(columns)
	j := 0
	for _, f := range job.Data.Features {
		// The spread is that of the values that were present, so that a column that is mostly missing counts for less.
		if f.Basis == nil {
			scaler.Scales[j] *= math.Sqrt(1 - float64(f.Filled)/float64(len(f.Values)))
		}
		j += f.Width()
	}
	if components == 0 || components >= len(columns) {
		return scaler, nil
	}
	e, err := engine.Acquire(job.Context)
	if err != nil {
		return scaler, err
	}
	defer e.Release()
	return scaler.Project(job.Context, e, columns, components)
}

// Start draws a new classifier for the same rows.
func (f *Fit) Start(kind nn.Kind) {
	f.Body = nn.Layers{Name: Representation, Kind: kind, Inputs: f.Rows.Width, Width: f.Settings.Width, Depth: f.Settings.Depth}
	f.Weights, f.Rows.Columns = nn.Weights{}, map[string][]float32{}
	f.Body.Init(f.Weights, f.Rng)
	ClassifierHead.Init(f.Weights, f.Body.Outputs(), f.HeadBound(), 0, f.Rng)
}

// HeadBound bounds a head's first weights.
func (f *Fit) HeadBound() float64 { return 1 / math.Sqrt(float64(f.Body.Outputs())) }

// Column gives the objective one value a row, under a name.
func (f *Fit) Column(name string, values []float64) {
	ordered := make([]float32, len(values))
	for i, row := range f.Order {
		ordered[i] = float32(values[row])
	}
	f.Rows.Columns[name] = ordered
}

// Classify returns the representation of a batch and its logits.
func (f *Fit) Classify(weights nn.Nodes, b train.Batch) (units, logits *graph.Node) {
	units = f.Body.Graph(weights, b.Inputs, b.Steps)
	return units, ClassifierHead.Graph(weights, units)
}

// Train runs the trainer on an objective, with a phase for each step.
func (f *Fit) Train(objective train.Objective, plan func(step int) train.Phase) error {
	e, err := engine.Acquire(f.Job.Context)
	if err != nil {
		return err
	}
	defer e.Release()
	f.Backend = e.Name()
	objective.Key = fmt.Sprint(objective.Key, f.Body.Kind)
	s := f.Settings
	job := train.Job{
		Objective: objective, Plan: plan, Weights: f.Weights, Gated: f.Body.Kind == nn.GRU, InputWeights: f.Body.InputWeights(), Rows: f.Rows,
		Steps: s.Steps, Batch: s.Batch, Window: s.Window, LearningRate: s.LearningRate, Noise: s.Noise,
		Decay: func(name string) float64 {
			if isClassifier(name) && name != ClassifierHead.Bias() {
				return s.WeightDecay
			}
			return 0
		},
		Rand: f.Rng, Record: f.Job.Record,
	}
	if s.EarlyStopping > 0 {
		if err := f.stopEarly(&job); err != nil {
			return err
		}
	}
	f.Weights, err = train.Run(f.Job.Context, e, job)
	return err
}

// isClassifier reports whether the named weights are part of what is deployed.
func isClassifier(name string) bool {
	return strings.HasPrefix(name, Representation+"/") || strings.HasPrefix(name, Classifier+"/")
}

// Steady is the plan of a learner that has one phase.
func Steady(numbers map[string]float64) func(int) train.Phase {
	return func(int) train.Phase { return train.Phase{Name: "classifier", Numbers: numbers} }
}

// Walk passes each training row, sequence by sequence, to visit with its representation and logit.
func (f *Fit) Walk(visit func(row int, opens bool, units []float32, logit float64)) {
	stepper, head := f.Body.Stepper(f.Weights), ClassifierHead.Reader(f.Weights)
	opens := f.Job.Data.Opens()
	for i, row := range f.Order {
		if opens[row] {
			stepper.Reset()
		}
		units := stepper.Step(f.Rows.Inputs[i*f.Rows.Width:][:f.Rows.Width])
		visit(row, opens[row], units, head(units))
	}
}

// Result returns the trained classifier.
func (f *Fit) Result() learn.Result {
	scorer := Scorer{Scaler: f.Scaler, Layers: f.Body, Weights: nn.Weights{}}
	for name, matrix := range f.Weights {
		if isClassifier(name) {
			scorer.Weights[name] = matrix
		}
	}
	probabilities := make([]float64, len(f.Order))
	f.Walk(func(row int, _ bool, _ []float32, logit float64) { probabilities[row] = numeric.Sigmoid(logit) })
	return learn.Result{Scorer: scorer, Backend: f.Backend, Probabilities: probabilities}
}

// Choose returns ifOne or ifZero, by a scalar that is 1 or 0.
func Choose(flag, ifOne, ifZero *graph.Node) *graph.Node {
	return graph.Add(graph.Mul(flag, ifOne), graph.Mul(graph.OneMinus(flag), ifZero))
}

// WarmUp is how many of the steps train the classifier alone: 50, or a quarter of a short run.
func WarmUp(steps int) int { return min(50, (steps+3)/4) }

// MaxFrequency keeps the logit of the constant propensity finite.
const MaxFrequency = 0.99
