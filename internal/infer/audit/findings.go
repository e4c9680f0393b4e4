package audit

import (
	"math"
	"slices"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// Findings are what an audit shows of a model's scores on the audited rows.
type Findings struct {
	Data          *sample.Sample // with its checks
	Plan          *Plan          // that drew the rows, or nil if another model did
	Probabilities []float64
}

// A split counts the positives on each side of a cut, and the population's rows above it.
type split struct {
	above, below count
	called       float64
}

// splitHidden divides each band of unlabeled rows in two.
func (f Findings) splitHidden(scores []float64, cut float64) (s split) {
	if f.Plan == nil {
		return f.splitAnswers(scores, cut)
	}
	var sides [2][]cell
	whole := make([]cell, Bands+1)
	sides[0], sides[1] = slices.Clone(whole), slices.Clone(whole)
	for row, band := range f.Plan.band {
		side := 0
		if scores[row] > cut {
			side = 1
		}
		whole[band].add(f.Data.Checks[row])
		sides[side][band].add(f.Data.Checks[row])
	}
	for side, cells := range sides {
		for b, c := range cells {
			if b > 0 && c.size > 0 && c.checked == 0 { // it borrows from its band, as half a check
				cells[b] = cell{size: c.size, checked: 0.5, found: 0.5 * whole[b].found / whole[b].checked, borrowedAbove: side == 1, borrowedBelow: side == 0}
			}
		}
	}
	for _, c := range sides[1][1:] {
		s.called += c.size
	}
	s.above, s.below = total(sides[1][1:], forCalled, f.Data), total(sides[0][1:], forBands, f.Data)
	return s
}

// splitAnswers does without knowing each row's band. It counts the positives on each side as if they were all the positives there are.
func (f Findings) splitAnswers(scores []float64, cut float64) (s split) {
	above, below := make([]cell, Bands+1), make([]cell, Bands+1)
	for row, check := range f.Data.Checks {
		if !f.known(row) && scores[row] > cut {
			s.called++
		}
		if check.Band == 0 || check.Earlier {
			continue
		}
		for side, cells := range [][]cell{above, below} {
			c := &cells[check.Band]
			c.add(sample.Check{Band: check.Band, Positive: check.Positive && (scores[row] > cut) == (side == 0)})
			c.size += check.StandsFor - 1
		}
	}
	s.above, s.below = total(above, forCalled, f.Data).through(func(n float64) float64 { return min(n, s.called) }), total(below, forCalled, f.Data)
	return s
}

// known reports whether a row's class was known before the last draw.
func (f Findings) known(row int) bool {
	check := f.Data.Checks[row]
	return check.Earlier || f.Data.Labels[row] && check.Band == 0
}

// split adds the rows that were known before, where they are part of the population.
func (f Findings) split(cut float64) split {
	s := f.splitHidden(f.Probabilities, cut)
	var above, below float64
	for row, labeled := range f.Data.Labels {
		switch {
		case !f.known(row) || labeled && f.Data.CaseControl:
		case !f.Data.KnownPositive(row):
			if f.Probabilities[row] > cut {
				s.called++
			}
		case f.Probabilities[row] > cut:
			above++
		default:
			below++
		}
	}
	return split{s.above.plus(above), s.below.plus(below), s.called + above}
}

// shareAbove is 1 where there are no positives, since none is missed.
func (s split) shareAbove() count {
	share := func(above, below float64) float64 {
		if below == 0 {
			return 1
		}
		return above / (above + below)
	}
	c := count{value: share(s.above.value, s.below.value)}
	for i := range draws {
		c.low, c.high = append(c.low, share(s.above.low[i], s.below.high[i])), append(c.high, share(s.above.high[i], s.below.low[i]))
	}
	return c
}

// At gives the precision and recall of calling the rows above a threshold positive. If there are none, the precision is 0, from 0 to 1.
func (f Findings) At(threshold float64) (precision, recall numeric.Interval) {
	s := f.split(threshold)
	if precision.High = 1; s.called > 0 {
		precision = s.above.through(func(found float64) float64 { return found / s.called }).interval(1)
	}
	return precision, s.shareAbove().interval(1)
}

// ForRecall returns the highest threshold that reaches a recall with 95% confidence, and the unlabeled rows above it.
// It tries them from the lowest up and stops at the first failure, so that the many tries cost no confidence.
func (f Findings) ForRecall(recall float64) (threshold float64, rows int) {
	const tries = 100
	_, unlabeled := f.Data.RowsByLabel()
	sorted := slices.Sorted(slices.Values(vec.Pick(f.Probabilities, unlabeled)))
	for i := range tries {
		// The cuts crowd towards the top, where the positives are.
		cut := sorted[len(sorted)-int(math.Ceil(float64(len(sorted))*math.Pow(1-float64(i)/tries, 2)))]
		if quantile(0.05, f.split(cut).shareAbove().low) < recall {
			break
		}
		threshold = cut
	}
	return threshold, vec.Count(vec.Map(sorted, func(p float64) bool { return p > threshold || threshold == 0 }))
}

// Typical is the share of the hidden positives whose held-out score is above that of the median labeled row. Under SCAR it is a half.
func (f Findings) Typical(heldOut []float64) (share numeric.Interval, biased bool) {
	labeled, _ := f.Data.RowsByLabel()
	scores := slices.Sorted(slices.Values(vec.Pick(heldOut, labeled)))
	median := scores[(len(scores)-1)/2]
	ofLabeled := float64(vec.Count(vec.Map(scores, func(p float64) bool { return p > median }))) / float64(len(scores))
	// The labeled rows are a sample too.
	hidden, rng := f.splitHidden(heldOut, median).shareAbove(), sample.Rand(0, "median")
	for i := range draws {
		noise := rng.NormFloat64() * 0.5 / math.Sqrt(float64(len(scores)))
		hidden.low[i], hidden.high[i] = numeric.Clamp(hidden.low[i]+noise, 0, 1), numeric.Clamp(hidden.high[i]+noise, 0, 1)
	}
	share = hidden.interval(1)
	return share, Hidden(f.Data).Value > 0 && (share.High < ofLabeled || share.Low > ofLabeled)
}
