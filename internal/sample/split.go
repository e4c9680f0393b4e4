package sample

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pukit-go/pukit/internal/vec"
)

// InnerFolds is the number of folds in which a learner holds out its own rows.
const InnerFolds = 5

// A Split is the shares of the rows to hold out. A Test of 0 means 0.2.
type Split struct {
	Test, Validation float64
	Seed             int
}

// Rows lists the training rows, the validation rows if any, and the test rows.
func (sp Split) Rows(data *Sample) ([][]int, error) {
	test := cmp.Or(sp.Test, 0.2)
	if !(test > 0 && sp.Validation >= 0 && test+sp.Validation < 1) {
		return nil, fmt.Errorf("pukit: Test is %v and Validation is %v; give shares of the data that add up to less than 1", test, sp.Validation)
	}
	shares := []float64{1 - test, test}
	if sp.Validation > 0 {
		shares = []float64{1 - test - sp.Validation, sp.Validation, test}
	}
	parts := make([][]int, len(shares))
	if data.Groups == nil && data.Sequences != nil && len(data.Sequences) < len(shares) {
		for _, sequence := range data.Sequences {
			for i, size := range apportion(len(sequence), shares) {
				parts[i], sequence = append(parts[i], sequence[:size]...), sequence[size:]
			}
		}
	} else {
		units := data.shuffledUnits(1, Rand(sp.Seed, "split"))
		for unit, part := range deal(apportion(len(units), shares)) {
			parts[part] = append(parts[part], units[unit]...)
		}
	}
	for _, rows := range parts {
		if len(rows) == 0 && data.Roles.Group != "" {
			return nil, fmt.Errorf("pukit: column %q has %d groups, too few to split into %d parts", data.Roles.Group, len(data.groups()), len(parts))
		}
		if len(rows) == 0 {
			return nil, fmt.Errorf("pukit: %d rows are too few to split into %d parts", data.Rows(), len(parts))
		}
		slices.Sort(rows)
	}
	return parts, nil
}

// apportion divides n by shares, giving each part at least one where n allows.
func apportion(n int, shares []float64) []int {
	sizes := make([]int, len(shares))
	left := n
	for i := len(shares) - 1; i > 0; i-- {
		sizes[i] = max(0, min(max(1, int(math.Round(shares[i]*float64(n)))), left-i))
		left -= sizes[i]
	}
	sizes[0] = left
	return sizes
}

// deal names a part for each position, so that every prefix is divided as evenly as the whole.
// Dealing labeled units first therefore stratifies.
func deal(sizes []int) []int {
	var parts []int
	given := make([]int, len(sizes))
	due := func(part int) float64 { return (float64(given[part]) + 0.5) / float64(sizes[part]) }
	for {
		next := -1
		for part, size := range sizes {
			if given[part] < size && (next < 0 || due(part) < due(next)) {
				next = part
			}
		}
		if next < 0 {
			return parts
		}
		given[next]++
		parts = append(parts, next)
	}
}

// Units lists the groups of rows that can be taken as independent: groups, or else single rows of a table or
// whole sequences. With fewer than atLeast sequences, they are cut into blocks of time.
func (s *Sample) Units(atLeast int) [][]int {
	if s.Groups != nil {
		return s.groups()
	}
	if s.Sequences == nil {
		return slices.AppendSeq(make([][]int, 0, s.Rows()), slices.Chunk(vec.Span(0, s.Rows()), 1))
	}
	if len(s.Sequences) >= atLeast {
		return slices.Clone(s.Sequences)
	}
	var blocks [][]int
	for _, sequence := range s.Sequences {
		n := min(len(sequence), (len(sequence)*atLeast+s.Rows()-1)/s.Rows())
		for i := range n {
			blocks = append(blocks, sequence[i*len(sequence)/n:(i+1)*len(sequence)/n])
		}
	}
	return blocks
}

// shuffledUnits returns the units in random order, those with a labeled row first.
func (s *Sample) shuffledUnits(atLeast int, rng *rand.Rand) [][]int {
	units := s.Units(atLeast)
	rng.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	labeled, unlabeled := make([][]int, 0, len(units)), units[:0]
	for _, unit := range units {
		if s.hasLabel(unit) {
			labeled = append(labeled, unit)
		} else {
			unlabeled = append(unlabeled, unit)
		}
	}
	return append(labeled, unlabeled...)
}

// Folds gives each row one of k folds, stratified by label, with units kept whole.
func (s *Sample) Folds(k int, rng *rand.Rand) []int {
	fold := make([]int, s.Rows())
	for i, unit := range s.shuffledUnits(k, rng) {
		for _, row := range unit {
			fold[row] = i % k
		}
	}
	return fold
}

// Dealer returns a function that deals folds as [Sample.Folds] does, for callers that need many deals.
func (s *Sample) Dealer(k int) func(*rand.Rand) []int {
	units := s.shuffledUnits(k, Rand(0, "dealer"))
	labeled := vec.Count(vec.Map(units, s.hasLabel))
	return func(rng *rand.Rand) []int {
		dealt, fold := vec.Span(0, len(units)), make([]int, s.Rows())
		for _, stratum := range [][]int{dealt[:labeled], dealt[labeled:]} {
			rng.Shuffle(len(stratum), func(i, j int) { stratum[i], stratum[j] = stratum[j], stratum[i] })
		}
		for i, unit := range units {
			for _, row := range unit {
				fold[row] = dealt[i] % k
			}
		}
		return fold
	}
}

func (s *Sample) hasLabel(unit []int) bool {
	return slices.ContainsFunc(unit, func(row int) bool { return s.Labels[row] })
}

// Part lists the rows outside a fold, and those in it.
func Part(folds []int, fold int) (kept, heldOut []int) {
	kept = make([]int, 0, len(folds))
	for row := range folds {
		if folds[row] == fold {
			heldOut = append(heldOut, row)
		} else {
			kept = append(kept, row)
		}
	}
	return kept, heldOut
}

// LabeledFolds deals InnerFolds folds with a labeled row in each, if CheckFoldable allows.
// Where too few sequences or groups have one, it gives up keeping them whole.
func (s *Sample) LabeledFolds(seed int) []int {
	const k = InnerFolds
	fold := s.Folds(k, Rand(seed, "folds"))
	hasLabel := make([]bool, k)
	for row, labeled := range s.Labels {
		hasLabel[fold[row]] = hasLabel[fold[row]] || labeled
	}
	if vec.Count(hasLabel) == k {
		return fold
	}
	return (&Sample{Labels: s.Labels}).Folds(k, Rand(seed, "folds"))
}

// CheckFoldable refuses a sample with too few rows of either kind for [Sample.LabeledFolds].
func (s *Sample) CheckFoldable() error {
	if labeled := s.Labeled(); min(labeled, s.Rows()-labeled) < InnerFolds {
		return fmt.Errorf("%d rows are labeled and %d are not, and at least %d of each are needed", labeled, s.Rows()-labeled, InnerFolds)
	}
	return nil
}

// Take returns n of the rows: of a table with the same share labeled, and of sequences in as few pieces as can be.
func (s *Sample) Take(n, seed int) *Sample {
	rng := Rand(seed, "training size")
	var rows []int
	if s.Sequences == nil {
		units := (&Sample{Labels: s.Labels}).shuffledUnits(1, rng) // nothing is held out, so groups may be parted
		for i, part := range deal([]int{n, s.Rows() - n}) {
			if part == 0 {
				rows = append(rows, units[i]...)
			}
		}
	} else {
		rows = slices.Concat(vec.Pick(s.Sequences, rng.Perm(len(s.Sequences)))...)[:n]
	}
	slices.Sort(rows)
	return s.Subset(rows)
}
