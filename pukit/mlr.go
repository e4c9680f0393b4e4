package pukit

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/numeric"
)

// MLR is Modified Logistic Regression (Jaskie, Elkan and Spanias 2019). It fits P(labeled | x) = c·σ(w·x + w0), a logistic
// curve that levels off at the label frequency c, and so learns the classifier and the prior together. It assumes that
// positives are labeled completely at random and that the boundary is linear, and needs five labeled rows.
//
// By default the weights are found by L-BFGS under an L2 penalty, and both c and the penalty come from held-out rows.
// The model gives Coefficients, and Details gives the intercept and the penalty.
type MLR struct {
	Prior  float64 // 0 means that it is estimated
	Ascent *Ascent // when set, the paper's own optimiser is used
}

// Ascent is the MLR paper's optimiser: gradient ascent on one row at a time, with no penalty.
type Ascent struct {
	Rate   float64 // 0 means 0.001
	Decay  float64 // the schedule: after n epochs the rate is Rate/(1 + Decay·n), so 0 keeps it constant
	Epochs int     // 0 means 1000
}

// Traits implements [Learner].
func (l MLR) Traits() Traits { return Traits{Name: "MLR", Prior: l.Prior} }

// Learn implements [Learner].
func (l MLR) Learn(job Job) (Result, error) {
	data, frequency := job.Data, job.givenFrequency()
	var fitted linear.Model
	var backend string
	var err error
	if l.Ascent != nil {
		fitted, err = l.Ascent.run(job, frequency)
	} else {
		fitted, backend, err = crossFit(job, indicator(data.labels), frequency)
	}
	if err != nil {
		return Result{}, err
	}
	read := readCurve(job, "MLR", fitted.Frequency, fitted.Logits)
	fitted.Bias += read.shift
	floats.AddConst(read.shift, fitted.Logits)
	return read.into(linearResult(data, linearScorer{}, fitted, backend)), nil
}

// A curveReading is what the level of a fitted curve c·σ(z) says about the population.
type curveReading struct {
	prior    float64
	source   string  // empty for the curve itself
	shift    float64 // takes z to the logit in the population
	warnings []string
}

func readCurve(job Job, method string, frequency float64, heldOutLogits []float64) curveReading {
	data := job.Data
	r := curveReading{prior: data.priorAt(frequency)}
	switch {
	case job.Prior != 0:
	case data.sampling == CaseControl && r.prior*float64(data.Rows()-data.Labeled()) < 1:
		// A curve that never levels off would put the prior, and with it every probability, at zero.
		r.prior, r.source = bestBinPrior(data, heldOutLogits), bestBinSource
		r.warnings = []string{fmt.Sprintf("%s's curve does not level off, so the prior is BBE's upper estimate, %.3g; give the prior if you know it", method, r.prior)}
	default:
		r.warnings = doubtPrior(data, method, r.prior, heldOutLogits)
	}
	if data.sampling == CaseControl {
		// The curve was fitted to both samples together, where positives are commoner than in the population.
		r.shift = math.Log(1 - data.frequencyAt(r.prior))
	}
	return r
}

func (r curveReading) into(result Result) Result {
	result.Prior, result.priorSource, result.Warnings = r.prior, r.source, r.warnings
	return result
}

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (l MLR) EstimatePrior(job Job) (PriorEstimate, error) { return learnersOwnPrior(l, job) }

func learnersOwnPrior(learner Learner, job Job) (PriorEstimate, error) {
	job.Prior = 0
	result, err := learner.Learn(job)
	return estimateFrom(learner.Traits().Name, result), err
}

// bestBinSource marks a prior that BBE gave because the curve could not.
const bestBinSource = "estimated by BBE"

func estimateFrom(method string, result Result) PriorEstimate {
	if result.priorSource == bestBinSource {
		method = "BBE in place of " + method
	}
	return PriorEstimate{Method: method, Prior: result.Prior, Warnings: result.Warnings}
}

// doubtPrior checks an estimate against BBE on the same scores. Under random labels and a clear boundary they agree.
func doubtPrior(data *Data, method string, prior float64, heldOutScores []float64) []string {
	if few := doubtFewLabels(data, prior); few != nil {
		return few
	}
	if other := bestBinPrior(data, heldOutScores); !priorsAgree(prior, other) {
		return []string{fmt.Sprintf("%s puts the prior at %.3g and BBE at %.3g: the labels may be biased, the classes may overlap, "+
			"or the labels may be too few; give the prior if you know it", method, prior, other)}
	}
	return nil
}

func doubtFewLabels(data *Data, prior float64) []string {
	const fewLabels = 20
	if data.Labeled() >= fewLabels {
		return nil
	}
	return []string{fmt.Sprintf("the prior %.3g rests on only %d labeled rows and may be far off; give the prior if you know it", prior, data.Labeled())}
}

func priorsAgree(a, b float64) bool { return math.Abs(math.Log(a/b)) <= 0.15 }

func (a Ascent) run(job Job, frequency float64) (linear.Model, error) {
	rate, epochs := cmp.Or(a.Rate, 0.001), cmp.Or(a.Epochs, 1000)
	if !(rate > 0 && a.Decay >= 0 && epochs > 0 && numeric.Finite(rate+a.Decay)) {
		return linear.Model{}, fmt.Errorf("the Ascent has Rate %v, Decay %v and Epochs %d; each must be finite and not negative", a.Rate, a.Decay, a.Epochs)
	}
	job.monitor.expect(epochs)
	problem := linear.Problem{Columns: job.Data.columnValues(), Targets: indicator(job.Data.labels), Frequency: frequency, Record: job.Record}
	schedule := func(epoch int) float64 { return rate / (1 + a.Decay*float64(epoch)) }
	return linear.Ascend(job.Context, problem, epochs, schedule, newRand(job.Seed, "ascent"))
}
