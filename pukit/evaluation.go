package pukit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/infer/metric"
	"github.com/pukit-go/pukit/internal/study"
	"github.com/pukit-go/pukit/internal/vec"
)

// An Evaluation is what [Evaluate] and [CrossValidate] return: every [Metric] and three curves,
// each with a 95% confidence interval. Where resampling was off, or labels come in runs, the intervals' limits are NaN.
type Evaluation struct{ found study.Evaluation }

func evaluationOf(e *study.Evaluation, err error) (*Evaluation, error) {
	if err != nil {
		return nil, err
	}
	return &Evaluation{*e}, nil
}

func (e *Evaluation) checkMade() error {
	if e == nil || e.found.Probabilities == nil {
		return errNoEvaluation
	}
	return nil
}

// orEmpty lets the accessors answer for nil.
func (e *Evaluation) orEmpty() *study.Evaluation {
	if e == nil {
		return &study.Evaluation{}
	}
	return &e.found
}

// Interval returns the estimate of a metric with its 95% confidence interval.
func (e *Evaluation) Interval(m Metric) Interval {
	if e.checkMade() != nil || m.check() != nil {
		return Interval{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	}
	return e.found.Measures[m]
}

// Value returns the estimate of a metric.
func (e *Evaluation) Value(m Metric) float64 { return e.Interval(m).Value }

// A Basis is what metrics without true classes rest on: the Prior and its range, whether Inferred classes stand in for
// the SCAR assumption, and whether there is NoSignal to rank by.
type Basis = study.Basis

// Basis says what the metrics rest on.
func (e *Evaluation) Basis() Basis { return e.orEmpty().Basis }

// Method returns the name of the learner that was evaluated.
func (e *Evaluation) Method() string { return e.orEmpty().Method }

// Prior returns the prior under which it was evaluated.
func (e *Evaluation) Prior() float64 { return e.orEmpty().Prior.Prior }

// Degenerate reports whether the model calls nothing positive, or everything, give or take 1% of a class.
func (e *Evaluation) Degenerate() bool { return e.orEmpty().Degenerate() }

// Probabilities returns each row's held-out probability.
func (e *Evaluation) Probabilities() []float64 { return slices.Clone(e.orEmpty().Probabilities) }

// Warnings lists reasons to doubt the metrics, such as signs of selection bias.
func (e *Evaluation) Warnings() []string { return slices.Clone(e.orEmpty().Warnings) }

// Frame returns a row for each metric, with the columns metric, value, low and high (its confidence interval at the
// working prior), and least and most (its extremes over the prior's range).
func (e *Evaluation) Frame() dataframe.DataFrame {
	if err := e.checkMade(); err != nil {
		return dataframe.DataFrame{Err: err}
	}
	names := series.New(metric.Names(false), series.String, "metric")
	overPriors := []series.Series{series.New(e.found.Least[:], series.Float, "least"), series.New(e.found.Most[:], series.Float, "most")}
	return dataframe.New(slices.Concat([]series.Series{names}, intervalColumns("value", e.found.Measures[:]), overPriors)...)
}

// ROC returns the recall at false positive rates from 0 to 1 in steps of 0.01, with the columns
// false_positive_rate, recall, low, high and threshold.
func (e *Evaluation) ROC() dataframe.DataFrame {
	return e.curve(e.orEmpty().ROC, "false_positive_rate", "recall", "threshold")
}

// PrecisionRecall returns the precision at recalls from 0.01 to 1, with the columns recall, precision, low, high and threshold.
func (e *Evaluation) PrecisionRecall() dataframe.DataFrame {
	return e.curve(e.orEmpty().PrecisionRecall, "recall", "precision", "threshold")
}

// Calibration returns a row for each tenth of the range of probabilities that has rows. Its columns are probability
// (the mean), positive_share (estimated, with low and high) and population_share.
func (e *Evaluation) Calibration() dataframe.DataFrame {
	return e.curve(e.orEmpty().Calibration, "probability", "positive_share", "population_share")
}

func (e *Evaluation) curve(points []metric.Point, x, y, last string) dataframe.DataFrame {
	if err := e.checkMade(); err != nil {
		return dataframe.DataFrame{Err: err}
	}
	extra := func(p metric.Point) float64 { return p.Threshold }
	if last != "threshold" {
		extra = func(p metric.Point) float64 { return p.Share }
	}
	return dataframe.New(slices.Concat(
		[]series.Series{frames.Series(x, points, func(p metric.Point) float64 { return p.X })},
		intervalColumns(y, vec.Map(points, func(p metric.Point) Interval { return p.Y })),
		[]series.Series{frames.Series(last, points, extra)},
	)...)
}

func intervalColumns(name string, intervals []Interval) []series.Series {
	return []series.Series{
		frames.Series(name, intervals, func(in Interval) float64 { return in.Value }),
		frames.Series("low", intervals, func(in Interval) float64 { return in.Low }),
		frames.Series("high", intervals, func(in Interval) float64 { return in.High }),
	}
}

func (e *Evaluation) view() display.View {
	if err := e.checkMade(); err != nil {
		return display.Failed(err)
	}
	card := display.Card{Title: e.found.Method, Subtitle: "evaluated without negatives", Warnings: e.found.Warnings}
	card.Add("data", "%s, %s labeled, %s", display.Plural(len(e.found.Probabilities), "row"), display.Count(e.found.Labeled), e.found.Scheme)
	if e.found.Folds > 0 {
		card.Add("held out", "in %d folds", e.found.Folds)
	}
	observed, auc := e.found.Observed, e.Interval(ObservedAUC)
	card.Add("observed AUC", "%s, of labeled against unlabeled rows", display.Score(auc.Value, auc.Low, auc.High))
	card.Add("called positive", "%.1f%% of the labeled rows, and %.1f%% of the unlabeled ones", 100*observed.Labeled, 100*observed.Unlabeled)
	card.Add("the table assumes", "%s (%s)", e.found.Basis.Assumption(), e.found.Prior.Origin())
	card.Tables = []display.Table{e.correctedTable()}
	return card.View()
}

func (e *Evaluation) correctedTable() display.Table {
	const corrected = metric.ObservedAUC // the metrics before it
	all := e.found.Measures
	span := func(name string, ends func(i int) (low, high float64)) display.Column {
		return display.Cells(name, corrected, true, func(i int) string {
			low, high := ends(i)
			return fmt.Sprintf("%.3f to %.3f", low, high)
		})
	}
	columns := []display.Column{display.Strings("corrected metric", metric.Names(false)[:corrected])}
	if e.found.Least != e.found.Most {
		columns = append(columns, span("over the prior's range", func(i int) (float64, float64) { return e.found.Least[i], e.found.Most[i] }))
	}
	columns = append(columns, display.Cells("at that prior", corrected, true, func(i int) string { return fmt.Sprintf("%.3f", all[i].Value) }))
	if e.found.Resamples > 0 {
		columns = append(columns, span("95% confidence interval", func(i int) (float64, float64) { return all[i].Low, all[i].High }))
	}
	return display.Table{Columns: columns}
}

// String sums the evaluation up, as [Show] does in a terminal.
func (e *Evaluation) String() string { return e.view().String() }

var errNoEvaluation = errors.New("pukit: the evaluation is empty; make it with Evaluate or CrossValidate")
