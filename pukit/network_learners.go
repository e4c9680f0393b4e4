package pukit

import (
	"github.com/pukit-go/pukit/internal/learn/custom"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/learn/neuralmlr"
	"github.com/pukit-go/pukit/internal/learn/sarem"
	"github.com/pukit-go/pukit/pukit/risk"
)

// PN is ordinary training: it takes every unlabeled row as negative. It is the baseline that PU learning fixes.
type PN struct {
	Training
}

// Traits implements [Learner].
func (PN) Traits() Traits { return Traits{Name: "PN", ignoresHidden: true} }

// Learn implements [Learner].
func (l PN) Learn(job Job) (Result, error) { return job.run(network.Training(l.Training).PN) }

// Oracle trains on the true classes, to show what labeling every row would give. It is the only learner
// that sees them. On sequences, Noise defaults to 0.5 and WeightDecay to 0.001.
type Oracle struct {
	Training
}

// Traits implements [Learner].
func (Oracle) Traits() Traits { return Traits{Name: "Oracle", readsClasses: true} }

// Learn implements [Learner].
func (l Oracle) Learn(job Job) (Result, error) { return job.run(network.Training(l.Training).Oracle) }

// UPU minimises the unbiased PU risk (du Plessis et al. 2015) with the log loss. It assumes that positives
// are selected completely at random (SCAR). The risk has no lower bound, so a flexible network overfits: prefer [NNPU].
type UPU struct {
	Prior float64 // 0 means that it is estimated
	Training
}

// Traits implements [Learner].
func (l UPU) Traits() Traits { return Traits{Name: "uPU", Prior: l.Prior, NeedsPrior: true} }

// Learn implements [Learner].
func (l UPU) Learn(job Job) (Result, error) {
	return job.run(custom.Learner{Risk: risk.UPU{}, Training: network.Training(l.Training)}.Weighted)
}

// NNPU minimises the non-negative PU risk (Kiryo et al. 2017) with the log loss.
// It assumes that labels are selected completely at random (SCAR).
type NNPU struct {
	Prior float64 // 0 means that it is estimated
	// Balanced gives both classes the same weight, and uses the sigmoid loss. The model then aims at
	// balanced accuracy with the threshold 0.5, and its probabilities are only scores.
	Balanced bool
	Training
}

// Traits implements [Learner].
func (l NNPU) Traits() Traits {
	if l.Balanced {
		return Traits{Name: "Balanced nnPU", Prior: l.Prior, NeedsPrior: true}
	}
	return Traits{Name: "nnPU", Prior: l.Prior, NeedsPrior: true}
}

// Learn implements [Learner].
func (l NNPU) Learn(job Job) (Result, error) {
	return job.run(custom.Learner{Risk: risk.NNPU{Balanced: l.Balanced}, Balanced: l.Balanced, Training: network.Training(l.Training)}.Weighted)
}

// PropensityWeighted minimises the PU risk with known propensities (Bekker and Davis 2018; Eq. 1 and 2 of the DeepSPU
// paper), which holds under any bias in the labeling. The propensities are the data's own: from Columns.Propensity,
// Table.Propensities or a label simulator. The model's prior is the one that they imply.
type PropensityWeighted struct {
	// Unbiased minimises the equation as it stands. By default its negative part is kept from falling below zero, as in nnPU.
	Unbiased bool
	Training
}

// Traits implements [Learner].
func (PropensityWeighted) Traits() Traits {
	return Traits{Name: "Propensity-weighted", NeedsOneSample: true, readsPropensities: true}
}

// Learn implements [Learner].
func (l PropensityWeighted) Learn(job Job) (Result, error) {
	return job.run(custom.PropensityWeighted{Unbiased: l.Unbiased, Training: network.Training(l.Training)}.Learn)
}

// SAREM learns a classifier and a propensity that depends on the features, by expectation maximisation (Bekker,
// Robberechts and Davis 2019). It does not model labels that come in runs.
//
// The labels tell only the product of the two, so their scales need an anchor. On a table a given prior is that anchor,
// through DeepSPU's prior-matching cost; an estimated one only sets the start. On sequences it starts with both
// classes weighted equally and keeps that scale, so the threshold 0.5 aims at balanced accuracy.
type SAREM struct {
	Prior float64 // 0 means that it is estimated
	// PropensityFeatures names the features that labeling depends on; the propensity is logistic in them. The fewer
	// they are, the better it can be told from the class. Nil means the classifier's last hidden layer.
	PropensityFeatures []string
	Training
}

// Traits implements [Learner].
func (l SAREM) Traits() Traits {
	return Traits{Name: "SAR-EM", Prior: l.Prior, NeedsPrior: true, NeedsOneSample: true}
}

// Learn implements [Learner].
func (l SAREM) Learn(job Job) (Result, error) {
	return job.run(sarem.Learner{PropensityFeatures: l.PropensityFeatures, Training: network.Training(l.Training)}.Learn)
}

// NeuralMLR is [MLR] with a network in place of the linear model, so that its prior holds where the boundary is non-linear.
// Five networks each leave out a fifth of the rows. They are trained in rounds with the label frequency held, and after each
// round the frequency is fitted to the held-out scores. The model is their mean at the round with the best held-out likelihood.
// It assumes that labels are selected completely at random (SCAR), and needs five labeled rows.
type NeuralMLR struct {
	Prior float64 // 0 means that it is estimated
	// Training is for one network and one round: on tables Steps defaults to 100, Batch to 256 and LearningRate to 0.03.
	// Unless WeightDecay is set it falls from round to round, and Details gives the chosen one as "penalty".
	Training
}

// Traits implements [Learner].
func (l NeuralMLR) Traits() Traits { return Traits{Name: neuralmlr.Name, Prior: l.Prior} }

// Learn implements [Learner].
func (l NeuralMLR) Learn(job Job) (Result, error) {
	return job.run(neuralmlr.Learner{Training: network.Training(l.Training)}.Learn)
}

// EstimatePrior implements [PriorEstimator]. It ignores the Prior field.
func (l NeuralMLR) EstimatePrior(job Job) (PriorEstimate, error) {
	return job.estimate(neuralmlr.Learner{Training: network.Training(l.Training)}.Learn)
}

// VPU is variational PU learning (Chen et al. 2020); see [risk.VPU]. It needs no prior: it learns the probability up to a factor,
// and scales it so that the likeliest training row gets 1. It assumes that labels are selected completely at random (SCAR), and that
// some rows are surely positive. The model has no prior: see [Model.Prior]. On tables WeightDecay defaults to 0.01.
type VPU struct {
	Mixup float64 // the weight of the consistency term: 3, or Off
	Training
}

// Traits implements [Learner].
func (VPU) Traits() Traits { return Traits{Name: "VPU"} }

// Learn implements [Learner].
func (l VPU) Learn(job Job) (Result, error) {
	return job.run(custom.VPU{Mixup: l.Mixup, Training: network.Training(l.Training)}.Learn)
}

// DistPU makes the predicted share of positives match the prior, and keeps that from being met by indecision (Zhao et al. 2022);
// see [risk.DistPU]. It assumes that labels are selected completely at random (SCAR). Its probabilities are only scores.
// On tables LearningRate defaults to 0.03 and WeightDecay to 0.001.
type DistPU struct {
	Prior        float64 // 0 means that it is estimated
	Entropy      float64 // the weight of the entropy of the rows' predictions: 0.05, or Off
	Mixup        float64 // the weight of the consistency term: 0.3, or Off
	MixedEntropy float64 // the weight of the entropy of the mixed rows' predictions: 0.05, or Off
	Training
}

// Traits implements [Learner].
func (l DistPU) Traits() Traits { return Traits{Name: "Dist-PU", Prior: l.Prior, NeedsPrior: true} }

// Learn implements [Learner].
func (l DistPU) Learn(job Job) (Result, error) {
	return job.run(custom.DistPU{Entropy: l.Entropy, Mixup: l.Mixup, MixedEntropy: l.MixedEntropy, Training: network.Training(l.Training)}.Learn)
}
