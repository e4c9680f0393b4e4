package pukit

import (
	"reflect"

	"github.com/pukit-go/pukit/internal/labeling"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Labeling is one aspect of how [Label] simulates labels: [AtRandom], [ByFeatures], [Markov], [Runs] or [Background].
type Labeling interface {
	scheme() labeling.Scheme
}

// Label returns data whose labels are simulated from its true classes, with the true propensities
// recorded. Only positives are labeled, and earlier labels are dropped.
//
// Labelings compose, in any order: [ByFeatures] with [Markov] or [Runs] gives both biases at once, and
// [Background] makes any of them case-control. They share one Frequency, the share of positives to label:
// set it on any of them, or leave it for 0.1. If it is out of reach, [Data.Warnings] gives the share reached.
//
// A row's propensity is its chance of a label if it is positive, given its features and the label
// and class of the row before. Negative rows have one too.
func Label(data *Data, seed int, labelings ...Labeling) (*Data, error) {
	return dataOf(labeling.Label(data.sample(), seed, schemesOf(labelings)...))
}

func schemesOf(labelings []Labeling) []labeling.Scheme {
	return vec.Map(labelings, func(l Labeling) labeling.Scheme {
		if v := reflect.ValueOf(l); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
			return nil
		}
		return l.scheme()
	})
}

// AtRandom selects positives completely at random (SCAR). Alone, it labels exactly round(Frequency·positives) rows.
type AtRandom struct {
	Frequency float64 // the share of positives to label; see [Label] for 0
}

func (l AtRandom) scheme() labeling.Scheme { return labeling.AtRandom(l) }

// Markov is the sequential bias of the DeepSPU paper (appendix A.7). Each run of positives starts
// labeled. At each later row labeling stops with a chance that is solved so that Frequency is met on
// average; once stopped, it resumes with chance Resume.
//
// As every run's first row is labeled, short runs put a floor under Frequency. Below it labeling stops
// after every label, and the data gets a warning with the share reached.
type Markov struct {
	Frequency float64 // the share of positives to label; see [Label] for 0
	Resume    float64 // 0 means 0.01, as in the paper
}

func (l Markov) scheme() labeling.Scheme { return labeling.Markov(l) }

// Runs labels in runs that may start anywhere, so that a label says nothing of where a run of
// positives begins. Every positive is labeled with chance Frequency, but not independently of the
// row before: labeling stops with chance 1/Length, and resumes at the rate that keeps the balance.
type Runs struct {
	Frequency float64 // the share of positives to label; see [Label] for 0
	// Length is the mean length of a run of labels, were it never cut short by the positives ending.
	// 0 means the length at which labeling resumes with chance 0.01: 11 rows at a Frequency of 0.1.
	Length float64
}

func (l Runs) scheme() labeling.Scheme { return labeling.Runs(l) }

// ByFeatures makes labeling depend on the features (selected at random, SAR). It adds Strength·t to each
// row's log-odds of a label, where t is a score with mean 0 and standard deviation 1 among the positives,
// cut at ±5. The rest of the log-odds is solved so that Frequency is met on average.
type ByFeatures struct {
	Frequency float64 // the share of positives to label; see [Label] for 0
	// Strength is 1.5 for a strong bias. Below 0 it favours low scores; 0 is no bias, with a warning.
	Strength float64
	// Columns names the numeric features whose standardised values add up to the score. Nil means how
	// typical a row is of the positives: its position along the line between the two classes' means.
	Columns []string
}

func (l ByFeatures) scheme() labeling.Scheme { return labeling.ByFeatures(l) }

// Background makes the result of [Label] case-control: a table of the labeled positives, followed by
// unlabeled rows drawn from all rows, whether labeled or not. A row can thus appear in both draws, so
// split the data before labeling it. Sequences serve to draw the labels and are then dropped.
type Background struct {
	Rows int // how many unlabeled rows to draw, without replacement; 0 means all
}

func (l Background) scheme() labeling.Scheme { return labeling.Background(l) }
