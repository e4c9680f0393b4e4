package risk

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// PriorMatching is DeepSPU's PMC (Eq. 3): the divergence KL(Bernoulli(m) ‖ Bernoulli(prior)),
// where m = E[probabilities] is the predicted share of positives.
func PriorMatching(probabilities, prior, mask *Node) *Node {
	m := ClipScalar(Mean(probabilities, mask), 1e-6, 1-1e-6)
	return Add(Mul(m, Log(Div(m, prior))), Mul(OneMinus(m), Log(Div(OneMinus(m), OneMinus(prior)))))
}

// ObservationMatching is the cross-entropy between the labels and g·q, where q is the propensity:
//
//	labeled = −E[s·log(g·q)]     unlabeled = −E[(1−s)·log(1 − g·q)]
//
// DeepSPU's OMC is described as their sum, but printed (Eq. 4) as the first alone, which drives q to 1.
func ObservationMatching(logits, propensities, labels, mask *Node) (labeled, unlabeled *Node) {
	// q need not come from a logit, so the product is clipped in place of a softplus form.
	observed := ClipScalar(Mul(Sigmoid(logits), propensities), 1e-7, 1-1e-6)
	return Neg(Mean(Mul(labels, Log(observed)), mask)), Neg(Mean(Mul(OneMinus(labels), Log1p(Neg(observed))), mask))
}

// ModifiedLogistic is each row's −log P(s | x) under P(s=1 | x) = c·σ(z), the model of
// Jaskie, Elkan and Spanias (2019), where c = σ(a) is the label frequency. With sp the softplus,
//
//	sp(z) − s·(z − sp(−a)) − (1−s)·sp(z − sp(a))
//
// It assumes that labels are selected completely at random (SCAR). As a grows it becomes [CrossEntropy].
func ModifiedLogistic(logits, frequencyLogit, labels *Node) *Node {
	ifLabeled := Sub(logits, Softplus(Neg(frequencyLogit)))
	ifUnlabeled := Softplus(Sub(logits, Softplus(frequencyLogit)))
	return Sub(Softplus(logits), Add(Mul(labels, ifLabeled), Mul(OneMinus(labels), ifUnlabeled)))
}
