package pukit

import (
	"context"
	"reflect"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/settings"
)

// A Learner is a method with its settings. Pass one to [Fit], which checks the data against
// its Traits, hides the true classes, and settles the prior before it calls Learn.
//
// Every learner here is a plain struct whose zero value works. Package putest holds the
// checks that a learner of your own should pass.
type Learner interface {
	Traits() Traits
	Learn(job Job) (Result, error)
}

// Traits says what a learner is called and what it needs.
type Traits struct {
	Name           string
	Prior          float64 // as the user set it, or 0
	NeedsPrior     bool    // when Prior is 0, Fit estimates one
	NeedsSequences bool    // it refuses a plain table
	NeedsOneSample bool    // it refuses case-control data

	readsClasses, readsPropensities bool
	ignoresHidden                   bool // it takes unlabeled rows as negative, so putest does not ask it to find them
}

// A Job is what a learner or a prior estimator is given.
type Job struct {
	Context context.Context // long work stops with its error when it is done
	Data    *Data           // numeric, with nothing missing and no true classes
	Prior   float64         // given or estimated; 0 if there is none and the learner needs none
	Seed    int             // fixes every draw

	monitor *learn.Monitor
	settled *prior.Prior // where Prior came from
}

// Record adds one step to the model's history and to the live loss curve.
// The term named "cost" is the total.
func (j Job) Record(phase string, terms map[string]float64) { j.inward().Record(phase, terms) }

// A Result is what a learner returns. Only Scorer is needed; Fit derives what is left out.
// Slices have one value for each training row.
type Result struct {
	Scorer        Scorer
	Backend       string             // what it was trained on; empty means "go"
	Prior         float64            // the learner's own estimate, read when the job had none
	Probabilities []float64          // held out if possible; the thresholds are set from them
	Propensities  []float64          // nil means the label frequency for every row
	Posteriors    []float64          // P(class | features, labels); nil means by Bayes' rule from the two above
	Balanced      bool               // the probabilities are scaled as if the prior were 0.5
	Details       map[string]float64 // anything else that was learned, by name
	Warnings      []string

	ours learn.Result // what a built-in learner said beyond those
}

// A Scorer is the part of a model that a learner makes. It is given data with the training features in
// their order, and no labels. A row's probability may depend only on that row and its own sequence's past.
type Scorer interface {
	Probabilities(data *Data) ([]float64, error)
}

// RegisterScorer lets models with a [Scorer] of your own be saved and loaded, as JSON, under the
// name of its type. Call it from an init function. The scorer must keep its state in exported fields.
func RegisterScorer[S Scorer]() {
	model.RegisterWrapped(reflect.TypeFor[S]().String(), func(s S) model.Scorer { return usersScorer{s} })
}

// Named returns the learner under another name, for tables and figures.
// A name such as "DeepSPU (no PMC)" keeps the method's colour where that is free.
func Named(name string, learner Learner) Learner { return named{learner, name} }

type named struct {
	Learner
	name string
}

func (n named) Traits() Traits {
	traits := n.Learner.Traits()
	traits.Name = n.name
	return traits
}

// unnamed undoes Named, so that a new name costs no new fit.
func unnamed(learner Learner) Learner {
	if n, ok := learner.(named); ok {
		return unnamed(n.Learner)
	}
	return learner
}

// Off turns off a setting whose zero value means its default.
const Off = settings.Off

// Training holds the settings that all network learners share. On sequences the network is a GRU, and on a table it has
// rectified hidden layers; either ends in one linear unit. Features are standardised and clipped at 5 standard deviations.
// The optimiser is Adam, and the last step's weights are the model unless EarlyStopping is set.
//
// A field that is 0 takes the default in its comment, for sequences / for tables, unless the learner names another.
type Training struct {
	Width        int     // units in a hidden layer: 10 / 32
	Depth        int     // hidden layers: 1. Off gives a linear model.
	Components   int     // principal components kept when there are more features: 32 / Off
	Steps        int     // updates: 400
	Epochs       int     // passes over the data, in place of Steps
	Batch        int     // windows / rows in a step: 32 / 512
	Window       int     // rows in a window, for sequences only: 32
	LearningRate float64 // at the start, falling linearly to zero: 0.01, or 0.1 for a linear model
	WeightDecay  float64 // the L2 penalty: Off / 0.003
	Noise        float64 // the standard deviation of noise added to the inputs in training: 1 / Off

	// EarlyStopping is the share of the data, such as 0.2, that is held out as by [Split] to watch the PU [Risk]. Training ends
	// when that has not fallen for a quarter of the steps, and keeps the best weights. History gives it as validation_risk. 0 is Off.
	EarlyStopping float64
}
