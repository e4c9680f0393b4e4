// Package learn says what every learner is given and returns. Each method lies in a package beneath it.
package learn

import (
	"context"
	"errors"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/sample"
)

// A Learner is a method with its hyperparameters.
type Learner interface {
	Traits() Traits
	Learn(job Job) (Result, error)
}

// An Estimator estimates the prior.
type Estimator interface {
	EstimatePrior(job Job) (prior.Prior, error)
}

// Traits says what a learner is called and what it needs.
type Traits struct {
	Name                                       string
	Prior                                      float64 // as the user set it, or 0
	NeedsPrior, NeedsSequences, NeedsOneSample bool
	ReadsClasses, ReadsPropensities            bool
}

// Accepts says why the learner cannot be fitted to the data, if it cannot.
func (t Traits) Accepts(data *sample.Sample) error {
	if err := data.CheckMade(); err != nil {
		return err
	}
	switch {
	case t.ReadsClasses && data.Classes == nil:
		return errors.New("it learns from the true classes, and the data has none; name their column in Columns.Class (--truth)")
	case !t.ReadsClasses && data.CheckLabels() != nil:
		return data.CheckLabels()
	case t.NeedsSequences && data.Sequences == nil:
		return errors.New("it needs sequences, and the data is a plain table; name a sequence or time column, or use a learner for tables such as MLR")
	case t.NeedsOneSample && data.CaseControl:
		return errors.New("it needs one-sample data, and this is case-control; use MLR or nnPU")
	case t.Prior != 0:
		return data.CheckPrior(t.Prior)
	}
	return nil
}

// A Job is what a learner or an estimator is given. It is the only way by which a prior reaches one.
type Job struct {
	Context context.Context
	Data    *sample.Sample // encoded
	Prior   prior.Prior
	Seed    int
	Monitor *Monitor
}

// Record adds one step to the model's history.
func (j Job) Record(phase string, terms map[string]float64) { j.Monitor.record(phase, terms) }

// GivenFrequency is the label frequency that the job's prior implies, or 0 if it has none.
func (j Job) GivenFrequency() float64 {
	if !j.Prior.Known() {
		return 0
	}
	return j.Data.FrequencyAt(j.Prior.Value)
}

// OwnPrior is the prior that a learner estimates when it is given none.
func OwnPrior(job Job, learn func(Job) (Result, error)) (prior.Prior, error) {
	job.Prior = prior.Prior{}
	result, err := learn(job)
	return result.Prior, err
}
