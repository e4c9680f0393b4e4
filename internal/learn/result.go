package learn

import (
	"maps"
	"slices"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/lbfgs"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Result is what a learner returns. Only Scorer is needed. Slices have one value for each training row.
type Result struct {
	Scorer        model.Scorer
	Backend       string
	Prior         prior.Prior // the learner's own, read when the job had none
	Probabilities []float64   // held out if possible
	Propensities  []float64
	Posteriors    []float64
	Balanced      bool    // the probabilities are scaled as if the prior were 0.5
	Threshold     float64 // the learner's own; 0 means 0.5
	Details       map[string]float64
	Warnings      []string
	HeldOut       []float64 // logits from fits that did not see the row, on any scale; nil if the learner does not cross-fit
	UsedChecks    bool      // it learned from the checked rows

	Method, Reason string // when the learner chose another
}

// Logits returns those of the probabilities.
func (r Result) Logits() []float64 { return vec.Map(r.Probabilities, numeric.BoundedLogit) }

// Calibrated puts the scorer, the probabilities and the threshold through one line.
func (r Result) Calibrated(line calibration.Line) Result {
	if line == calibration.Identity {
		return r
	}
	r.Scorer, r.Probabilities = model.Calibrate(r.Scorer, line), vec.Map(r.Probabilities, line.Probability)
	if r.Threshold != 0 {
		r.Threshold = line.Probability(r.Threshold)
	}
	if linear, ok := r.Scorer.(model.Linear); ok {
		r.Details = maps.Clone(r.Details)
		_, _, r.Details["intercept"] = linear.Coefficients()
	}
	return r
}

// UnderCurve completes a result whose probabilities, times the label frequency, are the chance of a label.
func (r Result) UnderCurve(job Job, method string, frequency float64) Result {
	if r.Prior = job.Prior; !r.Prior.Known() {
		r.Prior = prior.FromCurve(job.Data, method, frequency, r.Logits())
	}
	return r.Calibrated(calibration.ToPopulation(job.Data, r.Prior.Value))
}

// WithoutPrior completes the result of a learner that knows of no hidden positives. Bayes' rule would
// give each unlabeled row a posterior of 0, so its probability stands in, which at least ranks them.
func (r Result) WithoutPrior(data *sample.Sample) Result {
	r.Prior = prior.Prior{Value: data.LabeledShare(), By: "the labeled share"}
	r.Posteriors = calibration.Posteriors(data, r.Probabilities, make([]float64, data.Rows()))
	return r
}

// Heed warns if an optimiser stopped short.
func (r *Result) Heed(stop lbfgs.Stop) {
	if stop == lbfgs.OutOfIterations {
		r.Warnings = append(r.Warnings, "L-BFGS ran out of iterations before it converged, so the weights may be rough; look for columns that repeat each other or hold extreme values")
	}
}

// A HeldOut is a set of models, and for each row a logit from those that did not train on it.
type HeldOut struct {
	Method, Backend string
	Members         []model.Member
	Logits          []float64
	Curve           calibration.Curve // takes the logits to the chance of a label
	Details         map[string]float64
}

// Calibrate fits the curve.
func (h *HeldOut) Calibrate(job Job) (err error) {
	h.Curve, err = calibration.Fit(h.Logits, vec.Indicator(job.Data.Labels), min(job.GivenFrequency(), 1-1e-6))
	return err
}

// Result averages the members' logits and puts them through the curve.
func (h HeldOut) Result(job Job) Result {
	mean := model.Blend{Members: h.Members, Weights: slices.Repeat([]float64{1 / float64(len(h.Members))}, len(h.Members))}
	r := Result{
		Scorer: mean.Calibrated(h.Curve.Line), Backend: h.Backend, Details: h.Details, HeldOut: h.Logits,
		Probabilities: vec.Map(h.Logits, func(z float64) float64 { return numeric.Sigmoid(h.Curve.At(z)) }),
	}
	r.Heed(h.Curve.Stop)
	return r.UnderCurve(job, h.Method, h.Curve.Frequency())
}
