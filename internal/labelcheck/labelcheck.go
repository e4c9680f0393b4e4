// Package labelcheck asks whether positives were labeled completely at random. It reads only the labels
// and held-out scores, and takes the rows that score highest to be nearly all positive.
package labelcheck

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/mixture"
	"github.com/pukit-go/pukit/internal/numeric"
)

const (
	// FewestLabels is the number of labeled rows below which no check is made.
	FewestLabels = 20
	// leastAUC is how well the scores must rank labeled above unlabeled rows for the checks to be made.
	leastAUC = 0.6

	// Each limit leaves room for some negatives among the rows taken to be positive.
	runsLimit    = 1.25
	trendLimit   = 1.5
	plateauLimit = 1.16

	// neighbours is how many rows on either side vouch for a row's class.
	neighbours = 4

	// sureness is the standard errors by which a ratio must clear its limit.
	sureness = 2
)

// Rows is what the checks read.
type Rows struct {
	Logits    []float64 // held out
	Labels    []bool
	Sequences [][]int // nil for a table
}

// A Finding compares two chances of a label that are equal under random labeling.
type Finding struct {
	Made        bool
	Rate, Usual float64
	Alarm       bool
}

// Findings holds the outcome of each check.
type Findings struct {
	// Runs compares the row after a label with the rows likeliest to be positive.
	Runs Finding
	// Trend compares high with low scores, among rows whose neighbours in time are likely positives.
	Trend Finding
	// Plateau compares the height at which MLR's curve levels off with the rate in the best bin.
	// It stands in for Trend where the neighbours say little.
	Plateau Finding
}

// ByFeatures reports whether labels seem to depend on the features.
func (f Findings) ByFeatures() bool { return f.Trend.Alarm || f.Plateau.Alarm }

// FeaturesChecked reports whether that could be checked.
func (f Findings) FeaturesChecked() bool { return f.Trend.Made || f.Plateau.Made }

// Check makes the checks that the rows allow.
func (r Rows) Check() (f Findings, err error) {
	labels, labeled := make([]float64, len(r.Labels)), rate{}
	for row, label := range r.Labels {
		if labeled.add(label); label {
			labels[row] = 1
		}
	}
	if min(labeled.hits, labeled.rows-labeled.hits) < FewestLabels || numeric.AUC(r.Logits, r.Labels) < leastAUC {
		return f, nil
	}
	if r.Sequences != nil {
		f.Runs = r.runs()
		if r.persistent() {
			f.Trend = r.trend(r.around(neighbours))
			return f, nil
		}
	}
	height, err := linear.Plateau(r.Logits, labels)
	f.Plateau = r.plateau(height, labeled)
	return f, err
}

// plateau rests on the top scores being purely positive: MLR's curve has then levelled off at the best bin's rate.
// Where the classes overlap heavily it has not, however random the labels, and the check gives no answer.
func (r Rows) plateau(height float64, labeled rate) Finding {
	const leastSeparation = 0.89
	usual := r.bestRate(r.Logits)
	alarm := math.Abs(math.Log(height/usual)) > math.Log(plateauLimit)
	hidden := labeled.hits * (1/height - 1) / (labeled.rows - labeled.hits) // the share of positives among the unlabeled rows
	if alarm && numeric.AUC(r.Logits, r.Labels) < hidden/2+(1-hidden)*leastSeparation {
		return Finding{}
	}
	return Finding{Made: true, Rate: height, Usual: usual, Alarm: alarm}
}

// bestRate estimates the label frequency by Best Bin Estimation.
func (r Rows) bestRate(scores []float64) float64 {
	var all rate
	for _, label := range r.Labels {
		all.add(label)
	}
	return all.hits / (all.hits + (all.rows-all.hits)*mixture.BestBin(scores, r.Labels))
}

// runs rests on a bound. Under random labeling, the row after a label is labeled with the label frequency times
// the chance that it is positive. However long the classes' runs, that is no more than the label frequency.
func (r Rows) runs() Finding {
	var after rate
	for _, rows := range r.Sequences {
		for t, row := range rows[1:] {
			if r.Labels[rows[t]] {
				after.add(r.Labels[row])
			}
		}
	}
	if after.rows < FewestLabels {
		return Finding{}
	}
	// The longer the classes' runs, the tighter the bound, and the more that smoothing purifies the best bin.
	frequency := max(r.bestRate(r.Logits), r.bestRate(r.smoothed(2)), r.bestRate(r.smoothed(8)))
	usual := rate{after.rows / 2, after.rows / 2 / frequency} // the best bin holds about half of the labels
	return compare(after, usual, runsLimit)
}

// persistent reports whether the classes' runs are long enough for neighbours to vouch for a row. Noise
// lowers the scores' correlation alike at every lag, so its decay from one lag to another is the classes' own.
func (r Rows) persistent() bool {
	const leastCorrelation, leastKept = 0.15, 0.7
	correlation := func(lag int) float64 {
		var earlier, later []float64
		for _, rows := range r.Sequences {
			for t := lag; t < len(rows); t++ {
				earlier, later = append(earlier, r.Logits[rows[t-lag]]), append(later, r.Logits[rows[t]])
			}
		}
		if len(earlier) < len(r.Logits)/2 {
			return 0 // the sequences are too short
		}
		return stat.Correlation(earlier, later, nil)
	}
	next := correlation(1)
	return next > leastCorrelation && correlation(neighbours) > leastKept*next
}

// trend finds positives by their neighbours, and asks whether their own scores still foretell their labels.
func (r Rows) trend(around []float64) Finding {
	var ofLabeled []float64
	for row, label := range r.Labels {
		if label {
			ofLabeled = append(ofLabeled, around[row])
		}
	}
	least := median(ofLabeled)
	var scores []float64
	for row, z := range r.Logits {
		if around[row] >= least {
			scores = append(scores, z)
		}
	}
	middle := median(scores)
	var high, low rate
	for row, z := range r.Logits {
		switch {
		case around[row] < least:
		case z > middle:
			high.add(r.Labels[row])
		default:
			low.add(r.Labels[row])
		}
	}
	if high.rows == 0 {
		return Finding{}
	}
	return compare(high, low, trendLimit)
}

// smoothed averages each row's score with those up to reach rows away.
func (r Rows) smoothed(reach int) []float64 {
	return r.eachRow(func(rows []int, t int) float64 { return r.mean(rows, t-reach, t+reach+1) })
}

// around is the lower of the mean scores just before a row and just after it. It ignores the row itself.
func (r Rows) around(reach int) []float64 {
	return r.eachRow(func(rows []int, t int) float64 { return min(r.mean(rows, t-reach, t), r.mean(rows, t+1, t+reach+1)) })
}

func (r Rows) eachRow(value func(rows []int, t int) float64) []float64 {
	values := make([]float64, len(r.Logits))
	for _, rows := range r.Sequences {
		for t, row := range rows {
			values[row] = value(rows, t)
		}
	}
	return values
}

// mean averages the scores at the times from and up to to, and is -Inf where the sequence has none.
func (r Rows) mean(rows []int, from, to int) float64 {
	rows = rows[max(from, 0):min(to, len(rows))]
	if len(rows) == 0 {
		return math.Inf(-1)
	}
	sum := 0.0
	for _, row := range rows {
		sum += r.Logits[row]
	}
	return sum / float64(len(rows))
}

// median sorts its argument.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

type rate struct{ hits, rows float64 }

func (r *rate) add(hit bool) {
	if r.rows++; hit {
		r.hits++
	}
}

// compare raises the alarm if the ratio of two rates is surely above the limit, by Katz's interval for its logarithm.
func compare(a, usual rate, limit float64) Finding {
	logRatio, variance := 0.0, 0.0
	for i, r := range []rate{a, usual} {
		hits, rows := r.hits+0.5, r.rows+0.5
		logRatio += float64(1-2*i) * math.Log(hits/rows)
		variance += 1/hits - 1/rows
	}
	return Finding{Made: true, Rate: a.hits / a.rows, Usual: usual.hits / usual.rows, Alarm: logRatio-sureness*math.Sqrt(variance) > math.Log(limit)}
}
