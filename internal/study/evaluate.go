// Package study evaluates, cross-validates and compares learners without true classes.
package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/fit"
	"github.com/pukit-go/pukit/internal/infer/audit"
	"github.com/pukit-go/pukit/internal/infer/bias"
	"github.com/pukit-go/pukit/internal/infer/metric"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/infer/trust"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit/learn"
)

// An Evaluation is every metric of one model or learner, from labels alone.
type Evaluation struct {
	metric.Report
	Method        string
	Prior         prior.Estimate
	Probabilities []float64 // held out
	Labeled       int
	Scheme        string
	Basis         Basis
	Least, Most   metric.Values // over the prior's range
	Folds         int           // 0 for one held-out set
	Warnings      []string
}

func (e *Evaluation) warn(format string, args ...any) {
	e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...))
}

// Evaluate evaluates a model, at its threshold, under the given prior or else its own.
func Evaluate(m *model.Model, data *sample.Sample, given float64, resamples int, o fit.Options) (*Evaluation, error) {
	if err := cmp.Or(m.CheckMade(), check(data, given, resamples)); err != nil {
		return nil, err
	}
	probabilities, err := m.Probabilities(data)
	if err != nil {
		return nil, err
	}
	j, err := newJudge(data, PriorFor(m, given), resamples, o)
	if err != nil {
		return nil, err
	}
	e, err := j.evaluate(m.Method, probabilities, m.Calls(probabilities))
	if err == nil && resamples != settings.Off && m.TrainedOn(data) {
		e.warn("the model was trained on these very rows, which flatters it; hold rows out with Split, or use CrossValidate")
	}
	return e, err
}

func check(data *sample.Sample, given float64, resamples int) error {
	if resamples != 0 && resamples != settings.Off && (resamples < 20 || resamples > 100_000) {
		return fmt.Errorf("the setting Resamples is %d; give 20 to 100000, 0 for the default, or Off", resamples)
	}
	return learn.Traits{Prior: given}.Accepts(sample.As[learn.Data](data))
}

// PriorFor is the given prior, or else the model's, which may be none.
func PriorFor(m *model.Model, given float64) prior.Estimate {
	if given != 0 {
		return prior.Of(given)
	}
	return m.ClassPrior()
}

// Prepare returns the data and the prior under which to evaluate without true classes. If p is none, the prior is estimated.
func Prepare(data *sample.Sample, p prior.Estimate, o fit.Options) (*sample.Sample, prior.Estimate, error) {
	j, err := newJudge(data, p, settings.Off, o)
	return j.data, j.prior, err
}

// A judge holds what all evaluations on the same rows share.
type judge struct {
	data      *sample.Sample
	prior     prior.Estimate
	resamples int
	findings  bias.Findings
	options   fit.Options
}

// newJudge estimates the prior if there is none, and tests the labels. Where they come in runs, labeled rows are mostly onsets and
// no fair sample of the positives: metrics that took them for one would rank learners backwards. A chain's posteriors then stand in.
func newJudge(data *sample.Sample, p prior.Estimate, resamples int, o fit.Options) (j judge, err error) {
	if p.Source != prior.Given {
		if settled := audit.SettledPrior(data); settled.Known() {
			p = settled
		}
	}
	j = judge{data: data, prior: p, resamples: settings.Or(resamples, 200), options: o}
	ordered := fit.Ordered(data)
	if (j.resamples > 0 || ordered) && bias.Testable(data) {
		// The metrics stand without the test, so its failure is none of theirs.
		if seen, err := fit.Examine(data, o); err == nil {
			if j.findings = seen.Findings; !p.Known() && o.Estimator == nil {
				j.prior = seen.Prior
			}
		}
	}
	if inLongRuns(data) {
		j.resamples = 0
	}
	switch runs := j.findings.Runs; {
	case ordered && (runs.Alarm || !runs.Made || data.Episodes.Onsets) && data.Labeled() > 0:
		err = j.inferClasses()
	case !j.prior.Known():
		if j.prior, err = fit.Prior(nil, data, o); err != nil {
			err = fmt.Errorf("%w; set Prior to evaluate without an estimate", err)
		}
	}
	return j, cmp.Or(err, o.Context.Err())
}

// inLongRuns catches labels on whole episodes, which the test of SCAR cannot tell from a label frequency of 0.8 or more.
// The metrics' error then lies in which episodes were labeled, and resampling the few that were does not show it.
func inLongRuns(data *sample.Sample) bool {
	const rowsPerRun = 5
	return data.Sequences != nil && !data.CaseControl && data.Labeled() > rowsPerRun*data.LabelRuns()
}

// inferClasses holds the chain only to a given prior: an estimate from other sequences would be a worse guide than these.
func (j *judge) inferClasses() error {
	if j.prior.Source != prior.Given {
		j.prior = prior.Estimate{}
	}
	found, err := fit.Infer(j.data, j.prior.Prior, j.options)
	if !j.prior.Known() {
		j.prior = found.Prior.WithRange(j.data, nil)
	}
	// No resample shows how far the chain is wrong, and on real logs that is most of the error.
	j.resamples = 0
	inferred := *j.data
	inferred.Inferred, j.prior.NoSignal = found.Posteriors, found.Prior.NoSignal
	j.data = &inferred
	return err
}

// A Basis is what metrics without true classes rest on.
type Basis struct {
	Prior     float64 // under which they are taken; 0 if they are against true classes
	Low, High float64 // the prior's range
	Inferred  bool    // the labels come in runs, so the classes that a chain infers stand in for the SCAR assumption
	NoSignal  bool    // the features do not predict the labels, so the metrics rank nothing
}

// BasisOf is that of metrics on prepared data.
func BasisOf(data *sample.Sample, p prior.Estimate) Basis {
	low, high := p.Ends()
	return Basis{Prior: p.Prior, Low: low, High: high, Inferred: data.Inferred != nil, NoSignal: p.NoSignal}
}

// Assumption says in words what the corrected metrics rest on.
func (b Basis) Assumption() string {
	text := "labels selected completely at random (SCAR)"
	if b.Inferred {
		text = "the classes that a chain infers from labels in runs"
	}
	if text += fmt.Sprintf(" and a prior of %.3g", b.Prior); b.Low < b.High {
		text += ", whose range is " + display.Span(b.Low, b.High)
	}
	return text
}

// over gives each metric's extremes over the prior's range. Inferred classes bring their own prior.
func (b Basis) over(t metric.Tally) (least, most metric.Values) {
	if b.Inferred {
		return t.Values(), t.Values()
	}
	return t.Between(b.Low, b.High)
}

// Caveats puts the basis of metrics on prepared data into words.
func Caveats(data *sample.Sample, p prior.Estimate) (caveats []string) {
	if p.NoSignal {
		caveats = append(caveats, "these metrics cannot rank learners: "+trust.Alert{Kind: trust.NoSignal}.String())
	}
	if data.Inferred == nil {
		return caveats
	}
	if runs := data.LabelRuns(); runs < fewestRuns {
		caveats = append(caveats, fmt.Sprintf("these metrics rest on only %s of labels, too few to rank learners that are close", display.Plural(runs, "run")))
	}
	return append(caveats, "the labels come in runs, so the metrics are taken against the classes that a hidden Markov model infers; they share its errors, flatter learners like it, and have no confidence intervals")
}

const fewestRuns = 10

// answers gathers what the metrics read.
func answers(data *sample.Sample, probabilities []float64, called []bool, prior float64) metric.Sample {
	return metric.Sample{Probabilities: probabilities, Called: called, Labels: data.Labels, CaseControl: data.CaseControl, Prior: prior, Posteriors: data.Inferred}
}

func (j judge) evaluate(method string, probabilities []float64, called []bool) (*Evaluation, error) {
	data := j.data
	report, err := answers(data, probabilities, called, j.prior.Prior).Report(j.options.Context, j.resamples, sample.Rand(j.options.Seed, "evaluate"), data.UnitDrawer())
	if err != nil {
		return nil, err
	}
	e := &Evaluation{
		Report: report, Method: method, Prior: j.prior, Probabilities: probabilities, Labeled: data.Labeled(), Scheme: data.Scheme(), Basis: BasisOf(data, j.prior),
		Warnings: slices.Concat(Caveats(data, j.prior), j.prior.Warnings),
	}
	e.Least, e.Most = e.Basis.over(answers(data, probabilities, called, j.prior.Prior).Tally()) // a report drops the levels that this needs
	if report.Degenerate() {
		e.warn("the model calls %.3g%% of the rows positive, so it tells nothing apart and ranks last; try another threshold, prior or learner", 100*report.Called)
	}
	if data.Labeled() < bias.FewestLabels {
		e.warn("only %d rows are labeled, so every metric is rough; CrossValidate uses all the labels that you have", data.Labeled())
	}
	if lost := j.resamples - report.Resamples; 20*lost > j.resamples {
		e.warn("%d of %d resamples had no labeled row or no other, so the confidence intervals may be too narrow", lost, j.resamples)
	}
	if report.FalseRate.High < 0 && data.Inferred == nil {
		e.warn("the model calls %.3g of the rows positive, fewer than the %.3g that its recall and the prior imply: the prior is too high, or "+
			"labeled positives are easier than the rest, against the SCAR assumption of these metrics", report.Called, j.prior.Prior*report.Recall)
	}
	if data.Inferred != nil {
		return e, nil
	}
	if inLongRuns(data) {
		e.warn("the %d labels come in only %s, so the metrics have no confidence intervals, and hold only if those runs look like the other positives", data.Labeled(), display.Plural(data.LabelRuns(), "run"))
	}
	if report.Measures[metric.AUC].Low >= 1 {
		e.warn("the AUC of 1 is a ceiling and no measurement: labeled rows rank higher than SCAR and a prior of %.2g allow, so every metric flatters", j.prior.Prior)
	}
	if runs := j.findings.Runs; runs.Alarm {
		e.warn("every metric assumes labels selected completely at random (SCAR), but these labels come in runs: %s. The metrics hold only if labeled runs look like the other positives", runs.Evidence)
	}
	if features := j.findings.Features; features.Alarm {
		e.warn("every metric assumes labels selected completely at random (SCAR), but these labels seem to depend on the features: %s. Recall, and all that follows from it, may be too high", features.Evidence)
	}
	return e, nil
}

// A Verdict is how a model does at one threshold.
type Verdict struct {
	Measures       metric.Values
	Least, Most    metric.Values // without true classes, over the prior's range
	PredictedShare float64
}

// VerdictOn scores a model's probabilities by the data's true classes, or else by its labels under the prior.
func VerdictOn(m *model.Model, test *sample.Sample, probabilities []float64, basis Basis) (v Verdict, err error) {
	called := m.Calls(probabilities)
	v.PredictedShare = test.PopulationMean(vec.Indicator(called))
	if test.Classes != nil {
		v.Measures, err = metric.Against(test, probabilities, m.Threshold)
		return v, err
	}
	if err := test.CheckLabels(); err != nil && test.Inferred == nil {
		return v, fmt.Errorf("the held-out rows cannot evaluate it: %w", err)
	}
	tally := answers(test, probabilities, called, basis.Prior).Tally()
	v.Measures = tally.Values()
	v.Least, v.Most = basis.over(tally)
	return v, nil
}
