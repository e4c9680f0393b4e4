package sample

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
)

// InPopulation reports whether a row is part of the draw from the whole population.
func (s *Sample) InPopulation(row int) bool { return !s.CaseControl || !s.Labels[row] }

// PopulationMean averages one value a row over the draw from the whole population.
func (s *Sample) PopulationMean(values []float64) float64 {
	var sum, n float64
	for row, v := range values {
		if s.InPopulation(row) {
			sum += v
			n++
		}
	}
	return sum / n
}

// LabeledShare is the share of all rows that are labeled.
func (s *Sample) LabeledShare() float64 { return float64(s.Labeled()) / float64(s.Rows()) }

// TruePrior returns the share of positives in the population, counted from the true classes,
// or NaN when they are unknown. In case-control data only the unlabeled rows are counted.
func (s *Sample) TruePrior() float64 {
	if s.Classes == nil {
		return math.NaN()
	}
	return s.PopulationMean(vec.Indicator(s.Classes))
}

// CheckPrior refuses a prior that the labels rule out.
func (s *Sample) CheckPrior(prior float64) error {
	if !(prior > 0 && prior < 1) {
		return fmt.Errorf("the prior is %v; give the share of positives, between 0 and 1, or leave it out to have it estimated", prior)
	}
	if !s.CaseControl && prior < s.LabeledShare()-1e-12 {
		return fmt.Errorf("the prior is %v, below the labeled share %.4g (%d of %d rows), though every labeled row is positive; "+
			"raise it, or say that the data is case-control", prior, s.LabeledShare(), s.Labeled(), s.Rows())
	}
	return nil
}

// PlausiblePrior brings an estimate into the range that CheckPrior allows.
func (s *Sample) PlausiblePrior(prior float64) float64 {
	low := 1e-6
	if !s.CaseControl {
		low = max(low, s.LabeledShare())
	}
	return numeric.Clamp(prior, low, 1-1e-6)
}

// FrequencyAt is the share of the data's positives that are labeled, if the prior is as given.
func (s *Sample) FrequencyAt(prior float64) float64 {
	share := s.LabeledShare()
	if s.CaseControl {
		return share / (share + prior*(1-share))
	}
	return min(share/prior, 1)
}

// PriorAt is the inverse of FrequencyAt.
func (s *Sample) PriorAt(frequency float64) float64 {
	share := s.LabeledShare()
	if s.CaseControl {
		return s.PlausiblePrior(share * (1 - frequency) / ((1 - share) * frequency))
	}
	return s.PlausiblePrior(share / frequency)
}

// PositiveWeights makes the labeled rows stand for all positives: their mean over all rows is the prior.
func (s *Sample) PositiveWeights(prior float64) []float64 {
	weights := vec.Indicator(s.Labels)
	floats.Scale(prior/s.LabeledShare(), weights)
	return weights
}

// PopulationWeights makes a mean over all rows a mean over the population.
func (s *Sample) PopulationWeights() []float64 {
	weights := make([]float64, s.Rows())
	for row := range weights {
		if s.InPopulation(row) {
			weights[row] = 1
		}
	}
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}

// HiddenShareAt is the share of the unlabeled rows that are positive, if the prior is as given.
func (s *Sample) HiddenShareAt(prior float64) float64 {
	if s.CaseControl {
		return prior
	}
	share := s.LabeledShare()
	return max(prior-share, 0) / (1 - share)
}

// CheckLabels refuses a sample that lacks labeled or unlabeled rows.
func (s *Sample) CheckLabels() error {
	if err := s.CheckMade(); err != nil {
		return err
	}
	switch s.Labeled() {
	case 0:
		return fmt.Errorf("0 of %d rows are labeled, and at least one known positive is needed; check the label column and its positive value", s.Rows())
	case s.Rows():
		return fmt.Errorf("all %d rows are labeled, and unlabeled rows are needed too; check the label column", s.Rows())
	}
	return nil
}
