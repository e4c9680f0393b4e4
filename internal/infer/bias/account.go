package bias

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/numeric"
)

// An account is one way in which the labels may have come about.
type account struct {
	curve
	labeling
}

// A curve is the chance of being positive.
type curve struct {
	steepness, middle, prior float64
	positive                 []float64 // in each bin
}

// A labeling is the chance that a positive is labeled.
type labeling struct {
	tilt    float64
	ceiling float64 // as a multiple of the label frequency; it stands for a bias that the scores show only in part
	chance  float64 // before the labels are seen
}

const none = math.MaxFloat64

func (h histogram) curves(steepness, prior float64) (curves []curve) {
	if prior != 0 {
		return []curve{h.curveWithPrior(steepness, prior)}
	}
	// Starting from the lowest score, one outlier would fill the grid with curves that call every row positive.
	const outliers = 0.02
	lowest := stat.Quantile(outliers, stat.Empirical, h.scores, h.rows)
	for _, middle := range floats.Span(make([]float64, middles), lowest, h.scores[len(h.scores)-1]) {
		curves = append(curves, h.curve(steepness, middle))
	}
	return curves
}

func (h histogram) curve(steepness, middle float64) curve {
	c := curve{steepness: steepness, middle: middle, positive: make([]float64, len(h.scores))}
	for i, t := range h.scores {
		c.positive[i] = max(numeric.Sigmoid(steepness*(t-middle)), 1e-12)
	}
	c.prior = stat.Mean(c.positive, h.population)
	return c
}

func (h histogram) curveWithPrior(steepness, prior float64) curve {
	const margin = 15 // beyond the scores, where even the gentlest curve is flat
	low, high := h.scores[0]-margin, h.scores[len(h.scores)-1]+margin
	for range 40 {
		if middle := (low + high) / 2; h.curve(steepness, middle).prior > prior {
			low = middle
		} else {
			high = middle
		}
	}
	return h.curve(steepness, low)
}

// propensity returns the chance that a positive is labeled, as a function of its standardised score.
func (h histogram) propensity(c curve, l labeling) func(t float64) float64 {
	// Case-control data does not show how many positives there were to draw from.
	const caseControlFrequency = 0.3
	positives := floats.MulTo(make([]float64, len(c.positive)), c.positive, h.population)
	mean, variance := stat.PopMeanVariance(h.scores, positives)
	sd := math.Sqrt(max(variance, 1e-12))
	total := floats.Sum(positives)
	frequency := numeric.Clamp(floats.Sum(h.labeled)/total, 1e-6, 0.995)
	if h.caseControl {
		frequency = caseControlFrequency
	}
	ceiling := min(l.ceiling*frequency, 1)
	share := frequency / ceiling
	level := numeric.Logit(share)
	rising := func(t float64) float64 {
		return numeric.Sigmoid(level + l.tilt*numeric.Clamp((t-mean)/sd, -5, 5))
	}
	for range 8 { // Newton's method
		var excess, slope float64
		for i, t := range h.scores {
			e := rising(t)
			excess, slope = excess+positives[i]*(e-share), slope+positives[i]*e*(1-e)
		}
		if level -= numeric.Clamp(excess/(slope+1e-12), -1, 1); math.Abs(excess) < 1e-3*share*total {
			break
		}
	}
	return func(t float64) float64 { return ceiling * rising(t) }
}

func (h histogram) logLikelihood(c curve, propensity func(t float64) float64) (sum float64) {
	// A few labels lie among the negatives under any account, since scores are not perfect.
	const stray = 0.003
	chances := slices.Clone(c.positive)
	for i, t := range h.scores {
		chances[i] *= propensity(t)
	}
	labels, expected := floats.Sum(h.labeled), floats.Dot(chances, h.population)
	floor := stray * labels / floats.Sum(h.rows)
	for i, q := range chances {
		if h.caseControl {
			odds := q * labels / expected
			q = odds / (1 + odds)
		}
		q = min(q+floor, 1-1e-4)
		sum += h.labeled[i]*math.Log(q) + (h.rows[i]-h.labeled[i])*math.Log1p(-q)
	}
	return sum
}
