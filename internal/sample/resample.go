package sample

import (
	"math/rand/v2"
	"slices"
)

// bootstrapUnits is the fewest sequences that are resampled whole; fewer are cut into blocks of time.
const bootstrapUnits = 10

// UnitDrawer returns a function that draws as many units as there are, with replacement.
// Case-control rows are drawn within their own sample.
func (s *Sample) UnitDrawer() func(*rand.Rand) [][]int {
	var samples [2][][]int
	for _, unit := range s.Units(bootstrapUnits) {
		if s.Sequences == nil && !s.InPopulation(unit[0]) {
			samples[1] = append(samples[1], unit)
		} else {
			samples[0] = append(samples[0], unit)
		}
	}
	return func(rng *rand.Rand) [][]int {
		drawn := make([][]int, 0, len(samples[0])+len(samples[1]))
		for _, units := range samples {
			for range units {
				drawn = append(drawn, units[rng.IntN(len(units))])
			}
		}
		return drawn
	}
}

// Resample returns a bootstrap sample that knows which of its rows are copies of one unit.
// Were copies dealt to different folds, held-out rows would have been trained on.
func (s *Sample) Resample(rng *rand.Rand) *Sample {
	drawn := s.UnitDrawer()(rng)
	slices.SortFunc(drawn, func(a, b []int) int { return a[0] - b[0] })
	out := s.Join(drawn)
	out.Groups = nil
	for _, unit := range drawn {
		out.Groups = append(out.Groups, slices.Repeat(unit[:1], len(unit))...)
	}
	return out
}

// Donors names for each row the row whose value it gets. The rotation keeps a sequence from getting its own values back.
func (s *Sample) Donors(rng *rand.Rand) []int {
	units := s.Units(bootstrapUnits)
	rng.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	shuffled, turn := slices.Concat(units...), s.Rows()/4+rng.IntN(s.Rows()/2+1)
	donors := make([]int, s.Rows())
	for i, row := range shuffled {
		donors[row] = shuffled[(i+turn)%len(shuffled)]
	}
	return donors
}
