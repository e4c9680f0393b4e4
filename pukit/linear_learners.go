package pukit

import (
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/linear"
)

// Logistic is ordinary logistic regression on the labels: it takes every unlabeled row as negative.
// Its L2 penalty is chosen on held-out rows. Details gives the intercept and the penalty.
type Logistic struct{}

// Traits implements [Learner].
func (Logistic) Traits() Traits { return Traits{Name: "Logistic", ignoresHidden: true} }

// Learn implements [Learner].
func (Logistic) Learn(job Job) (Result, error) { return job.run(linear.Plain) }

// MLR is Modified Logistic Regression (Jaskie, Elkan and Spanias 2019). It fits P(labeled | x) = c·σ(w·x + w0), a logistic
// curve that levels off at the label frequency c, and so learns the classifier and the prior together. It assumes that
// labels are selected completely at random (SCAR) and that the boundary is linear, and needs five labeled rows.
//
// By default the weights are found by L-BFGS under an L2 penalty, and both c and the penalty come from held-out rows.
// The model gives Coefficients, and Details gives the intercept and the penalty.
type MLR struct {
	Prior  float64 // 0 means that it is estimated
	Ascent *Ascent // when set, the paper's own optimiser is used
}

// Traits implements [Learner].
func (l MLR) Traits() Traits { return Traits{Name: "MLR", Prior: l.Prior} }

// Learn implements [Learner].
func (l MLR) Learn(job Job) (Result, error) { return job.run(l.body()) }

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (l MLR) EstimatePrior(job Job) (PriorEstimate, error) { return job.estimate(l.body()) }

func (l MLR) body() func(learn.Job) (learn.Result, error) {
	if l.Ascent != nil {
		return linear.Ascent(*l.Ascent).Learn
	}
	return linear.MLR
}

// Ascent is the MLR paper's optimiser: gradient ascent on one row at a time, with no penalty.
type Ascent struct {
	Rate   float64 // 0 means 0.001
	Decay  float64 // the schedule: after n epochs the rate is Rate/(1 + Decay·n), so 0 keeps it constant
	Epochs int     // 0 means 1000
}

// ElkanNoto is the method of Elkan and Noto (2008). It fits logistic regression g to the labels, estimates the label
// frequency c from g on held-out rows, and predicts min(1, g/c). It assumes that labels are selected completely at random (SCAR).
//
// Details gives all three estimates of c, as e1, e2 and e3. The coefficients are those of g, unless Weighted is set.
type ElkanNoto struct {
	Prior float64 // 0 means that it is estimated
	// Estimator is the paper's number for the estimate of c: 1, the default, is the mean of g over labeled rows;
	// 2 is the labeled rows' share of the sum of g; 3 is the largest g.
	Estimator int
	// Weighted fits again, with each unlabeled row counted as partly positive (the paper's section 3).
	Weighted bool
}

// Traits implements [Learner].
func (l ElkanNoto) Traits() Traits { return Traits{Name: "Elkan-Noto", Prior: l.Prior} }

// Learn implements [Learner].
func (l ElkanNoto) Learn(job Job) (Result, error) {
	return job.run(linear.ElkanNoto{Estimator: l.Estimator, Weighted: l.Weighted}.Learn)
}

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (l ElkanNoto) EstimatePrior(job Job) (PriorEstimate, error) {
	return job.estimate(linear.ElkanNoto{Estimator: l.Estimator}.Learn)
}
