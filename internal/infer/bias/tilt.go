package bias

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

var (
	steepnesses = []float64{1.5, 2.2, 3.3, 5, 7.5, 11, 17, 25}
	labelings   = []labeling{
		{0, none, 0.7}, {0.5, none, 0.025}, {1, none, 0.055}, {1.5, none, 0.07}, {2.2, none, 0.05},
		{1.5, 1.6, 0.025}, {3, 1.6, 0.025}, {1.5, 3, 0.025}, {3, 3, 0.025},
	}
)

const (
	middles = 60
	// mostLabels caps the evidence. No account is exact, and with enough rows any misfit would pass for a tilt.
	mostLabels = 500
	// mostTiltedPrior keeps some rows negative. A tilt over all the rows looks just like rare positives.
	mostTiltedPrior = 0.9
	// Curves with a prior below rarePrior get more weight, since the scores' thin upper tail holds few of them.
	rarePrior = 0.1
)

// A Problem is one held-out score and one label for each row.
type Problem struct {
	Scores      []float64
	Labels      []bool
	CaseControl bool
	Prior       float64 // 0 if it is unknown
}

// A Reading sums the accounts up.
type Reading struct {
	Cut    float64 // the score above which calling rows positive has the highest expected F1
	Tilted float64 // the chance that labels favour high scores

	Low, Prior, High float64 // the prior's 10th, 50th and 90th percentiles

	histogram
	mean, sd, steepness float64
	likeliest           labeling
}

// Read weighs a grid of accounts of the labels by Bayes' rule. In each, a row with the standardised score t is positive with
// chance σ(steepness·(t − middle)), and a positive is labeled with chance ceiling·σ(tilt·u + level), where u is t standardised
// among the positives and the level gives the right number of labels. A tilt of 0 is MLR's curve.
// It reports false if the scores do not vary.
func Read(p Problem) (r Reading, ok bool) {
	if r.mean, r.sd = stat.PopMeanStdDev(p.Scores, nil); !(r.sd > 1e-9) {
		return r, false
	}
	r.histogram = newHistogram(p, r.mean, r.sd)
	accounts, weights := r.weigh(p.Prior)
	r.Cut, r.likeliest = r.mean+r.sd*r.bestCut(accounts, weights), accounts[floats.MaxIdx(weights)].labeling
	priors, steepnesses := make([]float64, len(accounts)), make([]float64, len(accounts))
	for i, a := range accounts {
		if priors[i], steepnesses[i] = a.prior, a.steepness; a.tilt > 0 {
			r.Tilted += weights[i]
		}
	}
	r.steepness = stat.GeometricMean(steepnesses, weights)
	stat.SortWeighted(priors, weights)
	percentile := func(share float64) float64 { return stat.Quantile(share, stat.Empirical, priors, weights) }
	r.Low, r.Prior, r.High = percentile(0.1), percentile(0.5), percentile(0.9)
	return r, true
}

// Under returns the typical account with the given prior: a row is positive with chance σ(slope·score + shift), and then labeled with its propensity.
func (r Reading) Under(prior float64) (slope, shift float64, propensity func(score float64) float64) {
	c := r.curveWithPrior(r.steepness, prior)
	standard := r.propensity(c, r.likeliest)
	return c.steepness / r.sd, -c.steepness * (c.middle + r.mean/r.sd), func(score float64) float64 { return standard((score - r.mean) / r.sd) }
}

// weigh returns every account and its posterior chance.
func (h histogram) weigh(prior float64) (accounts []account, weights []float64) {
	evidence := min(1, mostLabels/floats.Sum(h.labeled))
	for _, steepness := range steepnesses {
		for _, c := range h.curves(steepness, prior) {
			for _, l := range labelings {
				if prior == 0 && l.tilt > 0 && c.prior > mostTiltedPrior {
					continue
				}
				accounts = append(accounts, account{c, l})
				chance := l.chance / math.Sqrt(min(c.prior, rarePrior))
				weights = append(weights, math.Log(chance)+evidence*h.logLikelihood(c, h.propensity(c, l)))
			}
		}
	}
	total := floats.LogSumExp(weights)
	for i, w := range weights {
		weights[i] = math.Exp(w - total)
	}
	return accounts, weights
}

// bestCut returns the standardised score above which the accounts expect the highest F1.
func (h histogram) bestCut(accounts []account, weights []float64) float64 {
	expected, rows := make([]float64, len(h.scores)), floats.Sum(h.population)
	for k, a := range accounts {
		var found, called float64
		for i, n := range slices.Backward(h.population) {
			found, called = found+n*a.positive[i], called+n
			expected[i] += weights[k] * 2 * found / (called + a.prior*rows)
		}
	}
	return h.edges[floats.MaxIdx(expected)]
}
