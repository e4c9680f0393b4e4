package pukit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/fit"
	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/infer/metric"
	"github.com/pukit-go/pukit/internal/study"
	"github.com/pukit-go/pukit/internal/vec"
)

// Tune chooses among learners by cross-validation, with no true classes. All get the same folds and are evaluated
// under one prior. A learner that calls everything positive, or nothing, ranks below all others.
//
// It cannot choose the prior: the metrics favour the learner whose prior is the one that they are evaluated under.
type Tune struct {
	Learners []Learner
	By       Measure // the zero value is AUC
	// CrossValidate's Prior defaults to the one that the learners state, if they agree, and otherwise to an estimate.
	CrossValidate CrossValidate
}

// A Tuning is the result of a [Tune].
type Tuning struct {
	Best        Learner
	Model       *Model        // the best learner fitted to all the data
	Evaluations []*Evaluation // best first; the best one's is a little flattering, since it was chosen by it
	Warnings    []string      // among them, the learners that failed and were left out

	by Measure
}

// Run cross-validates each learner and fits the best.
func (t Tune) Run(data *Data, options ...Option) (tuning *Tuning, err error) {
	defer func() { err = fit.Failure("tuning", recover(), err) }()
	learners, err := adaptAll(t.Learners)
	if err := cmp.Or(err, t.By.check()); err != nil {
		return nil, err
	}
	found, err := study.Tune(learners, int(t.By), t.CrossValidate.inward(), data.sample(), collect(options))
	if err != nil {
		return nil, err
	}
	return &Tuning{
		Best: t.Learners[found.Best], Model: &Model{*found.Model}, Warnings: found.Warnings, by: t.By,
		Evaluations: vec.Map(found.Evaluations, func(e *study.Evaluation) *Evaluation { return &Evaluation{*e} }),
	}, nil
}

// Rank puts evaluations of the same data in order, best first and degenerate models last. Its columns are rank, method,
// the metric with its low and high, degenerate, and the other metrics. It refuses evaluations under different priors.
func Rank(by Measure, evaluations ...*Evaluation) (dataframe.DataFrame, error) {
	if err := cmp.Or(by.check(), checkComparable(evaluations)); err != nil {
		return dataframe.DataFrame{}, err
	}
	ranked := slices.Clone(evaluations)
	slices.SortStableFunc(ranked, func(a, b *Evaluation) int { return study.BestFirst(int(by))(&a.found, &b.found) })
	columns := slices.Concat(
		[]series.Series{series.New(vec.Span(1, len(ranked)+1), series.Int, "rank"), frames.Series("method", ranked, (*Evaluation).Method)},
		intervalColumns(by.String(), vec.Map(ranked, func(e *Evaluation) metric.Interval { return e.estimate(by) })),
		[]series.Series{series.New(vec.Map(ranked, (*Evaluation).Degenerate), series.Bool, "degenerate")},
	)
	for m := range Measure(metric.Count) {
		if m != by {
			columns = append(columns, frames.Series(m.String(), ranked, func(e *Evaluation) float64 { return e.Value(m) }))
		}
	}
	return dataframe.New(columns...), nil
}

func checkComparable(evaluations []*Evaluation) error {
	if len(evaluations) == 0 {
		return errNoEvaluation
	}
	first := evaluations[0]
	for _, e := range evaluations {
		switch {
		case e.checkMade() != nil:
			return errNoEvaluation
		case e.Prior() != first.Prior():
			return fmt.Errorf("pukit: %s was evaluated under the prior %.4g and %s under %.4g, so their metrics do not compare; give both the same Prior",
				first.Method(), first.Prior(), e.Method(), e.Prior())
		case len(e.found.Probabilities) != len(first.found.Probabilities) || e.found.Labeled != first.found.Labeled:
			return fmt.Errorf("pukit: %s was evaluated on %d rows with %d labeled and %s on %d with %d; evaluate both on the same data",
				first.Method(), len(first.found.Probabilities), first.found.Labeled, e.Method(), len(e.found.Probabilities), e.found.Labeled)
		}
	}
	return nil
}

// Frame returns the learners in order, as [Rank] does.
func (t *Tuning) Frame() dataframe.DataFrame {
	if t == nil {
		t = &Tuning{}
	}
	frame, err := Rank(t.by, t.Evaluations...)
	if err != nil {
		return dataframe.DataFrame{Err: err}
	}
	return frame
}

func (t *Tuning) view() display.View {
	frame := t.Frame()
	if frame.Err != nil {
		return display.Failed(frame.Err)
	}
	best := t.Evaluations[0]
	card := display.Card{Title: "Tuning", Subtitle: fmt.Sprintf("by %s in %d folds", t.by, best.found.Folds), Warnings: t.Warnings}
	card.Add("best", "%s", best.Method())
	card.Add("prior", "%.3g (%s)", best.Prior(), best.found.Prior.Origin())
	card.Tables = []display.Table{frames.Table(frame.Select(vec.Span(0, 6)))}
	return card.View()
}

// String sums the tuning up, as [Show] does in a terminal.
func (t *Tuning) String() string { return t.view().String() }
