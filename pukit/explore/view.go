package explore

import (
	"errors"
	"html"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/plots"
	"github.com/pukit-go/pukit/pukit"
)

func init() {
	display.Register((*Report).view)
	display.Register(Conclusion.view)
}

var errIncomplete = errors.New("explore: the report is incomplete; make it with Run")

// A section is one part of the evidence.
type section struct {
	title, text string
	values      func(r *Report) []any
}

var sections = []section{
	{
		"Which unlabeled rows are likeliest to be positive?",
		"The posterior is a row's chance of being positive, given its features and that it has no label. Rows are counted from 1, and checked ones are left out.",
		func(r *Report) []any { return []any{r.likeliestTable()} },
	},
	gallery,
	{
		"How far has the checking come?",
		"The first sheet is a random sample, which says how many positives there are. Each later sheet holds the likeliest unread rows.",
		func(r *Report) []any {
			if r.progress.Read == 0 {
				return nil
			}
			return []any{narrow(plots.Review(r.progress), 3.4)}
		},
	},
	{
		"Where in time are they?",
		"The dark strip marks the labeled rows, and the curve is the model's probability, which reads only the past.",
		func(r *Report) []any {
			if r.Data.Sequences() == nil {
				return nil
			}
			return []any{narrow(plots.Timeline(r.model(), r.Data), 3)}
		},
	},
	{
		"How much depends on the label frequency?",
		"The label frequency is the share of the positives that got a label. Labels cannot settle it, and every count follows from it. " +
			"Find what you believe of your data on the axis, and read off the answers above it.",
		func(r *Report) []any {
			if r.frequencies == nil {
				return nil
			}
			return []any{narrow(r.frequencies, 8.4)}
		},
	},
	{
		"What do the estimators say?",
		"The prior is the share of positives among all rows. Each estimator reads it from the labels in its own way, and assumes that some kind of row is always positive. " +
			"The model's probabilities and threshold need one value, which is only a working assumption until rows are checked.",
		func(r *Report) []any {
			return []any{narrow(plots.PriorEstimates(r.Diagnosis.Estimates...).MarkX(priorMark(r), r.model().Prior()), 2.7)}
		},
	},
	{
		"What if the labels are biased?",
		"Most methods assume that the labeled rows were selected completely at random from the positives (SCAR). " +
			"Under selection bias, typical positives are labeled more often, and more of the others stay hidden.",
		func(r *Report) []any {
			if r.Findings != nil { // they settle what the labels could only suggest
				return []any{r.Findings}
			}
			values := []any{display.Card{Notes: append([]string{r.Diagnosis.Verdict}, vec.Map(r.Diagnosis.Evidence, func(seen string) string { return "Seen: " + seen + "." })...)}}
			if figure := plots.BiasSensitivity(r.model(), r.Data); figure.Err() == nil {
				return append(values, narrow(figure, 5.4))
			}
			return values
		},
	},
	{
		"What if the prior is wrong?",
		"The learner is fitted again under priors from one end of the range to the other. The predicted share is that of the held-out rows which it calls positive. " +
			"The observed AUC is the chance that a labeled row outranks an unlabeled one: 0.5 is guessing and 1 is perfect. Where a curve is flat, the prior does not matter.",
		func(r *Report) []any {
			curve := func(column, name string) *plots.Figure {
				f := plots.Curves(r.Sensitivity.Frame(), plots.Columns{X: "assumed_prior", Y: column})
				for _, p := range f.Plots() {
					p.Y.Min, p.Y.Max = 0, 1
				}
				return narrow(f.Axes("assumed prior", name).MarkX(priorMark(r), r.model().Prior()), 2.5)
			}
			if r.Data.Classes() != nil {
				return []any{curve("predicted_share", "predicted share"), curve("auc", "AUC by the true classes")}
			}
			return []any{curve("predicted_share", "predicted share"), curve("observed_auc", "observed AUC")}
		},
	},
	{
		"Which model was used?",
		"Each learner was scored on rows that it did not train on. The report uses Auto, the default, unless another is clearly better. " +
			"A row is called positive above the threshold.",
		func(r *Report) []any { return []any{r.learnerTable(), r.model()} },
	},
	{
		"What was read",
		"Check that each column was understood, and that none is an id or is known only after labeling.",
		func(r *Report) []any { return []any{r.Data} },
	},
}

func priorMark(r *Report) string {
	if r.model().PriorEstimate().Settled() {
		return "used here"
	}
	return "working assumption"
}

// narrow gives a figure the width of a phone, so that its text is never scaled down.
func narrow(f *plots.Figure, height float64) *plots.Figure { return f.Size(3.7, height) }

// likeliestTable puts the score first, and as much of the row as a phone has room for.
func (r *Report) likeliestTable() any {
	n := r.Likeliest.Ncol()
	if n < 7 {
		return r.Likeliest
	}
	return r.Likeliest.Select(append([]int{n - 1, n - 2}, vec.Span(0, min(n-5, 2))...))
}

func (r *Report) learnerTable() display.Table {
	all := r.Tuning.Evaluations
	return display.Table{Columns: []display.Column{
		display.Strings("learner", vec.Map(all, (*pukit.Evaluation).Method)),
		display.Strings("observed AUC", vec.Map(all, func(e *pukit.Evaluation) string {
			auc := e.Interval(pukit.ObservedAUC)
			return display.Score(auc.Value, auc.Low, auc.High)
		})),
	}}
}

func (r *Report) view() display.View {
	if r == nil || r.Data == nil || r.Tuning == nil || r.Sensitivity == nil {
		return display.Failed(errIncomplete)
	}
	var all display.View
	add := func(title, text string, values ...any) {
		all.Text += "== " + title + "\n\n"
		all.HTML += "<h3>" + html.EscapeString(title) + `</h3><p style="max-width:760px">` + html.EscapeString(text) + "</p>"
		for _, value := range values {
			view, _ := display.Of(value)
			if own, ok := value.(interface{ View() display.View }); ok {
				view = own.View()
			}
			all.Text += view.Text + "\n\n"
			all.HTML += `<div style="margin:8px 0">` + view.Fragment() + "</div>"
		}
	}
	add("The answer", "", display.Card{Alerts: r.alerts(), Lead: r.headline(), Notes: r.answer()})
	for _, s := range sections {
		if values := s.values(r); values != nil {
			add(s.title, s.text, values...)
		}
	}
	return all
}

// String returns the whole report as text, as pukit.Show does in a terminal.
func (r *Report) String() string { return r.view().String() }
