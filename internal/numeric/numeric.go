// Package numeric holds the small float64 functions that learners and metrics share.
package numeric

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/parallel"
)

// Sigmoid is 1/(1 + exp(−z)).
func Sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Logit is the inverse of Sigmoid.
func Logit(p float64) float64 { return math.Log(p / (1 - p)) }

// Softplus is log(1 + exp(z)), without overflow.
func Softplus(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

// Clamp limits v to [low, high].
func Clamp(v, low, high float64) float64 { return min(max(v, low), high) }

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// A Cut counts the rows that score at least Score, by their flag.
type Cut struct {
	Score              float64
	Flagged, Unflagged float64
}

// Cuts yields one Cut for each distinct score, from the highest down.
func Cuts(scores []float64, flags []bool) iter.Seq[Cut] {
	var flagged, others []float64
	for row, score := range scores {
		if flags[row] {
			flagged = append(flagged, score)
		} else {
			others = append(others, score)
		}
	}
	slices.Sort(flagged)
	slices.Sort(others)
	return func(yield func(Cut) bool) {
		for i, j := len(flagged), len(others); i+j > 0; {
			var score float64
			if j == 0 || i > 0 && cmp.Less(others[j-1], flagged[i-1]) {
				score = flagged[i-1]
			} else {
				score = others[j-1]
			}
			for i > 0 && cmp.Compare(flagged[i-1], score) == 0 {
				i--
			}
			for j > 0 && cmp.Compare(others[j-1], score) == 0 {
				j--
			}
			if !yield(Cut{score, float64(len(flagged) - i), float64(len(others) - j)}) {
				return
			}
		}
	}
}

// AUC is the chance that a flagged row scores above an unflagged one, with ties counted as half.
func AUC(scores []float64, flags []bool) float64 {
	var last Cut
	area := 0.0
	for cut := range Cuts(scores, flags) {
		area += (cut.Unflagged - last.Unflagged) * (cut.Flagged + last.Flagged) / 2
		last = cut
	}
	return area / (last.Flagged * last.Unflagged)
}

// A Spread is the mean of one or more values, their population standard deviation, and their range.
type Spread struct{ Mean, SD, Span float64 }

// Spreads returns each column's.
func Spreads(columns [][]float64) []Spread {
	spreads := make([]Spread, len(columns))
	parallel.For(len(columns), func(j int) { spreads[j] = spreadOf(columns[j]) })
	return spreads
}

func spreadOf(values []float64) Spread {
	mean := floats.Sum(values) / float64(len(values))
	low, high, squares := values[0], values[0], 0.0
	for _, v := range values {
		if v < low {
			low = v
		} else if v > high {
			high = v
		}
		squares += (v - mean) * (v - mean)
	}
	return Spread{mean, math.Sqrt(squares / float64(len(values))), high - low}
}

// BoundedLogit stays within the range where a float64 probability can still be told from 1.
func BoundedLogit(p float64) float64 { return Clamp(Logit(p), -30, 30) }
