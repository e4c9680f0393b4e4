package audit

import (
	"testing"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// The cut leaves a few rows of one band on its other side, and most draws check none of them.
func TestAPerfectModelsIntervalsReachOneWhereverTheCutSplitsABand(t *testing.T) {
	const rows = 2000
	rng, data := sample.Rand(1, "test"), &sample.Sample{Labels: make([]bool, rows)}
	scores := vec.Map(vec.Span(0, rows), func(row int) float64 { return (float64(row) + 0.5) / rows })
	data.Labels[rows-1] = true
	plan := NewPlan(data, scores)
	edge := plan.sizes[0] + plan.sizes[1] + plan.sizes[2]
	for _, firstPositive := range []int{edge - 3, edge + 3} {
		for range 5 {
			sheet := vec.Map(plan.Draw(80, rng), func(e sample.Entry) sample.Entry {
				e.Answered, e.Positive = true, e.Row >= firstPositive
				return e
			})
			precision, recall := Findings{WithAnswers(data, sheet), plan, scores}.At(float64(firstPositive) / rows)
			if precision.High < 1-1e-9 || recall.High < 1-1e-9 {
				t.Errorf("with positives from row %d, the precision reaches %v and the recall %v, want 1", firstPositive, precision.High, recall.High)
			}
		}
	}
}
