package chain

import (
	"math"
	"slices"
)

// Posterior returns, for one whole sequence, each row's probability of being positive given all
// its evidence and labels, and each row's propensity given the same.
func Posterior(r Rates[float64], evidence []float64, labels []bool, prior float64) (positive, propensity []float64) {
	// moves[t][from][to] weighs the step into row t; 1 is positive.
	moves, before := make([][2][2]float64, len(labels)), make([]float64, len(labels))
	inside := make([]float64, len(labels))
	m := prior
	for t, labeled := range labels {
		switch {
		case t == 0:
			inside[t] = r.Start
		case labels[t-1]:
			inside[t] = r.Keep
		default:
			inside[t] = r.Resume
		}
		tilt := math.Exp(evidence[t])
		if labeled {
			moves[t] = [2][2]float64{{0, tilt * r.Enter * r.Start}, {0, tilt * r.Stay * inside[t]}}
		} else {
			moves[t] = [2][2]float64{{1 - r.Enter, tilt * r.Enter * (1 - r.Start)}, {1 - r.Stay, tilt * r.Stay * (1 - inside[t])}}
		}
		before[t] = m
		toNegative, toPositive := (1-m)*moves[t][0][0]+m*moves[t][1][0], (1-m)*moves[t][0][1]+m*moves[t][1][1]
		m = toPositive / (toPositive + toNegative)
	}

	positive, propensity = make([]float64, len(labels)), make([]float64, len(labels))
	for t, move := range slices.Backward(moves) {
		positive[t] = m
		wasPositive := func(to int) float64 {
			weight := before[t] * move[1][to]
			if weight == 0 {
				return 0
			}
			return weight / (weight + (1-before[t])*move[0][to])
		}
		propensity[t] = wasPositive(1)*inside[t] + (1-wasPositive(1))*r.Start
		m = min(1, m*wasPositive(1)+(1-m)*wasPositive(0))
	}
	return positive, propensity
}
