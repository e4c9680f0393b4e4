// Package custom trains any risk on any network. It is also the trainer of uPU, nnPU, VPU and Dist-PU.
package custom

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Learner has the hyperparameters that pukit.Custom documents.
type Learner struct {
	Risk     risk.Objective
	Network  Network
	Balanced bool
	network.Training
}

// Learn trains a user's objective.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	return l.learn(job, unsharedKey(), job.Data.PositiveWeights(job.Prior.Value))
}

var unsharedKeys atomic.Int64

// unsharedKey names a graph whose code is not ours: nothing can tell whether two such are the same. The store
// of compiled programs goes by their content, so an unchanged graph is still compiled only once.
func unsharedKey() string { return fmt.Sprint("unshared ", unsharedKeys.Add(1), " ") }

// LearnOurs trains an objective of package risk, whose graph its fields fix.
func (l Learner) LearnOurs(job learn.Job, asPositive []float64) (learn.Result, error) {
	return l.learn(job, fmt.Sprintf("%#v", l.Risk), asPositive)
}

func (l Learner) learn(job learn.Job, key string, asPositive []float64) (learn.Result, error) {
	if l.Risk == nil {
		l.Risk = risk.NNPU{}
	}
	if l.EarlyStopping > 0 && !slices.ContainsFunc(asPositive, func(w float64) bool { return w > 0 }) {
		return learn.Result{}, errors.New("EarlyStopping watches a risk that needs the prior, and this learner has none; leave it out")
	}
	if l.Network != nil {
		if l.EarlyStopping > 0 {
			return learn.Result{}, errors.New("EarlyStopping works only with the built-in networks; leave it out, or leave out Network")
		}
		job.Data = job.Data.AsTable()
		l.Depth, l.LearningRate = settings.Off, cmp.Or(l.LearningRate, network.TableDefaults.LearningRate)
	}
	f, err := network.New(job, l.Training)
	if err != nil {
		return learn.Result{}, err
	}
	f.Balanced = l.Balanced
	f.Column("label", vec.Indicator(job.Data.Labels))
	f.Column("as positive", asPositive)
	f.Column("in population", job.Data.PopulationWeights())
	c := customFit{Fit: f, learner: l}
	if l.Network != nil {
		if f.Weights, err = firstWeights(job, l.Network, f.Rows.Width, f.Rng); err != nil {
			return learn.Result{}, err
		}
	}
	names, err := c.termNames()
	if err != nil {
		return learn.Result{}, err
	}
	rng := sample.Rand(job.Seed, "schedule")
	err = f.Train(train.Objective{Key: key, Terms: names, Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		cost, terms := c.cost(b)
		return cost, vec.Map(names, func(name string) *graph.Node { return terms[name] })
	}}, func(step int) train.Phase { return train.Phase{Name: "classifier", Numbers: c.numbers(step, rng)} })
	if err != nil {
		return learn.Result{}, err
	}
	return c.result()
}

type customFit struct {
	*network.Fit
	learner Learner
}

// priorNumber cannot be mistaken for one of a schedule's numbers.
const priorNumber = "\x00prior"

func (c customFit) numbers(step int, rng *rand.Rand) map[string]float64 {
	numbers := map[string]float64{priorNumber: c.Job.Prior.Value}
	if scheduled, ok := c.learner.Risk.(risk.Scheduled); ok {
		maps.Copy(numbers, scheduled.Schedule(float64(step)/float64(c.Settings.Steps), rng))
	}
	return numbers
}

// cost builds the risk's graph. Like any graph function it panics on a mistake, which the engine turns into an error.
func (c customFit) cost(b train.Batch) (cost *graph.Node, terms map[string]*graph.Node) {
	classify := func(inputs *graph.Node) *graph.Node {
		if own := c.learner.Network; own != nil {
			return logitsOf(own, givenWeights(b.Weights), inputs)
		}
		_, logits := c.Classify(b.Weights, train.Batch{Inputs: inputs, Steps: b.Steps})
		return logits
	}
	terms = map[string]*graph.Node{}
	cost = c.learner.Risk.Cost(risk.Batch{
		Logits: classify(b.Inputs), Labels: b.Columns["label"], AsPositive: b.Columns["as positive"], InPopulation: b.Columns["in population"],
		Mask: b.Mask, Prior: b.Numbers[priorNumber], Inputs: b.Inputs, Classify: classify, Steps: b.Steps, Numbers: b.Numbers,
		Record: func(name string, value *graph.Node) { terms[name] = scalar(fmt.Sprintf("the term %q", name), value) },
	})
	return scalar("the cost", cost), terms
}

func scalar(what string, value *graph.Node) *graph.Node {
	if value == nil {
		panic(what + " is nil; give a scalar node")
	}
	if !value.IsScalar() {
		panic(fmt.Sprintf("%s has the shape %v, and must be a scalar; average it with OverLabeled, OverPopulation or risk.Mean", what, value.Shape().Dimensions))
	}
	return graph.ConvertDType(value, dtypes.Float32)
}

// termNames traces the risk to learn what it records.
func (c customFit) termNames() (names []string, err error) {
	err = trace(c.Job, func(zeros func(dimensions ...int) *graph.Node) {
		rows := c.Settings.Batch * c.Settings.Window
		b := train.Batch{
			Inputs: zeros(c.Rows.Width, rows), Mask: zeros(rows), Steps: c.Settings.Window,
			Columns: map[string]*graph.Node{}, Numbers: map[string]*graph.Node{}, Weights: nn.Nodes{},
		}
		for name := range c.Rows.Columns {
			b.Columns[name] = zeros(rows)
		}
		for name := range c.numbers(0, sample.Rand(0, "trace")) {
			b.Numbers[name] = zeros()
		}
		weights := c.Weights
		if c.Body.Kind == nn.GRU {
			weights = weights.Stacked()
		}
		for name, matrix := range weights {
			b.Weights[name] = zeros(matrix.Rows, matrix.Columns)
		}
		_, terms := c.cost(b)
		names = slices.Sorted(maps.Keys(terms))
	})
	return names, err
}

// trace runs a graph function on stand-ins for its inputs.
func trace(job learn.Job, build func(zeros func(dimensions ...int) *graph.Node)) error {
	e, err := engine.Acquire(job.Context)
	if err != nil {
		return err
	}
	defer e.Release()
	return e.Trace(func(g *graph.Graph) {
		build(func(dimensions ...int) *graph.Node { return graph.Zeros(g, shapes.Make(dtypes.Float32, dimensions...)) })
	})
}

func (c customFit) result() (result learn.Result, err error) {
	if own := c.learner.Network; own != nil {
		result.Backend = c.Backend
		result.Scorer, err = newGraphScorer(own, c.Scaler, c.Weights)
	} else {
		result = c.Result()
	}
	result.Balanced = c.learner.Balanced
	return result, err
}
