// Package fit runs a learner or an estimator: it checks and encodes the data, settles the prior, and caches the result.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/infer/audit"
	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/internal/infer/trust"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// Options change how a call runs, whatever the learner.
type Options struct {
	Context        context.Context
	Seed           int
	Quiet, NoCache bool
}

// Model trains a learner, or finds the result in the cache. A prior that is lent takes the place of the learner's own.
func Model(learner learn.Learner, data *sample.Sample, lent prior.Prior, o Options) (m *model.Model, err error) {
	name := "the learner"
	defer func() { err = Failure(name, recover(), err) }()
	traits := learner.Traits()
	name = cmp.Or(traits.Name, name)
	p := prior.Of(traits.Prior)
	if lent.Known() {
		p, traits.Prior = lent, lent.Value
	}
	if err := cmp.Or(traits.Accepts(data), o.Context.Err()); err != nil {
		return nil, err
	}
	seen := seenBy(traits, data)
	return cachedModel(o.Key(fitKind, seen, learner, lent), data, func() (*model.Model, error) { return train(learner, seen, p, o) })
}

func train(learner learn.Learner, data *sample.Sample, p prior.Prior, o Options) (*model.Model, error) {
	began, traits := time.Now(), learner.Traits()
	fingerprint := make(chan string, 1)
	go func() { fingerprint <- data.Fingerprint() }()
	job, encoding, err := newJob(data, o)
	if err != nil {
		return nil, err
	}
	if !p.Known() && data.Audited() {
		p = audit.Prior(data)
	}
	if job.Prior = p; traits.NeedsPrior && !p.Known() {
		if job.Prior, err = defaultPrior(data, o); err != nil {
			return nil, fmt.Errorf("set Prior (--prior), since it cannot be estimated: %w", err)
		}
	}
	job.Monitor = learn.NewMonitor(traits.Name, o.Quiet)
	defer job.Monitor.Stop()
	result, err := learner.Learn(job)
	if err != nil {
		return nil, err
	}

	m := &model.Model{Record: model.Record{
		Method: traits.Name, Settings: settings.Of(learner), Seed: o.Seed, Rows: data.Rows(), Labeled: data.Labeled(), Sampling: data.Scheme(),
		Encoding: encoding, Warnings: slices.Clone(data.Warnings),
	}}
	if data.SequenceIDs != nil {
		m.Sequence = cmp.Or(data.Roles.Sequence, "sequence")
	}
	if data.Times != nil {
		m.Time = cmp.Or(data.Roles.Time, "time")
	}
	if err := complete(m, job, result); err != nil {
		return nil, err
	}
	m.History, m.DataSHA256 = job.Monitor.Finish(), <-fingerprint
	m.FittedAt, m.FitSeconds = began.UTC().Truncate(time.Second), time.Since(began).Seconds()
	return m, nil
}

// seenBy returns what a learner with those traits may see.
func seenBy(traits learn.Traits, data *sample.Sample) *sample.Sample {
	seen := data.WithoutTruth()
	if traits.ReadsClasses {
		seen.Classes = data.Classes
	}
	if traits.ReadsPropensities {
		seen.Propensities = data.Propensities
	}
	return seen
}

// newJob encodes the data.
func newJob(data *sample.Sample, o Options) (learn.Job, sample.Encoding, error) {
	encoding := sample.LearnEncoding(data)
	encoded, err := encoding.Apply(data)
	if err != nil {
		return learn.Job{}, nil, err
	}
	encoded.InJob = true
	return learn.Job{Context: o.Context, Data: encoded, Seed: o.Seed}, encoding, cmp.Or(o.Context.Err(), encoded.CheckMagnitudes())
}

// complete derives from a result all that a model offers.
func complete(m *model.Model, job learn.Job, result learn.Result) (err error) {
	data := job.Data
	if result.Scorer == nil {
		return errors.New("its Result has no Scorer")
	}
	m.Scorer, m.Method, m.Reason = result.Scorer, cmp.Or(result.Method, m.Method), result.Reason
	if result.Probabilities == nil {
		if result.Probabilities, err = model.Score(m.Scorer, data); err != nil {
			return err
		}
	}
	for name, values := range map[string][]float64{
		"Probabilities": result.Probabilities, "Propensities": result.Propensities, "Posteriors": result.Posteriors,
	} {
		if values != nil {
			if err := model.CheckProbabilities(name, values, data.Rows()); err != nil {
				return err
			}
		}
	}

	p := settlePrior(job, result, m.Method).WithRange(data)
	m.PriorLow, m.PriorHigh = p.Low, p.High
	m.Prior, m.PriorSource, m.LabelFrequency = p.Value, p.Origin(), data.FrequencyAt(p.Value)
	m.Backend, m.Details = cmp.Or(result.Backend, engine.Go), maps.Clone(result.Details)
	maps.DeleteFunc(m.Details, func(_ string, v float64) bool { return !numeric.Finite(v) })
	m.Propensities, m.Posteriors = slices.Clone(result.Propensities), slices.Clone(result.Posteriors)
	if m.Posteriors == nil {
		m.Posteriors = calibration.Posteriors(data, result.Probabilities, m.RowPropensities())
	}
	if data.Classes == nil { // the oracle's posteriors are its own
		m.Posteriors = data.WithAnswers(m.Posteriors)
	}
	if result.HeldOut != nil {
		m.HeldOut = vec.Map(result.HeldOut, func(z float64) float32 { return float32(z) })
	}
	if checked := len(data.CheckedRows()); checked > 0 && !result.UsedChecks {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%s trains on the %s as on any unlabeled row; Auto learns from the answers", m.Method, display.Plural(checked, "checked row")))
	}
	m.Thresholds = threshold.For(data, result.Probabilities, m.Prior, result.Balanced)
	m.Thresholds.Own = cmp.Or(result.Threshold, m.Thresholds.Half)
	m.Threshold = m.Thresholds.Own
	m.Alerts = trust.Fit{
		Data: data, Prior: p, NoSignal: result.Prior.NoSignal, Probabilities: result.Probabilities, Threshold: m.Threshold, Balanced: result.Balanced,
	}.Alerts()
	m.Warnings = slices.Concat(m.Alerts, slices.DeleteFunc(m.Warnings, func(w string) bool { return slices.Contains(m.Alerts, w) }), p.Warnings, result.Warnings)
	return nil
}

// settlePrior takes the job's prior, or else the learner's. Scores that came with neither imply none.
func settlePrior(job learn.Job, result learn.Result, method string) prior.Prior {
	p := result.Prior
	switch {
	case job.Prior.Known():
		return job.Prior
	case p.Value == 0 && p.By == "":
		p = prior.Prior{Value: job.Data.PopulationMean(result.Probabilities), By: "its mean score"}
	}
	p.Value, p.By = job.Data.PlausiblePrior(p.Value), cmp.Or(p.By, method)
	return p
}

// Failure names the method in an error, and turns what recover returned into one.
func Failure(method string, panicked any, err error) error {
	if panicked != nil {
		err = fmt.Errorf("it failed unexpectedly: %v", panicked)
	}
	if err == nil || strings.HasPrefix(err.Error(), "pukit: ") {
		return err
	}
	return fmt.Errorf("pukit: %s: %w", method, err)
}
