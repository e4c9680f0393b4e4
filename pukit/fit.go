package pukit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// Fit trains a learner on data. It changes neither, and the same three arguments give the same model.
//
// A learner that needs a prior and has none gets the estimate of [EstimatePrior]'s default.
// In a notebook, a fit that takes more than a moment shows its progress and its loss curve.
// The model is kept on disk, so the same call in a later cell trains nothing; see [NoCache].
func Fit(learner Learner, data *Data, options ...Option) (model *Model, err error) {
	if learner == nil {
		return nil, errors.New("pukit: the learner is nil; pass one such as pukit.MLR{}")
	}
	name := "the learner"
	defer func() { err = failure(name, recover(), err) }()
	traits := learner.Traits()
	name = cmp.Or(traits.Name, name)
	if err := traits.accepts(data); err != nil {
		return nil, err
	}
	return cachedFit(learner, data, collect(options))
}

func fit(learner Learner, data *Data, o options) (*Model, error) {
	began, traits := time.Now(), learner.Traits()
	fingerprint := make(chan string, 1)
	go func() { fingerprint <- data.fingerprint() }()
	job, encoding, err := newJob(traits, data, o)
	if err != nil {
		return nil, err
	}
	defer job.monitor.stop()
	m := &Model{record: record{
		Method: traits.Name, Settings: settingsOf(learner), Seed: o.seed, PriorSource: "given",
		Rows: data.Rows(), Labeled: data.Labeled(), Sampling: data.sampling.String(),
		Encoding: encoding, Warnings: data.Warnings(),
	}}
	if data.sequenceIDs != nil {
		m.record.Sequence = cmp.Or(data.columns.Sequence, "sequence")
	}
	if data.times != nil {
		m.record.Time = cmp.Or(data.columns.Time, "time")
	}
	if traits.NeedsPrior && job.Prior == 0 {
		estimate, err := defaultEstimator(data).EstimatePrior(job.aside("estimating the prior"))
		if err != nil {
			return nil, fmt.Errorf("set Prior (--prior), since it cannot be estimated: %w", err)
		}
		job.Prior, m.record.PriorSource = estimate.Prior, "estimated by "+estimate.Method
		m.record.Warnings = append(m.record.Warnings, estimate.Warnings...)
	}
	result, err := learner.Learn(job)
	if err != nil {
		return nil, err
	}
	if err := m.complete(job, result); err != nil {
		return nil, err
	}
	m.record.History, m.record.DataSHA256 = job.monitor.finish(), <-fingerprint
	m.record.FittedAt, m.record.FitSeconds = began.UTC().Truncate(time.Second), time.Since(began).Seconds()
	return m, nil
}

// newJob encodes the data and hides from it what the learner may not see. The caller must stop the job's monitor.
func newJob(traits Traits, data *Data, o options) (Job, encoding, error) {
	if err := o.ctx.Err(); err != nil {
		return Job{}, nil, err
	}
	seen := data.seenBy(traits)
	encoding := learnEncoding(seen)
	seen, err := encoding.apply(seen)
	if err != nil {
		return Job{}, nil, err
	}
	if err := seen.checkMagnitudes(); err != nil {
		return Job{}, nil, err
	}
	seen.inJob = true
	return Job{Context: o.ctx, Data: seen, Prior: traits.Prior, Seed: o.seed, monitor: newMonitor(traits.Name, o.quiet)}, encoding, nil
}

// checkMagnitudes refuses values whose squares would overflow.
func (d *Data) checkMagnitudes() error {
	const limit = 1e150
	if len(d.features) == 0 {
		return errors.New("no feature has a value in the training rows")
	}
	for _, f := range d.features {
		if row := slices.IndexFunc(f.values, func(v float64) bool { return v > limit || v < -limit }); row >= 0 {
			return fmt.Errorf("row %d, column %q is %v, too large to compute with; mend it or rescale the column", row+1, f.name, f.values[row])
		}
	}
	return nil
}

// accepts says why the learner cannot be fitted to the data, if it cannot.
func (t Traits) accepts(data *Data) error {
	if err := data.checkMade(); err != nil {
		return err
	}
	rows, labeled := data.Rows(), data.Labeled()
	switch {
	case t.readsClasses && data.classes == nil:
		return errors.New("it learns from the true classes, and the data has none; name their column in Columns.Class (--truth)")
	case labeled == 0 && !t.readsClasses:
		return fmt.Errorf("0 of %d rows are labeled, and at least one known positive is needed; check the label column and its positive value", rows)
	case labeled == rows && !t.readsClasses:
		return fmt.Errorf("all %d rows are labeled, and unlabeled rows are needed too; check the label column", rows)
	case t.NeedsSequences && data.sequences == nil:
		return errors.New("it needs sequences, and the data is a plain table; name a sequence or time column, or use a learner for tables such as MLR")
	case t.NeedsOneSample && data.sampling != OneSample:
		return errors.New("it needs one-sample data, and this is case-control; use MLR or nnPU")
	}
	if t.Prior != 0 {
		return data.checkPrior(t.Prior)
	}
	return nil
}

// complete derives from a result all that a model offers.
func (m *Model) complete(job Job, result Result) (err error) {
	data, r := job.Data, &m.record
	if result.Scorer == nil {
		return errors.New("its Result has no Scorer")
	}
	m.scorer, r.Method, r.Reason = result.Scorer, cmp.Or(result.method, r.Method), result.reason
	if result.Probabilities == nil {
		if result.Probabilities, err = m.score(data); err != nil {
			return err
		}
	}
	for name, values := range map[string][]float64{
		"Probabilities": result.Probabilities, "Propensities": result.Propensities, "Posteriors": result.Posteriors,
	} {
		if values != nil {
			if err := checkProbabilities(name, values, data.Rows()); err != nil {
				return err
			}
		}
	}
	r.Prior = job.Prior
	if r.Prior == 0 {
		r.Prior = data.plausiblePrior(cmp.Or(result.Prior, data.populationMean(result.Probabilities)))
		r.PriorSource = cmp.Or(result.priorSource, "estimated by "+r.Method)
	}
	r.LabelFrequency = data.frequencyAt(r.Prior)
	r.Backend, r.Details = cmp.Or(result.Backend, engine.Go), maps.Clone(result.Details)
	maps.DeleteFunc(r.Details, func(_ string, v float64) bool { return !numeric.Finite(v) })
	r.Propensities, r.Posteriors = slices.Clone(result.Propensities), slices.Clone(result.Posteriors)
	if r.Posteriors == nil {
		r.Posteriors = posteriors(data, result.Probabilities, m.Propensities())
	}
	r.Thresholds = thresholdsFor(data, result, r.Prior)
	r.Threshold = cmp.Or(result.threshold, r.Thresholds.Half)
	r.Warnings = append(r.Warnings, result.Warnings...)
	if floats.Max(result.Probabilities)-floats.Min(result.Probabilities) < 1e-6 {
		r.Warnings = append(r.Warnings, "every training row gets the same probability: the features may carry no signal, or training collapsed")
	}
	return nil
}

// posteriors applies Bayes' rule. In case-control data, being unlabeled says nothing about a row.
func posteriors(data *Data, probabilities, propensities []float64) []float64 {
	out := slices.Clone(probabilities)
	for row, labeled := range data.labels {
		switch {
		case labeled:
			out[row] = 1
		case data.sampling == OneSample:
			out[row] = ifUnlabeled(probabilities[row], propensities[row])
		}
	}
	return out
}

// ifUnlabeled is P(positive | unlabeled) for a row with probability g and propensity q.
func ifUnlabeled(g, q float64) float64 {
	hidden := g * max(1-q, 1e-12)
	return hidden / (hidden + (1 - g))
}

func checkProbabilities(name string, values []float64, rows int) error {
	if len(values) != rows {
		return fmt.Errorf("there are %d %s for %d rows", len(values), name, rows)
	}
	if row := slices.IndexFunc(values, func(p float64) bool { return !(p >= 0 && p <= 1) }); row >= 0 {
		return fmt.Errorf("%s hold %v for row %d, outside [0, 1]", name, values[row], row+1)
	}
	return nil
}

// failure names the method in an error, and turns what recover returned into one.
func failure(method string, panicked any, err error) error {
	if panicked != nil {
		err = fmt.Errorf("it failed unexpectedly: %v", panicked)
	}
	if err == nil || strings.HasPrefix(err.Error(), "pukit: ") {
		return err
	}
	return fmt.Errorf("pukit: %s: %w", method, err)
}
