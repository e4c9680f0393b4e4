package audit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// A cell is unlabeled rows of which some were drawn at random and checked.
type cell struct {
	size, checked, found float64

	// A part of a band that got no check borrows the band's answers, which bound its share of positives on one side only.
	// The part above a cut may be all positive, and the part below may hold none.
	borrowedAbove, borrowedBelow bool
}

func (c *cell) add(check sample.Check) {
	if c.size++; check.Band > 0 {
		if c.checked++; check.Positive {
			c.found++
		}
	}
}

// A count of positives is known by its estimate, and by draws that err low and high. As in Clopper and Pearson's interval,
// each end supposes that the next answer would have gone its way, so that finding no positive does not rule out that there are none.
type count struct {
	value     float64
	low, high []float64
}

const draws = 1000

// How much of an answer is supposed. The rows above a threshold cut across the bands, which leaves small cells with few answers, so they need more.
const forBands, forCalled = 1.0 / 3, 1

// total counts the positives of some cells. Each has a beta posterior for the share among its unchecked rows.
func total(cells []cell, supposed float64, data *sample.Sample) count {
	worth := checkWorth(data)
	var rows, largest float64
	for _, c := range cells {
		rows, largest = rows+c.size-c.checked, max(largest, c.size-c.checked)
	}
	sum, rng := count{low: make([]float64, draws), high: make([]float64, draws)}, sample.Rand(int(rows), "audit")
	for _, c := range cells {
		left, seen := c.size-c.checked, c.found
		if c.borrowedAbove || c.borrowedBelow {
			left, seen = c.size, 0
		}
		if sum = sum.plus(seen); left <= 0 {
			continue
		}
		sum.value += left * c.found / c.checked
		// The supposed answer is shared out among the cells. One for each would add up to a large false count.
		yes, no, part := worth*c.found, worth*(c.checked-c.found), supposed*left/math.Sqrt(rows*largest)
		units := math.Ceil(worth * left)
		for i := range draws {
			low, high := betaBinomial(units, yes, no+part, rng), betaBinomial(units, yes+part, no, rng)
			if c.borrowedAbove {
				high = 1
			}
			if c.borrowedBelow {
				low = 0
			}
			sum.low[i], sum.high[i] = sum.low[i]+left*low, sum.high[i]+left*high
		}
	}
	return sum
}

// checkWorth is less than 1 in sequences: the rows of a stretch mostly share their class, so together they are worth one check.
func checkWorth(data *sample.Sample) float64 {
	if data.Sequences != nil {
		return 1.0 / stretch
	}
	return 1
}

// betaBinomial draws the share of n further answers that are yes.
func betaBinomial(n, yes, no float64, rng *rand.Rand) float64 {
	p := yes / (yes + no)
	if yes > 0 && no > 0 {
		p = distuv.Beta{Alpha: yes, Beta: no, Src: rng}.Rand()
	}
	if p > 0 && p < 1 {
		return distuv.Binomial{N: n, P: p, Src: rng}.Rand() / n
	}
	return p
}

// through applies a rising function.
func (c count) through(f func(float64) float64) count {
	return count{f(c.value), vec.Map(c.low, f), vec.Map(c.high, f)}
}

func (c count) plus(n float64) count { return c.through(func(v float64) float64 { return v + n }) }

func quantile(p float64, values []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

// interval holds 95% of the time. People draw again until they like what they see, so each further look
// takes a smaller risk, and all of them together stay near that of one.
func (c count) interval(look int) numeric.Interval {
	tail := 0.025 / float64(look*look)
	return numeric.Interval{Value: c.value, Low: min(quantile(tail, c.low), c.value), High: max(quantile(1-tail, c.high), c.value)}
}

// supposedAfter is cautious once the likeliest rows have been read, since the positives that are left are few, and lie where the model does not expect them.
func supposedAfter(reading bool) float64 {
	if reading {
		return forCalled
	}
	return forBands
}

// Hidden is the number of unlabeled rows that are positive, found or not, from audited data or any part of it.
// Each draw gives an estimate of its own, and they are averaged by their numbers of answers.
func Hidden(data *sample.Sample) numeric.Interval {
	unlabeled, answers := float64(data.Rows()-data.Labeled()), 0.0
	byDraw := vec.Map(data.Draws, func(sample.Draw) []cell { return make([]cell, Bands+1) })
	for _, check := range data.Checks {
		if check.Band > 0 {
			c := &byDraw[check.Draw][check.Band]
			c.add(check)
			c.size, answers = c.size-1+check.StandsFor, answers+1
		}
	}
	mean := count{low: make([]float64, draws), high: make([]float64, draws)}
	for i, d := range data.Draws {
		cells := slices.DeleteFunc(byDraw[i], func(c cell) bool { return c.checked == 0 })
		var weight, stoodFor float64
		for _, c := range cells {
			weight, stoodFor = weight+c.checked/answers, stoodFor+c.size
		}
		for b, c := range cells {
			cells[b].size = max(math.Round(c.size*unlabeled*(1-d.Read)/stoodFor), c.checked)
		}
		own := total(cells, weight*supposedAfter(d.Read > 0), data).plus(math.Round(d.Found * unlabeled))
		mean.value += weight * own.value
		floats.AddScaled(mean.low, weight, own.low)
		floats.AddScaled(mean.high, weight, own.high)
	}
	found, unread := float64(data.Found()), float64(vec.Count(vec.Map(vec.Span(0, data.Rows()), data.Unread)))
	possible := func(hidden float64) float64 { return numeric.Clamp(math.Round(hidden*1e6)/1e6, found, found+unread) }
	return mean.through(possible).interval(data.Draws[0].Look)
}

// Prior is that of audited data.
func Prior(data *sample.Sample) prior.Estimate {
	hidden, at := Hidden(data), func(hidden float64) float64 { return data.PlausiblePrior(data.PriorWithHidden(hidden)) }
	return prior.Estimate{Prior: at(hidden.Value), Low: at(hidden.Low), High: at(hidden.High), Confidence: true, Source: prior.Audited, Method: "an audit"}
}

// SettledPrior is the prior that an audit gives, or else the one that follows from what the user knows of the data, or none.
func SettledPrior(data *sample.Sample) prior.Estimate {
	if data.Audited() {
		return Prior(data)
	}
	return prior.Known(data)
}
