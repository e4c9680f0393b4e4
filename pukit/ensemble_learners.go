package pukit

import (
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/bagging"
	"github.com/pukit-go/pukit/internal/learn/forest"
)

// Bagging averages classifiers that each tell all labeled rows from a small random draw of the unlabeled ones (Mordelet and Vert 2014).
// It needs no prior, and its probabilities are only scores. So the model has no prior (see [Model.Prior]), and
// an unlabeled row's posterior is its score from the bags that left it out. It reads each row alone, in sequences too.
type Bagging struct {
	Base Learner // nil means Logistic{}
	Bags int     // 0 means 20
	Size int     // unlabeled rows in a bag, drawn with replacement; 0 means as many as are labeled
}

// Traits implements [Learner].
func (l Bagging) Traits() Traits { return traitsOver("Bagging", l.Base) }

// Learn implements [Learner].
func (l Bagging) Learn(job Job) (Result, error) {
	return job.run(bagging.Bagging{Base: baseOr(l.Base), Bags: l.Bags, Size: l.Size}.Learn)
}

// Spy is the two-step method of Liu et al. (2002). It hides some labeled rows, the spies, among the unlabeled ones and fits Base.
// Unlabeled rows that score below nearly all spies are taken as negative, and Base is fitted again to them and the labeled rows.
// It needs no prior, and its probabilities are only scores. So the model has no prior: see [Model.Prior].
// Details gives the number of "reliable_negatives". It reads each row alone, in sequences too.
type Spy struct {
	Base     Learner // nil means Logistic{}
	Spies    float64 // the share of the labeled rows that are hidden: 0.1
	Outliers float64 // the share of the spies that may score among the negatives: 0.15, or Off
}

// Traits implements [Learner].
func (l Spy) Traits() Traits { return traitsOver("Spy", l.Base) }

// Learn implements [Learner].
func (l Spy) Learn(job Job) (Result, error) {
	return job.run(bagging.Spy{Base: baseOr(l.Base), Spies: l.Spies, Outliers: l.Outliers}.Learn)
}

func baseOr(base Learner) learn.Learner {
	if base == nil {
		base = Logistic{}
	}
	return adapt(base)
}

// traitsOver passes on a base learner's prior, or its need of one.
func traitsOver(name string, base Learner) Traits {
	if base == nil {
		return Traits{Name: name}
	}
	t := base.Traits()
	return Traits{Name: name + " over " + t.Name, Prior: t.Prior, NeedsPrior: t.NeedsPrior}
}

// ExtraTrees is PU Extra Trees (Wilton et al. 2022): a forest whose splits are the best, by the non-negative PU risk with the
// quadratic loss, of a few drawn at random. A row's probability is the share of the trees that call it positive. It assumes that
// labels are selected completely at random (SCAR). It runs in plain Go on all cores, and reads each row alone, in sequences too.
type ExtraTrees struct {
	Prior      float64 // 0 means that it is estimated
	Trees      int     // 0 means 100
	Features   int     // tried at each split; 0 means the square root of their number
	Thresholds int     // tried for each of those features; 0 means 1
	LeafRows   int     // the fewest rows in a leaf; 0 means 1
	Depth      int     // the most splits above a leaf; 0 means no limit
}

// Traits implements [Learner].
func (l ExtraTrees) Traits() Traits {
	return Traits{Name: "PU Extra Trees", Prior: l.Prior, NeedsPrior: true}
}

// Learn implements [Learner].
func (l ExtraTrees) Learn(job Job) (Result, error) {
	return job.run(forest.Learner{Trees: l.Trees, Features: l.Features, Thresholds: l.Thresholds, LeafRows: l.LeafRows, Depth: l.Depth}.Learn)
}
