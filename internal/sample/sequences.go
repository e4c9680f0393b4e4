package sample

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/vec"
)

// GroupSequences lists sequences in the order of their first rows. Rows with equal times keep their order.
func GroupSequences(rows int, ids []string, times []float64) [][]int {
	var sequences [][]int
	switch {
	case ids != nil:
		index := map[string]int{}
		for row, id := range ids {
			i, known := index[id]
			if !known {
				i = len(sequences)
				index[id] = i
				sequences = append(sequences, nil)
			}
			sequences[i] = append(sequences[i], row)
		}
	case times != nil:
		sequences = [][]int{vec.Span(0, rows)}
	}
	if times != nil {
		for _, sequence := range sequences {
			slices.SortStableFunc(sequence, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
		}
	}
	return sequences
}

// Order lists the rows sequence by sequence.
func (s *Sample) Order() []int {
	if s.Sequences == nil {
		return vec.Span(0, s.Rows())
	}
	return slices.Concat(s.Sequences...)
}

// Opens reports for each row whether it is the first of a sequence.
func (s *Sample) Opens() []bool {
	opens := make([]bool, s.Rows())
	for _, sequence := range s.Sequences {
		opens[sequence[0]] = true
	}
	return opens
}

// PreviousLabels gives each row the label of the row before it, and 0 where a sequence opens.
func (s *Sample) PreviousLabels() []float64 {
	previous := make([]float64, s.Rows())
	for _, sequence := range s.Sequences {
		for t, row := range sequence[1:] {
			if s.Labels[sequence[t]] {
				previous[row] = 1
			}
		}
	}
	return previous
}

// Ordered reports whether the defaults read the rows as sequences, and not as a table.
func (s *Sample) Ordered() bool { return s.Sequences != nil && s.WhyUnordered() == "" }

// WhyUnordered says why a sample with sequences is better read as a table, if it is.
func (s *Sample) WhyUnordered() string {
	const shortest = 3
	switch {
	case s.Sequences == nil:
		return ""
	case s.Matrix().HasText():
		return "the label chain does not read text"
	case s.CaseControl:
		return "the label chain needs one-sample data"
	case s.Rows() < shortest*len(s.Sequences):
		return fmt.Sprintf("its sequences average fewer than %d rows", shortest)
	}
	if s.Episodes != (Episodes{}) {
		return ""
	}
	var before, after []int
	for _, rows := range s.Sequences {
		before, after = append(before, rows[:len(rows)-1]...), append(after, rows[1:]...)
	}
	byChance := min(0.5, 4/math.Sqrt(float64(len(before))))
	if slices.ContainsFunc(append(vec.Map(s.Features, func(f Feature) []float64 { return f.Values }), vec.Indicator(s.Labels)), func(values []float64) bool {
		return stat.Correlation(vec.Pick(values, before), vec.Pick(values, after), nil) > byChance
	}) {
		return ""
	}
	return "neither labels nor features are alike from one row to the next"
}

// LabelRuns counts the runs of labeled rows.
func (s *Sample) LabelRuns() (runs int) {
	for row, previous := range s.PreviousLabels() {
		if s.Labels[row] && previous == 0 {
			runs++
		}
	}
	return runs
}
