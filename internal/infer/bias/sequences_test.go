package bias

import (
	"math/rand/v2"
	"testing"

	"github.com/pukit-go/pukit/internal/sample"
)

// inRuns makes sequences whose class flips every 50 rows, and labels each positive with the chance that propensity gives.
func inRuns(length int, propensity func(afterLabel bool, noise float64) float64) ordered {
	const rows = 6000
	rng, r := rand.New(rand.NewPCG(1, 1)), ordered{Sequences: make([][]int, rows/length)}
	for row := range rows {
		class, noise := row/50%2, rng.NormFloat64()
		r.Labels = append(r.Labels, class == 1 && rng.Float64() < propensity(row > 0 && r.Labels[row-1], noise))
		r.Logits = append(r.Logits, 3*float64(class)+noise)
		r.Sequences[row/length] = append(r.Sequences[row/length], row)
	}
	return r
}

func (r ordered) test() Findings {
	return Test(&sample.Sample{Labels: r.Labels, Sequences: r.Sequences}, r.Logits)
}

func either(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func TestEachCheckFindsItsOwnFaultOnly(t *testing.T) {
	for name, c := range map[string]struct {
		rows           ordered
		runs, features bool
	}{
		"few at random":        {rows: inRuns(300, func(bool, float64) float64 { return 0.1 })},
		"most at random":       {rows: inRuns(300, func(bool, float64) float64 { return 0.9 })},
		"sequences of one row": {rows: inRuns(1, func(bool, float64) float64 { return 0.3 })},
		"in runs":              {rows: inRuns(300, func(after bool, _ float64) float64 { return either(after, 0.8, 0.1) }), runs: true},
		"by score":             {rows: inRuns(300, func(_ bool, noise float64) float64 { return either(noise > 0, 0.5, 0.1) }), features: true},
	} {
		found := c.rows.test()
		if !found.Features.Made || found.Runs.Alarm != c.runs || found.Features.Alarm != c.features {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestUselessScoresGiveNoAnswer(t *testing.T) {
	rows := inRuns(300, func(bool, float64) float64 { return 0.5 })
	clear(rows.Logits)
	if found := rows.test(); found != (Findings{}) {
		t.Errorf("%+v", found)
	}
}
