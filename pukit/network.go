package pukit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
)

// The networks that a phase of training can freeze.
const (
	representationNetwork = "representation"
	classifierNetwork     = "classifier"
	propensityNetwork     = "propensity"
)

const (
	classifierHead nn.Head = classifierNetwork
	propensityHead nn.Head = propensityNetwork
)

// A networkFit is a classifier in training: what every network learner shares.
type networkFit struct {
	job      Job
	settings Training // resolved
	scaler   nn.Scaler
	order    []int // the data's rows, with each sequence's together
	rows     train.Rows
	body     nn.Layers
	weights  nn.Weights
	rng      *rand.Rand
	backend  string
	balanced bool // both classes weigh the same
}

// newNetworkFit scales the data and draws the classifier's first weights.
func newNetworkFit(job Job, settings Training) (*networkFit, error) {
	data := job.Data
	settings, err := settings.resolve(data)
	if err != nil {
		return nil, err
	}
	job.monitor.expect(settings.Steps)
	scaler, err := newScaler(job, settings.Components)
	if err != nil {
		return nil, err
	}
	f := &networkFit{job: job, settings: settings, scaler: scaler, order: data.order(), rng: newRand(job.Seed, "network")}
	f.rows = train.Rows{Width: scaler.Outputs(), Inputs: make([]float32, 0, scaler.Outputs()*data.Rows())}
	read := scaler.Reader(data.columnValues())
	for _, row := range f.order {
		f.rows.Inputs = append(f.rows.Inputs, read(row)...)
	}
	kind := nn.Rectified
	f.rows.Rare = data.labels
	for _, sequence := range data.sequences {
		kind, f.rows.Lengths = nn.GRU, append(f.rows.Lengths, len(sequence))
	}
	f.start(kind)
	return f, nil
}

// newScaler projects on principal axes if there are more features than components.
func newScaler(job Job, components int) (nn.Scaler, error) {
	columns := job.Data.columnValues()
	scaler := nn.NewScaler(columns)
	for j, f := range job.Data.features {
		// The spread is that of the values that were present, so that a column that is mostly missing counts for less.
		scaler.Scales[j] *= math.Sqrt(1 - float64(f.filled)/float64(len(f.values)))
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

// start draws a new classifier for the same rows.
func (f *networkFit) start(kind nn.Kind) {
	f.body = nn.Layers{Name: representationNetwork, Kind: kind, Inputs: f.rows.Width, Width: f.settings.Width, Depth: f.settings.Depth}
	f.weights, f.rows.Columns = nn.Weights{}, map[string][]float32{}
	f.body.Init(f.weights, f.rng)
	classifierHead.Init(f.weights, f.body.Outputs(), f.headBound(), 0, f.rng)
}

func (f *networkFit) headBound() float64 { return 1 / math.Sqrt(float64(f.body.Outputs())) }

// column gives the objective one value a row, under a name.
func (f *networkFit) column(name string, values []float64) {
	ordered := make([]float32, len(values))
	for i, row := range f.order {
		ordered[i] = float32(values[row])
	}
	f.rows.Columns[name] = ordered
}

// classify returns the representation of a batch and its logits.
func (f *networkFit) classify(weights nn.Nodes, b train.Batch) (units, logits *graph.Node) {
	units = f.body.Graph(weights, b.Inputs, b.Steps)
	return units, classifierHead.Graph(weights, units)
}

func (f *networkFit) train(objective train.Objective, plan func(step int) train.Phase) error {
	e, err := engine.Acquire(f.job.Context)
	if err != nil {
		return err
	}
	defer e.Release()
	f.backend = e.Name()
	objective.Key = fmt.Sprint(objective.Key, f.body.Kind)
	s := f.settings
	job := train.Job{
		Objective: objective, Plan: plan, Weights: f.weights, Gated: f.body.Kind == nn.GRU, InputWeights: f.body.InputWeights(), Rows: f.rows,
		Steps: s.Steps, Batch: s.Batch, Window: s.Window, LearningRate: s.LearningRate, Noise: s.Noise,
		Decay: func(name string) float64 {
			if isClassifier(name) && name != classifierHead.Bias() {
				return s.WeightDecay
			}
			return 0
		},
		Rand: f.rng, Record: f.job.Record,
	}
	if s.EarlyStopping > 0 {
		if err := f.stopEarly(&job); err != nil {
			return err
		}
	}
	f.weights, err = train.Run(f.job.Context, e, job)
	return err
}

// isClassifier reports whether the named weights are part of what is deployed.
func isClassifier(name string) bool {
	return strings.HasPrefix(name, representationNetwork+"/") || strings.HasPrefix(name, classifierNetwork+"/")
}

// steady is the plan of a learner that has one phase.
func steady(numbers map[string]float64) func(int) train.Phase {
	return func(int) train.Phase { return train.Phase{Name: "classifier", Numbers: numbers} }
}

// walk passes each training row, sequence by sequence, to visit with its representation and logit.
func (f *networkFit) walk(visit func(row int, opens bool, units []float32, logit float64)) {
	stepper, head := f.body.Stepper(f.weights), classifierHead.Reader(f.weights)
	opens := f.job.Data.opens()
	for i, row := range f.order {
		if opens[row] {
			stepper.Reset()
		}
		units := stepper.Step(f.rows.Inputs[i*f.rows.Width:][:f.rows.Width])
		visit(row, opens[row], units, head(units))
	}
}

// result returns the trained classifier.
func (f *networkFit) result() Result {
	scorer := networkScorer{Scaler: f.scaler, Layers: f.body, Weights: nn.Weights{}}
	for name, matrix := range f.weights {
		if isClassifier(name) {
			scorer.Weights[name] = matrix
		}
	}
	probabilities := make([]float64, len(f.order))
	f.walk(func(row int, _ bool, _ []float32, logit float64) { probabilities[row] = numeric.Sigmoid(logit) })
	return Result{Scorer: scorer, Backend: f.backend, Probabilities: probabilities}
}

type networkScorer struct {
	Scaler  nn.Scaler  `json:"scaler"`
	Layers  nn.Layers  `json:"layers"`
	Weights nn.Weights `json:"weights"`
}

func (s networkScorer) Probabilities(data *Data) ([]float64, error) {
	if s.Layers.Kind == nn.GRU && s.Layers.Depth > 0 && data.sequences == nil {
		return nil, errors.New("the model reads sequences, and the data is a plain table; name its sequence or time column")
	}
	probabilities, order, opens := make([]float64, data.Rows()), data.order(), data.opens()
	// Each core takes a stretch of rows. One begins only where a sequence does.
	const stretchRows = 1 << 14
	starts := []int{0}
	for place := stretchRows; place < len(order); place++ {
		if data.sequences == nil || opens[order[place]] {
			starts, place = append(starts, place), place+stretchRows
		}
	}
	starts = append(starts, len(order))
	return probabilities, parallel.Each(context.Background(), len(starts)-1, func(i int) error {
		read, stepper, head := s.Scaler.Reader(data.columnValues()), s.Layers.Stepper(s.Weights), classifierHead.Reader(s.Weights)
		for _, row := range order[starts[i]:starts[i+1]] {
			if opens[row] {
				stepper.Reset()
			}
			probabilities[row] = numeric.Sigmoid(head(stepper.Step(read(row))))
		}
		return nil
	})
}

func (s networkScorer) check(columns int) error {
	if s.Layers.Inputs != s.Scaler.Outputs() {
		return errors.New("its network does not match its scaling")
	}
	return cmp.Or(s.Scaler.Check(columns), s.Layers.Check(s.Weights), classifierHead.Check(s.Weights, s.Layers.Outputs()))
}

// order lists the rows sequence by sequence.
func (d *Data) order() []int {
	if d.sequences == nil {
		return span(0, d.Rows())
	}
	return slices.Concat(d.sequences...)
}

// opens reports for each row whether it is the first of a sequence.
func (d *Data) opens() []bool {
	opens := make([]bool, d.Rows())
	for _, sequence := range d.sequences {
		opens[sequence[0]] = true
	}
	return opens
}

// previousLabels gives each row the label of the row before it, and 0 where a sequence opens.
func (d *Data) previousLabels() []float64 {
	previous := make([]float64, d.Rows())
	for _, sequence := range d.sequences {
		for t, row := range sequence[1:] {
			if d.labels[sequence[t]] {
				previous[row] = 1
			}
		}
	}
	return previous
}
