package explore

import (
	"errors"
	"html"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/plots"
	"github.com/pukit-go/pukit/pukit"
)

func init() {
	display.Register((*Report).view)
	display.Register(Conclusion.view)
}

// A section is one part of the report, in a cell and in the notebook alike.
type section struct {
	Name, Title, Text string
	values            func(r *Report) []any
}

var sections = []section{
	{
		"data", "What was read",
		"A labeled row is a known positive. An unlabeled row may be positive or negative. " +
			"Check that each column was understood, and that none is an id or gives the label away.",
		func(r *Report) []any {
			if figure := overview(r.Data); figure.Err() == nil {
				return []any{r.Data, figure}
			}
			return []any{r.Data}
		},
	},
	{
		"diagnosis", "How were the labels given?",
		"Most methods assume that labeled rows are a fair sample of the positives. " +
			"These checks look for labels that depend on the features or come in runs.",
		func(r *Report) []any { return []any{r.Diagnosis} },
	},
	{
		"estimates", "How many rows are positive?",
		"The prior is the share of positives in the population. Every estimate of it assumes that some kind of row is always " +
			"positive. An interval shows the luck of the sample; the gaps between estimates show how much the assumptions matter.",
		func(r *Report) []any {
			return []any{plots.PriorEstimates(r.Estimates...).MarkX("used below", r.Tuning.Model.Prior())}
		},
	},
	{
		"tuning", "Which learner does best?",
		"Each learner is judged on rows that it was not trained on, from the labels alone. AUC is the chance that a positive " +
			"scores above a negative: 0.5 is guessing and 1 is perfect. A better ROC curve lies nearer the top left corner.",
		func(r *Report) []any { return []any{r.Tuning, plots.ROC(r.Tuning.Evaluations...)} },
	},
	{
		"sensitivity", "How much hangs on the prior?",
		"The best learner is fitted again under lower and higher priors. Where a curve is flat, the prior does not matter. " +
			"The predicted share is the share of held-out rows whose probability is above the threshold.",
		func(r *Report) []any { return []any{plots.Sensitivity(r.Sensitivity), r.Sensitivity} },
	},
	{
		"likeliest", "Which unlabeled rows are likeliest to be positive?",
		"These come from the best learner, fitted to every row. The posterior is a row's chance of being positive, " +
			"given its features and that it has no label. Checking a few of these rows is the best test of the model.",
		func(r *Report) []any { return []any{plots.Scores(r.Tuning.Model, r.Data), r.Likeliest} },
	},
	{"conclusion", "Conclusion", "", func(r *Report) []any { return []any{r.Conclusion()} }},
}

func overview(data *pukit.Data) *plots.Figure {
	if data.Sequences() != nil {
		return plots.LabelRuns(data)
	}
	return plots.Scatter(data)
}

func (r *Report) view() display.View {
	if r == nil || r.Data == nil || r.Tuning == nil || r.Sensitivity == nil {
		return display.Failed(errors.New("explore: the report is incomplete; make it with Run"))
	}
	var all display.View
	for _, s := range sections {
		all.Text += "== " + s.Title + "\n\n"
		all.HTML += "<h3>" + html.EscapeString(s.Title) + `</h3><p style="max-width:760px">` + html.EscapeString(s.Text) + "</p>"
		for _, value := range s.values(r) {
			view, _ := display.Of(value)
			all.Text += view.Text + "\n\n"
			all.HTML += `<div style="margin:8px 0">` + view.Fragment() + "</div>"
		}
	}
	return all
}

// String returns the whole report as text, as pukit.Show does in a terminal.
func (r *Report) String() string { return r.view().String() }
