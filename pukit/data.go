package pukit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// Sampling says how the unlabeled rows came to be in the data.
type Sampling int

const (
	// OneSample data is one draw from the population, in which some positives were labeled.
	// The unlabeled rows are what labeling left.
	OneSample Sampling = iota
	// CaseControl data joins two draws: labeled positives, and unlabeled rows from the whole population.
	CaseControl
)

// String returns "one-sample" or "case-control".
func (s Sampling) String() string {
	switch s {
	case OneSample:
		return "one-sample"
	case CaseControl:
		return "case-control"
	}
	return fmt.Sprintf("Sampling(%d)", int(s))
}

func (s Sampling) check() error {
	if s != OneSample && s != CaseControl {
		return fmt.Errorf("pukit: Sampling is %d; use OneSample or CaseControl", int(s))
	}
	return nil
}

// Data holds rows of features and their labels, and knows how they were sampled and whether
// they form sequences. It may also carry the true classes, for scoring: no learner but
// [Oracle] sees those. Rows stay in the order in which they were given.
//
// Make it with [FromFrame] or [NewData]. Every slice that a method returns is a copy.
type Data struct{ rows sample.Sample }

// sample is nil for nil, which every call inward refuses.
func (d *Data) sample() *sample.Sample {
	if d == nil {
		return nil
	}
	return &d.rows
}

func dataOf(s *sample.Sample, err error) (*Data, error) {
	if err != nil {
		return nil, err
	}
	return &Data{*s}, nil
}

// Rows returns the number of rows.
func (d *Data) Rows() int { return d.rows.Rows() }

// Labeled returns the number of labeled rows.
func (d *Data) Labeled() int { return d.rows.Labeled() }

// Labels reports for each row whether it is labeled.
func (d *Data) Labels() []bool { return slices.Clone(d.rows.Labels) }

// Classes reports for each row whether it is truly positive, or is nil when that is unknown.
func (d *Data) Classes() []bool { return slices.Clone(d.rows.Classes) }

// Propensities returns each row's true chance of being labeled if positive.
// It is nil unless they were given, or the labels were simulated.
func (d *Data) Propensities() []float64 { return slices.Clone(d.rows.Propensities) }

// Warnings lists what looked wrong when the data was made.
func (d *Data) Warnings() []string { return slices.Clone(d.rows.Warnings) }

// Features returns the names of the feature columns.
func (d *Data) Features() []string { return d.rows.Names() }

// Values returns a numeric feature's value in each row, with NaN where it is missing.
func (d *Data) Values(name string) ([]float64, error) { return d.rows.Values(name) }

// TruePrior returns the share of positives in the population, counted from the true classes,
// or NaN when they are unknown. In case-control data only the unlabeled rows are counted.
func (d *Data) TruePrior() float64 { return d.rows.TruePrior() }

// Times returns each row's time as text, as it came. It is nil if the data has no times.
func (d *Data) Times() []string {
	if d.rows.Times == nil || d.rows.TimeTexts != nil {
		return slices.Clone(d.rows.TimeTexts)
	}
	return vec.Map(d.rows.Times, table.FormatNumber)
}

// Frame returns the data as a gota frame: sequence and time, the features, then label and class.
// Those four keep the names that they came with, or else these. The time is as it came, and dates among the features are day numbers.
func (d *Data) Frame() dataframe.DataFrame { return frames.Of(d.sample().Expanded()) }

// String says what was understood of the data, as [Show] does.
func (d *Data) String() string { return d.view().Text }

func (d *Data) view() display.View { return frames.View(d.sample().Expanded()) }

// Sampling returns how the data was sampled.
func (d *Data) Sampling() Sampling {
	if d.rows.CaseControl {
		return CaseControl
	}
	return OneSample
}

// Sequences lists the rows of each sequence in time order. It is nil for a plain table.
func (d *Data) Sequences() [][]int {
	sequences := slices.Clone(d.rows.Sequences)
	for i, rows := range sequences {
		sequences[i] = slices.Clone(rows)
	}
	return sequences
}

// Subset returns the given rows, counted from 0, in the given order.
// Rows of one sequence stay in one sequence, in time order.
func (d *Data) Subset(rows []int) (*Data, error) {
	if len(rows) == 0 {
		return nil, errors.New("pukit: a subset needs at least one row")
	}
	for _, row := range rows {
		if row < 0 || row >= d.Rows() {
			return nil, fmt.Errorf("pukit: a subset asks for index %d, but the indexes run from 0 to %d", row, d.Rows()-1)
		}
	}
	return dataOf(d.rows.Subset(rows), nil)
}

// Split divides data at random into training, test and, if asked, validation rows.
//
// A table is split by row, with labeled rows in the same proportion in each part. Sequences,
// groups and copies of a row are kept whole, and the shares then count those. With fewer sequences than parts, as with one long
// sequence, each is cut into blocks of time: training first and test last.
type Split struct {
	Test       float64 // the share held out for testing; 0 means 0.2
	Validation float64 // the share held out for validation; 0 means no such part
	Seed       int
}

// Parts is the result of a [Split]. Validation is nil unless it was asked for.
type Parts struct {
	Train, Validation, Test *Data
}

// Of splits the data. Rows keep their order within each part.
func (s Split) Of(data *Data) (Parts, error) {
	if err := data.sample().CheckMade(); err != nil {
		return Parts{}, err
	}
	rows, err := sample.Split(s).Rows(data.sample())
	if err != nil {
		return Parts{}, err
	}
	made := vec.Map(rows, func(part []int) *Data { return &Data{*data.rows.Subset(part)} })
	parts := Parts{Train: made[0], Test: made[len(made)-1]}
	if s.Validation > 0 {
		parts.Validation = made[1]
	}
	return parts, nil
}
