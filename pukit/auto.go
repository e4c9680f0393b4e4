package pukit

import (
	"github.com/pukit-go/pukit/internal/learn/auto"
)

// Auto chooses a learner and the prior from the labels alone. The model's Method is the one that it chose, and its Reason says why.
//
// For one-sample sequences it infers the classes with the [LabelChain] or the [BoostedChain], whichever has the better held-out
// evidence, and trains the boosted chain's classifier on them. If the order of the rows says nothing they are a table. For a table
// it fits MLR's curve to
// the held-out scores of a line, a Gaussian kernel, a forest and, if the boundary is curved, [NeuralMLR] and [DistPU], and keeps whichever best
// predicts the held-out labels, or a blend of two. The line is kept unless it clearly loses. Details gives each one's held-out loss.
//
// A table's threshold has the best F1 to be expected, given that the labels may favour typical positives. Details gives the
// "chance of bias". If that is clear, the prior and the probabilities allow for it too, and a warning says so.
// [Model.WithThreshold] sets another threshold.
type Auto struct {
	Prior float64 // 0 means that it is estimated
}

// Traits implements [Learner].
func (l Auto) Traits() Traits { return Traits{Name: "Auto", Prior: l.Prior} }

// Learn implements [Learner].
func (Auto) Learn(job Job) (Result, error) { return job.run(auto.Learn) }

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (Auto) EstimatePrior(job Job) (PriorEstimate, error) {
	return estimateOf(auto.EstimatePrior(job.inward()))
}
