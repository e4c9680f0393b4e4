package linear

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/numeric"
)

// Ascend fits P(s=1 | x) = 1/(1 + b² + exp(−w·x)) as the MLR paper's authors do: unpenalised gradient ascent on
// one row at a time, from w = 1 and b = 1, on columns centred and divided by their range. Each update needs the one
// before and is far smaller than a call to a backend, so it runs in plain Go. It ignores the problem's folds.
func Ascend(ctx context.Context, p Problem, epochs int, rate func(epoch int) float64, rng *rand.Rand) (Model, error) {
	rows, width := len(p.Targets), len(p.Columns)+1
	x := make([]float64, rows*width)
	means, ranges := make([]float64, width-1), make([]float64, width-1)
	for j, column := range p.Columns {
		means[j], ranges[j] = stat.Mean(column, nil), floats.Max(column)-floats.Min(column)
		if ranges[j] == 0 {
			ranges[j] = math.Inf(1) // its weight comes out as 0
		}
		for i, v := range column {
			x[i*width+j], x[i*width+width-1] = (v-means[j])/ranges[j], 1
		}
	}
	w, b := make([]float64, width), 1.0
	floats.AddConst(1, w)
	if p.Frequency != 0 {
		b = math.Sqrt(1/p.Frequency - 1)
	}
	order := rng.Perm(rows)
	for epoch := range epochs {
		if err := ctx.Err(); err != nil {
			return Model{}, err
		}
		total, step := 0.0, rate(epoch)
		for _, i := range order {
			row := x[i*width:][:width]
			likelihood, byZ, byB := rowLikelihood(floats.Dot(w, row), b, p.Targets[i] > 0)
			total += likelihood
			floats.AddScaled(w, step*byZ, row)
			if p.Frequency == 0 {
				b += step * byB
			}
		}
		if !numeric.Finite(total) || !numeric.Finite(b*b) {
			return Model{}, fmt.Errorf("the ascent diverged in epoch %d of %d; lower Rate, which is %v", epoch+1, epochs, rate(0))
		}
		p.Record("ascent", map[string]float64{"cost": -total / float64(rows), "label_frequency": 1 / (1 + b*b)})
	}

	w[width-1] += math.Log1p(b * b) // from the paper's logit to that of the class
	m := Model{Weights: floats.DivTo(make([]float64, width-1), w[:width-1], ranges), Frequency: 1 / (1 + b*b)}
	m.Bias = w[width-1] - floats.Dot(m.Weights, means)
	for i := range rows {
		m.Logits = append(m.Logits, floats.Dot(w, x[i*width:][:width]))
	}
	return m, nil
}

// rowLikelihood returns log P(s | x) in the paper's parameters, and its derivatives by z = w·x and by b.
func rowLikelihood(z, b float64, labeled bool) (likelihood, byZ, byB float64) {
	e := math.Exp(-numeric.Clamp(z, -300, 300))
	rest := b*b + e
	if labeled {
		return -math.Log1p(rest), e / (1 + rest), -2 * b / (1 + rest)
	}
	slope := 1 / rest / (1 + rest)
	return -math.Log1p(1 / rest), -e * slope, 2 * b * slope
}
