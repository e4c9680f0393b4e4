package pukit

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

	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/internal/xla/nn"
	"github.com/pukit-go/pukit/internal/xla/train"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Custom trains a risk of your own, a network of your own, or both. It is the trainer of [UPU], [NNPU], [VPU]
// and [DistPU], and like them it works in sweeps, figures, model files and putest. In a notebook its fits are cached,
// unless Risk or Network holds a closure or reads a top-level variable.
type Custom struct {
	Name    string         // "" means "Custom"
	Risk    risk.Objective // nil means risk.NNPU{}
	Network Network        // nil means the one that Training describes
	Prior   float64        // 0 means that it is estimated
	// PriorFree says that Risk reads neither Prior nor AsPositive, so that none is estimated for it.
	// The model's prior is then its mean probability.
	PriorFree bool
	Balanced  bool // Risk gives both classes the same weight, so the probabilities are as if the prior were 0.5
	Training
}

// Traits implements [Learner].
func (l Custom) Traits() Traits {
	noteNetwork(l.Network) // before Fit looks in the cache, where a model may name it
	return Traits{Name: cmp.Or(l.Name, "Custom"), Prior: l.Prior, NeedsPrior: !l.PriorFree}
}

// Learn implements [Learner].
func (l Custom) Learn(job Job) (Result, error) {
	return l.learn(job, unsharedKey(), job.Data.positiveWeights(job.Prior))
}

var unsharedKeys atomic.Int64

// unsharedKey names a graph whose code is not ours: nothing can tell whether two such are the same. The store
// of compiled programs goes by their content, so an unchanged graph is still compiled only once.
func unsharedKey() string { return fmt.Sprint("unshared ", unsharedKeys.Add(1), " ") }

// learnOurs trains an objective of package risk, whose graph its fields fix.
func (l Custom) learnOurs(job Job, asPositive []float64) (Result, error) {
	return l.learn(job, fmt.Sprintf("%#v", l.Risk), asPositive)
}

func (l Custom) learn(job Job, key string, asPositive []float64) (Result, error) {
	if l.Risk == nil {
		l.Risk = risk.NNPU{}
	}
	if l.EarlyStopping > 0 && !slices.ContainsFunc(asPositive, func(w float64) bool { return w > 0 }) {
		return Result{}, errors.New("EarlyStopping watches a risk that needs the prior, and this learner has none; leave it out")
	}
	if l.Network != nil {
		if l.EarlyStopping > 0 {
			return Result{}, errors.New("EarlyStopping works only with the built-in networks; leave it out, or leave out Network")
		}
		job.Data = job.Data.asTable()
		l.Depth, l.LearningRate = Off, cmp.Or(l.LearningRate, tableDefaults.LearningRate)
	}
	f, err := newNetworkFit(job, l.Training)
	if err != nil {
		return Result{}, err
	}
	f.balanced = l.Balanced
	f.column("label", indicator(job.Data.labels))
	f.column("as positive", asPositive)
	f.column("in population", job.Data.populationWeights())
	c := customFit{networkFit: f, learner: l}
	if l.Network != nil {
		if f.weights, err = firstWeights(job, l.Network, f.rows.Width, f.rng); err != nil {
			return Result{}, err
		}
	}
	names, err := c.termNames()
	if err != nil {
		return Result{}, err
	}
	rng := newRand(job.Seed, "schedule")
	err = f.train(train.Objective{Key: key, Terms: names, Cost: func(b train.Batch) (*graph.Node, []*graph.Node) {
		cost, terms := c.cost(b)
		return cost, project(names, func(name string) *graph.Node { return terms[name] })
	}}, func(step int) train.Phase { return train.Phase{Name: "classifier", Numbers: c.numbers(step, rng)} })
	if err != nil {
		return Result{}, err
	}
	return c.result()
}

type customFit struct {
	*networkFit
	learner Custom
}

// priorNumber cannot be mistaken for one of a schedule's numbers.
const priorNumber = "\x00prior"

func (c customFit) numbers(step int, rng *rand.Rand) map[string]float64 {
	numbers := map[string]float64{priorNumber: c.job.Prior}
	if scheduled, ok := c.learner.Risk.(risk.Scheduled); ok {
		maps.Copy(numbers, scheduled.Schedule(float64(step)/float64(c.settings.Steps), rng))
	}
	return numbers
}

// cost builds the risk's graph. Like any graph function it panics on a mistake, which the engine turns into an error.
func (c customFit) cost(b train.Batch) (cost *graph.Node, terms map[string]*graph.Node) {
	classify := func(inputs *graph.Node) *graph.Node {
		if network := c.learner.Network; network != nil {
			return logitsOf(network, givenWeights(b.Weights), inputs)
		}
		_, logits := c.classify(b.Weights, train.Batch{Inputs: inputs, Steps: b.Steps})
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
	err = trace(c.job, func(zeros func(dimensions ...int) *graph.Node) {
		rows := c.settings.Batch * c.settings.Window
		b := train.Batch{
			Inputs: zeros(c.rows.Width, rows), Mask: zeros(rows), Steps: c.settings.Window,
			Columns: map[string]*graph.Node{}, Numbers: map[string]*graph.Node{}, Weights: nn.Nodes{},
		}
		for name := range c.rows.Columns {
			b.Columns[name] = zeros(rows)
		}
		for name := range c.numbers(0, newRand(0, "trace")) {
			b.Numbers[name] = zeros()
		}
		weights := c.weights
		if c.body.Kind == nn.GRU {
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
func trace(job Job, build func(zeros func(dimensions ...int) *graph.Node)) error {
	e, err := engine.Acquire(job.Context)
	if err != nil {
		return err
	}
	defer e.Release()
	return e.Trace(func(g *graph.Graph) {
		build(func(dimensions ...int) *graph.Node { return graph.Zeros(g, shapes.Make(dtypes.Float32, dimensions...)) })
	})
}

func (c customFit) result() (result Result, err error) {
	if network := c.learner.Network; network != nil {
		result.Backend = c.backend
		result.Scorer, err = newGraphScorer(network, c.scaler, c.weights)
	} else {
		result = c.networkFit.result()
	}
	result.Balanced = c.learner.Balanced
	return result, err
}

// asTable forgets that the rows form sequences.
func (d *Data) asTable() *Data {
	out := *d
	out.sequences, out.sequenceIDs, out.times = nil, nil, nil
	return &out
}
