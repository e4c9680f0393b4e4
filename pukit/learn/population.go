package learn

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// The methods in this file are right under either sampling scheme, so a learner that uses them need not tell the two apart.

// LabeledShare is the share of all rows that are labeled.
func (d *Data) LabeledShare() float64 { return sample.Of(d).LabeledShare() }

// FrequencyAt is the share of the data's positives that are labeled, if the prior is as given.
func (d *Data) FrequencyAt(prior float64) float64 { return sample.Of(d).FrequencyAt(prior) }

// LabelValues gives each row 1 if it is labeled, and otherwise 0.
func (d *Data) LabelValues() []float64 { return vec.Indicator(sample.Of(d).Labels) }

// PreviousLabels gives each row the label of the row before it in its sequence, and 0 where a sequence opens.
func (d *Data) PreviousLabels() []float64 { return sample.Of(d).PreviousLabels() }

// PositiveWeights makes the labeled rows stand for all positives: their mean over all rows is the prior.
func (d *Data) PositiveWeights(prior float64) []float64 { return sample.Of(d).PositiveWeights(prior) }

// PopulationWeights makes a mean over all rows a mean over the population.
func (d *Data) PopulationWeights() []float64 { return sample.Of(d).PopulationWeights() }

// PopulationMean averages one value a row over the rows that are a draw from the whole population.
func (d *Data) PopulationMean(values []float64) float64 { return sample.Of(d).PopulationMean(values) }

// HiddenShareAt is the share of the unlabeled rows that are positive, if the prior is as given.
func (d *Data) HiddenShareAt(prior float64) float64 { return sample.Of(d).HiddenShareAt(prior) }

// PriorWithHiddenShare is the inverse of [Data.HiddenShareAt].
func (d *Data) PriorWithHiddenShare(share float64) float64 {
	data := sample.Of(d)
	return data.PlausiblePrior(data.PriorWithHidden(share * float64(d.Rows()-d.Labeled())))
}

// UnlabeledByScore lists the unlabeled rows from the lowest score to the highest, given a score for every row.
func (d *Data) UnlabeledByScore(scores []float64) []int {
	_, rows := sample.Of(d).RowsByLabel()
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
	return rows
}

// KnownNegatives lists the unlabeled rows that were marked as negative, or checked and found to be.
func (d *Data) KnownNegatives() []int {
	return slices.DeleteFunc(sample.Of(d).CheckedRows(), sample.Of(d).KnownPositive)
}

// PopulationQuantile is the value below which that share of the population lies, given a value for every row.
func (d *Data) PopulationQuantile(share float64, values []float64) float64 {
	values, weights := slices.Clone(values), d.PopulationWeights()
	stat.SortWeighted(values, weights)
	return stat.Quantile(numeric.Clamp(share, 0, 1), stat.Empirical, values, weights)
}
