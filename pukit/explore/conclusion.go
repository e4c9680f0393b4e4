package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
	"github.com/pukit-go/pukit/pukit/learn"
)

// A Conclusion is a few paragraphs of plain words.
type Conclusion []string

func (c Conclusion) view() display.View { return display.Card{Notes: c}.View() }

// String returns the paragraphs, one a line.
func (c Conclusion) String() string { return c.view().String() }

// Conclusion gives the report's answer, with anything that voids it first. It passes over fields that are not set.
func (r *Report) Conclusion() Conclusion {
	if r == nil || r.Data == nil {
		return nil
	}
	return append(vec.Map(r.alerts(), func(alert string) string { return "Do not rely on this report: " + alert + "." }), slices.Concat([]string{r.headline()}, r.answer())...)
}

func (r *Report) answer() []string {
	paragraphs := []string{r.onHidden(), r.onAnswers(), r.onRanking(), r.onLabels(), r.onTruth(), r.nextStep()}
	return slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
}

// model and ownEvaluation also serve a report that was put together by hand.
func (r *Report) model() *pukit.Model {
	if r.Model == nil && r.Tuning != nil {
		return r.Tuning.Model
	}
	return r.Model
}

func (r *Report) ownEvaluation() *pukit.Evaluation {
	if r.evaluation == nil && r.Tuning != nil && len(r.Tuning.Evaluations) > 0 {
		return r.Tuning.Evaluations[0]
	}
	return r.evaluation
}

func (r *Report) alerts() []string {
	if r.model() == nil {
		return nil
	}
	return r.model().Alerts()
}

// leaks reports whether one column gives the labels away.
func (r *Report) leaks() bool {
	return r.model() != nil && slices.ContainsFunc(sample.Of(r.Data).Warnings, func(w sample.Warning) bool { return w.Kind == sample.Leak })
}

func (r *Report) followsRule() bool {
	return r.model() != nil && r.model().PriorEstimate().Shape == prior.FollowsRule
}

// percent keeps two digits, which is as much as any of these shares can bear.
func percent(share float64) string {
	switch {
	case share >= 0.095:
		return fmt.Sprintf("%.0f%%", 100*share)
	case share > 0 && share < 1e-4:
		return "nearly 0%"
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}

// hiddenAt is the number of unlabeled positives that a prior implies.
func (r *Report) hiddenAt(prior float64) float64 { return sample.Of(r.Data).HiddenAt(prior) }

// headline is the answer in one sentence. It gives one number only where the user did.
func (r *Report) headline() string {
	unlabeled := r.Data.Rows() - r.Data.Labeled()
	rows := display.Plural(unlabeled, "unlabeled row")
	if r.model() == nil {
		return "There are " + rows + "."
	}
	p := r.model().PriorEstimate()
	low, high := p.Ends()
	count := display.Counts(r.hiddenAt(low), r.hiddenAt(high), unlabeled)
	switch {
	case p.Source == learn.Audited:
		return fmt.Sprintf("By the checked rows, %s of the %s are positive.", count, rows)
	case p.Settled():
		return fmt.Sprintf("By your figure, %s of the %s are positive.", count, rows)
	case p.Shape == prior.FollowsRule || p.Shape == prior.Flat || r.leaks():
		return fmt.Sprintf("The labels cannot tell how many of the %s are positive.", rows)
	}
	return fmt.Sprintf("The labels allow %s of the %s to be positive.", count, rows)
}

func (r *Report) onHidden() string {
	text := fmt.Sprintf("%s of the %s are labeled as positive.", display.Count(r.Data.Labeled()), display.Plural(r.Data.Rows(), "row"))
	if r.model() == nil {
		return text
	}
	p := r.model().PriorEstimate()
	low, high := p.Ends()
	share := percent(low)
	if percent(high) != share {
		share += " to " + percent(high)
	}
	switch {
	case p.Source == learn.Audited:
		return text + fmt.Sprintf(" Positives are %s of all rows, and most likely %s of them are hidden. The range is a 95%% confidence interval, and holds however the labels were given.",
			share, display.Counts(r.hiddenAt(p.Prior), r.hiddenAt(p.Prior), r.Data.Rows()))
	case p.Settled():
		return text + fmt.Sprintf(" By what you gave, positives are %s of all rows.", share)
	case p.Shape == prior.FollowsRule || p.Shape == prior.Flat || r.leaks():
		return text
	}
	return text + fmt.Sprintf(" Positives are then %s of all rows. That range assumes that %s.", share, p.Assumption())
}

func (r *Report) onAnswers() string {
	p := r.progress
	if p.Read == 0 {
		return ""
	}
	text := fmt.Sprintf("So far %s checked, and %s positive.", display.Plural(p.Read, "row")+map[bool]string{true: " was", false: " were"}[p.Read == 1], display.Count(p.Found))
	if p.Estimated {
		text += fmt.Sprintf(" That leaves %s positives to find.", display.Counts(p.Left.Low, p.Left.High, p.Unread))
	}
	for _, warning := range p.Warnings {
		text += " Note that " + warning + "."
	}
	return text
}

// onRanking gives what is measured. The corrected metrics stay out of it: on real labels they flatter.
func (r *Report) onRanking() string {
	e := r.ownEvaluation()
	if e == nil {
		return ""
	}
	observed := e.Interval(pukit.ObservedAUC)
	switch {
	case r.leaks():
		return "The ranking only repeats the labels, and finds no hidden positive."
	case e.Basis().NoSignal || e.Value(pukit.AUC) <= 0.55 || observed.Low <= 0.5:
		return "No learner is clearly better than guessing, so do not rely on the likeliest rows." + r.onFindings()
	}
	text := "On rows that the model did not train on, a labeled row outranks an unlabeled one " + percent(observed.Value) + " of the time"
	if !math.IsNaN(observed.Low) {
		text += fmt.Sprintf(" (%s to %s)", percent(observed.Low), percent(observed.High))
	}
	if r.Findings != nil {
		return text + "." + r.onFindings()
	}
	return text + ". That is measured. Whether the hidden positives rank as high is not: real labels tend to go to the most obvious cases."
}

func (r *Report) onFindings() string {
	if r.Findings == nil {
		return ""
	}
	auc, p, q := r.checkedAUC(), r.Findings.Precision, r.Findings.Recall
	return fmt.Sprintf(" Before the model learned from the checks, it put a true positive above a true negative %s to %s of the time. "+
		"Of the rows of this table that it called positive, %s to %s were so, and it found %s to %s of the positives.",
		percent(auc.Low), percent(auc.High), percent(p.Low), percent(p.High), percent(q.Low), percent(q.High))
}

// checkedAUC is held out if it can be, as the observed AUC beside it is.
func (r *Report) checkedAUC() pukit.Interval { return cmp.Or(r.Findings.HeldOutAUC, r.Findings.AUC) }

func (r *Report) onLabels() string {
	switch {
	case r.leaks(), r.followsRule():
		return ""
	case r.Findings != nil && r.Findings.Biased:
		return "The checks show a selection bias: some kinds of positive were labeled more often than others."
	case r.Findings != nil:
		return "" // whatever the labels suggest of a bias, the count no longer rests on them
	case r.Diagnosis.Sequential:
		return r.Diagnosis.Verdict + " So learners are scored against the classes that a hidden Markov model infers, and the scores share its errors."
	}
	return r.Diagnosis.Verdict
}

func (r *Report) nextStep() string {
	sheet := cmp.Or(r.nextSheet, sheetName(1))
	checking := "the rows of the sheet (" + sheet + ") by hand, and run the report again with it (--checked). That gives a count that holds however the labels were given, and a better model."
	switch warnings := len(r.Data.Warnings()); {
	case r.leaks():
		return "Next: leave that column out (--ignore), and run the report again."
	case r.progress.Read > 0 && r.progress.Unread == 0:
		return "Every row has been read. Next: score new ones with the model."
	case r.progress.Read > 0:
		return "Next: check the likeliest unread rows (" + sheet + "), and run the report again with that sheet (--checked). Or score new rows with the model."
	case len(r.alerts()) > 0:
		return "Next: follow the advice above. Checking the rows of the sheet (" + sheet + ") gives the number of hidden positives even so."
	case warnings > 0:
		return fmt.Sprintf("Next: look into the %s under %q. Then check %s", display.Plural(warnings, "warning"), "What was read", checking)
	case r.model() != nil && !r.model().PriorEstimate().Settled() && r.Data.Sampling() == pukit.OneSample:
		return "Next: check " + checking + " If you know what share of the positives get a label, give that too (--label-frequency)."
	}
	return "Next: check " + checking
}

// along returns the priors at which the sweep's first method was fitted, and its mean of a column at each.
func (r *Report) along(column string) (method string, priors, means []float64) {
	frame := r.Sensitivity.Frame()
	if frame.Err != nil || frame.Nrow() == 0 {
		return "", nil, nil
	}
	method = frame.Col("method").Records()[0]
	fitted, err := pukit.Filter(frame, pukit.Where("method", "==", method), pukit.Where(column, "!=", nil))
	if err != nil || fitted.Nrow() == 0 {
		return "", nil, nil
	}
	summary, err := pukit.Summarize(fitted, column, "assumed_prior")
	if err != nil {
		return "", nil, nil
	}
	return method, summary.Col("assumed_prior").Float(), summary.Col("mean").Float()
}

func (r *Report) onTruth() string {
	method, priors, aucs := r.along("auc")
	if r.Data.Classes() == nil || priors == nil {
		return ""
	}
	return fmt.Sprintf("By the true classes, which no fit or choice has seen, the share of positives is %s, and %s has a held-out AUC of %.2f on average over those priors.",
		percent(r.Data.TruePrior()), method, stat.Mean(aucs, nil))
}
