package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/numeric"
)

// A scaling takes the columns that vary to the features of a fit.
type scaling struct {
	columns       int
	varying       []int
	means, scales []float64 // of those
}

// newScaling divides each column by sqrt(sd·range), and all by one factor that makes their variances sum to 1.
// The sd alone would inflate columns that are seldom non-zero; the range alone would yield to one outlier.
func newScaling(spreads []numeric.Spread) scaling {
	s, variance := scaling{columns: len(spreads)}, 0.0
	for j, spread := range spreads {
		if scale := math.Sqrt(spread.SD) * math.Sqrt(spread.Span); scale > 0 {
			s.varying, s.means, s.scales = append(s.varying, j), append(s.means, spread.Mean), append(s.scales, scale)
			variance += (spread.SD / scale) * (spread.SD / scale)
		}
	}
	floats.Scale(math.Sqrt(variance), s.scales)
	return s
}

// undo takes the features' weights and bias to the columns' own scales.
func (s scaling) undo(scaled []float64, bias float64) (weights []float64, unscaledBias float64) {
	weights = make([]float64, s.columns)
	for k, j := range s.varying {
		weights[j] = scaled[k] / s.scales[k]
		bias -= weights[j] * s.means[k]
	}
	return weights, bias
}
