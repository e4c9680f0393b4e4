package chain

import (
	"math"
	"slices"
)

// A Pass is what forward-backward finds for each row, given all the evidence and labels of its sequence.
type Pass struct {
	Positive, Propensity []float64
	Onset                []float64 // the probability that the row opens an episode
	Switches             float64   // the expected number of changes of class
	LogWeight            float64   // of all paths together
}

// Posterior runs forward-backward over whole sequences. With nil labels it sums over every labeling.
func Posterior(r Rates[float64], evidence []float64, labels []bool, sequences [][]int, prior float64) Pass {
	n := len(evidence)
	p := Pass{Positive: make([]float64, n), Propensity: make([]float64, n), Onset: make([]float64, n)}
	// Going forward, these hold the chance that the row before is positive, if this one is positive or negative.
	ifPositive, ifNegative := p.Onset, p.Positive
	for _, rows := range sequences {
		m, weight := prior, 1.0
		for t, row := range rows {
			inside := r.Start
			if t > 0 && labels != nil {
				if inside = r.Resume; labels[rows[t-1]] {
					inside = r.Keep
				}
			}
			tilt := math.Exp(evidence[row])
			enter, stay, remain, leave := (1-m)*r.Enter*tilt, m*r.Stay*tilt, (1-m)*(1-r.Enter), m*(1-r.Stay)
			switch {
			case labels == nil:
			case labels[row]:
				enter, stay, remain, leave = enter*r.Start, stay*inside, 0, 0
			default:
				enter, stay = enter*(1-r.Start), stay*(1-inside)
			}
			total := enter + stay + remain + leave
			ifPositive[row], ifNegative[row] = stay/(enter+stay+1e-300), leave/(remain+leave+1e-300)
			p.Propensity[row] = ifPositive[row]*inside + (1-ifPositive[row])*r.Start
			if m, weight = (enter+stay)/total, weight*total; weight < 1e-100 || weight > 1e100 {
				p.LogWeight, weight = p.LogWeight+math.Log(weight), 1
			}
		}
		p.LogWeight += math.Log(weight)
		for t, row := range slices.Backward(rows) {
			stayed, left := m*ifPositive[row], (1-m)*ifNegative[row]
			if p.Positive[row], p.Onset[row] = m, m-stayed; t == 0 {
				p.Onset[row] = m
			}
			p.Switches, m = p.Switches+m-stayed+left, min(1, stayed+left)
		}
	}
	return p
}

// A tally is the expected number of positives in one situation, and how many of them are labeled.
type tally struct{ rows, labeled float64 }

// tallies counts the positives after a negative row, a labeled one and an unlabeled positive.
func (p Pass) tallies(labels []bool, previous []float64) (start, keep, resume tally) {
	for row, positive := range p.Positive {
		add := func(to *tally, rows float64) {
			if to.rows += rows; labels[row] {
				to.labeled += rows
			}
		}
		goesOn := positive - p.Onset[row]
		add(&start, p.Onset[row])
		add(&keep, goesOn*previous[row])
		add(&resume, goesOn*(1-previous[row]))
	}
	return start, keep, resume
}
