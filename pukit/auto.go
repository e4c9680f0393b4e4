package pukit

import (
	"github.com/pukit-go/pukit/internal/learn/auto"
)

// Auto chooses a model and the prior from the labels alone. The model's Method is what it chose, and its Reason says why.
//
// For a table it averages MLR, MLR on a Gaussian kernel, boosted trees and two balanced forests, weighted by how well each predicts
// held-out labels, and keeps MLR alone where that is as good. Its prior and threshold allow for selection bias, and it learns from
// checked rows and known negatives. The threshold has the best F1 to be expected; [Model.WithThreshold] sets another.
//
// For one-sample sequences it infers the classes with the [LabelChain] or the [BoostedChain], whichever has the better held-out
// evidence, and trains the boosted chain's classifier on them. If the order of the rows says nothing they are a table.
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
