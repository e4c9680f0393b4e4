package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/pukit"
)

// A Conclusion is a few paragraphs of plain words.
type Conclusion []string

func (c Conclusion) view() display.View { return display.Card{Notes: c}.View() }

// String returns the paragraphs, one a line.
func (c Conclusion) String() string { return c.view().String() }

// Conclusion says what the report's results come to. It passes over fields that are not set.
func (r *Report) Conclusion() Conclusion {
	if r == nil || r.Data == nil {
		return nil
	}
	paragraphs := Conclusion{r.onLabels(), r.onLearners(), r.onPrior(), r.onSensitivity(), r.onTruth(), r.onWarnings()}
	return slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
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

func about(n float64) string { return display.Count(int(math.Round(rounded(max(n, 0), 2)))) }

func (r *Report) onLabels() string {
	text := fmt.Sprintf("%s of the %s are labeled, and the data was read as %s. %s",
		display.Count(r.Data.Labeled()), display.Plural(r.Data.Rows(), "row"), r.Data.Sampling(), r.Diagnosis.Verdict)
	switch {
	case r.Diagnosis.ByFeatures && !r.Diagnosis.Sequential:
		text += " So the scores may flatter every learner, and the estimates of the prior may be too low."
	case r.Diagnosis.Sequential:
		text += " So learners are scored against the classes that a hidden Markov model infers, and the scores share its errors."
	}
	return strings.TrimSpace(text)
}

func (r *Report) onLearners() string {
	if r.Tuning == nil || len(r.Tuning.Evaluations) == 0 {
		return ""
	}
	best := r.Tuning.Evaluations[0]
	auc := best.Value(pukit.AUC)
	low, high := best.Interval(pukit.AUC)
	strength := "The features tell positives from negatives well."
	switch {
	case auc <= 0.55 || low <= 0.5:
		strength = "No learner is clearly better than guessing, so do not rely on the prior or on the likeliest rows."
	case low >= 1:
		return fmt.Sprintf("%s ranks first, but how good it is cannot be told. The labeled rows rank higher than the prior allows under random labeling, "+
			"so its AUC of 1 is only a ceiling.", best.Method())
	case auc < 0.7:
		strength = "The features tell positives from negatives only weakly."
	case auc < 0.85:
		strength = "The features tell positives from negatives moderately well."
	}
	text := fmt.Sprintf("%s %s ranks first, with a held-out AUC of %.2f", strength, best.Method(), auc)
	if !math.IsNaN(low) {
		text += fmt.Sprintf(" (95%% interval %.2f to %.2f)", low, high)
	}
	var near []string
	for _, other := range r.Tuning.Evaluations[1:] {
		if _, reach := other.Interval(pukit.AUC); reach >= low && !other.Degenerate() {
			near = append(near, other.Method())
		}
	}
	switch last := len(near) - 1; {
	case last == 0:
		text += ", but " + near[0] + " may be as good"
	case last > 0:
		text += ", but " + strings.Join(near[:last], ", ") + " and " + near[last] + " may be as good"
	}
	if len(best.Warnings()) > 0 && !best.Degenerate() {
		text += ". That score leans on the prior and on how the labels were given, and the warnings beside it put it in doubt"
	}
	if best.Degenerate() {
		return text + ". At its own threshold it puts nearly every row in one class, so use its ranking and not its classes."
	}
	return text + fmt.Sprintf(". At its own threshold it finds an estimated %s of the positives.", percent(best.Value(pukit.Recall)))
}

func (r *Report) onPrior() string {
	if len(r.Estimates) == 0 {
		return ""
	}
	byPrior := func(a, b pukit.PriorEstimate) int { return cmp.Compare(a.Prior, b.Prior) }
	estimates := r.Estimates
	if r.Diagnosis.Prior.Prior != 0 {
		estimates = append(slices.Clip(estimates), r.Diagnosis.Prior)
	}
	low, high := slices.MinFunc(estimates, byPrior), slices.MaxFunc(estimates, byPrior)
	text := fmt.Sprintf("Estimates of the share of positives run from %s (%s) to %s (%s).", percent(low.Prior), low.Method, percent(high.Prior), high.Method)
	if high.Prior > 1.5*low.Prior {
		text += " They disagree, so the data does not settle it: use what you know from elsewhere."
	}
	if r.Tuning == nil || r.Tuning.Model == nil {
		return text
	}
	prior, rows, labeled := r.Tuning.Model.Prior(), float64(r.Data.Rows()), float64(r.Data.Labeled())
	hidden := prior*rows - labeled
	if r.Data.Sampling() == pukit.CaseControl {
		hidden = prior * (rows - labeled)
	}
	return text + fmt.Sprintf(" The best model works with %s, which would make about %s of the %s unlabeled rows positive.",
		percent(prior), about(hidden), display.Count(int(rows-labeled)))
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

func (r *Report) onSensitivity() string {
	method, priors, shares := r.along("predicted_share")
	changes, err := r.Sensitivity.Changes()
	if len(priors) < 2 || err != nil {
		return ""
	}
	changed := 0
	for _, name := range changes.Col("method").Records() {
		if name == method {
			changed++
		}
	}
	first, last := slices.Index(priors, slices.Min(priors)), slices.Index(priors, slices.Max(priors))
	text := fmt.Sprintf("As the assumed prior goes from %s to %s, the share that %s calls positive goes from %s to %s, and %s (%s) change class.",
		percent(priors[first]), percent(priors[last]), method, percent(shares[first]), percent(shares[last]),
		display.Plural(changed, "row"), percent(float64(changed)/float64(r.Data.Rows())))
	_, _, aucs := r.along("auc")
	if low, high := slices.Min(aucs), slices.Max(aucs); high-low > 0.03 {
		return text + fmt.Sprintf(" Its AUC moves between %.2f and %.2f, so even the order of the rows depends on the prior.", low, high)
	}
	return text + " Its AUC hardly moves, so its ranking of the rows is safer to use than its count of positives."
}

func (r *Report) onTruth() string {
	method, priors, aucs := r.along("auc")
	if r.Data.Classes() == nil || priors == nil {
		return ""
	}
	return fmt.Sprintf("By the true classes, which no fit or choice has seen, the share of positives is %s, and %s has a held-out AUC of %.2f on average over those priors.",
		percent(r.Data.TruePrior()), method, stat.Mean(aucs, nil))
}

func (r *Report) onWarnings() string {
	if warnings := r.Data.Warnings(); len(warnings) > 0 {
		return fmt.Sprintf("Before relying on this, look into the %s about the data, under %q.", display.Plural(len(warnings), "warning"), "What was read")
	}
	return ""
}
