package pukit

import (
	"cmp"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/fit"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/learn/pulsnar"
)

// A PriorEstimator estimates the share of positives in the population. [MLR], [BBE], [TIcE] and [ElkanNoto]
// assume that labels are selected completely at random (SCAR); [LabelChain] allows labels that come in runs.
// All assume that some region of the features holds only positives. [Bootstrap] adds an interval to any.
//
// Pass one to [EstimatePrior], which prepares the job and fills in the label frequency.
type PriorEstimator interface {
	EstimatePrior(job Job) (PriorEstimate, error)
}

// A PriorEstimate is an estimate of the prior, and of the label frequency that goes with it.
type PriorEstimate struct {
	Method         string
	Prior          float64
	Low, High      float64 // a range that allows for sampling noise and a moderate selection bias; from Bootstrap, a 95% confidence interval
	LabelFrequency float64
	Warnings       []string

	confidence bool
}

// EstimatePrior estimates the prior of the data. A nil estimator means the one that [Fit] uses for a
// learner that was given no prior: [Auto]'s.
func EstimatePrior(estimator PriorEstimator, data *Data, options ...Option) (PriorEstimate, error) {
	var inner learn.Estimator
	if estimator != nil {
		inner = adaptedEstimator{estimator}
	}
	p, err := fit.Prior(inner, data.sample(), collect(options))
	if err != nil {
		return PriorEstimate{}, err
	}
	return data.estimate(p), nil
}

func (d *Data) estimate(p prior.Prior) PriorEstimate {
	e, _ := estimateOf(p, nil)
	e.LabelFrequency = d.rows.FrequencyAt(p.Value)
	return e
}

func (e PriorEstimate) view() display.View {
	card := display.Card{Title: "Prior", Subtitle: "estimated by " + e.Method, Warnings: e.Warnings}
	card.Add("prior", "%.3g", e.Prior)
	if e.confidence {
		card.Add("95% confidence interval", "%.3g to %.3g", e.Low, e.High)
	} else if e.High > 0 {
		card.Add("range", "%.2g to %.2g", e.Low, e.High)
	}
	card.Add("label frequency", "%.3g", e.LabelFrequency)
	return card.View()
}

// String sums the estimate up, as [Show] does in a terminal.
func (e PriorEstimate) String() string { return e.view().String() }

// BBE estimates the prior by Best Bin Estimation (Garg et al. 2021) on MLR's held-out scores.
// It trusts only their order, where MLR also trusts the shape of its curve.
type BBE struct{}

// EstimatePrior implements [PriorEstimator].
func (BBE) EstimatePrior(job Job) (PriorEstimate, error) { return estimateOf(linear.BBE(job.inward())) }

// PULSNAR estimates the prior where the positives are of several kinds that are labeled at different rates (Kumar and Lambert 2024).
// It clusters the labeled rows, estimates how many unlabeled rows are of each cluster's kind, and adds those up.
type PULSNAR struct {
	Clusters int // 0 means that the Bayesian information criterion chooses up to 8
}

// EstimatePrior implements [PriorEstimator].
func (p PULSNAR) EstimatePrior(job Job) (PriorEstimate, error) {
	return estimateOf(pulsnar.Estimate(job.inward(), p.Clusters))
}

// TIcE estimates the prior by Tree Induction for c Estimation (Bekker and Davis 2018), which searches
// for a region whose labeled share is provably high. It fits no classifier, and tends to overestimate.
type TIcE struct{}

// EstimatePrior implements [PriorEstimator].
func (TIcE) EstimatePrior(job Job) (PriorEstimate, error) {
	return estimateOf(prior.FromTIcE(job.Context, job.Data.sample(), job.Seed))
}

// Bootstrap adds a 95% confidence interval to another estimator's prior, by running it again on resampled data: rows of
// a table, whole sequences, or blocks of time where there are fewer than ten sequences.
// The interval shows the sampling noise of the sample. It does not cover the estimator's bias.
type Bootstrap struct {
	Estimator PriorEstimator // nil means the default of EstimatePrior
	Resamples int            // 0 means 100
}

// EstimatePrior implements [PriorEstimator].
func (b Bootstrap) EstimatePrior(job Job) (PriorEstimate, error) {
	estimator := b.Estimator
	if estimator == nil {
		estimator = Auto{}
	}
	return estimateOf(learn.Bootstrap(job.inward(), adaptedEstimator{estimator}, cmp.Or(b.Resamples, 100)))
}
