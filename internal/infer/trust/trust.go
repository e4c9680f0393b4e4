// Package trust is the one check after every fit: can the answer be trusted?
package trust

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// NoSignal is said of features that tell nothing.
const NoSignal = "the features predict the labels no better than chance, so the prior, the scores and the classes mean nothing; look for better features, or label more rows"

// Predicts reports whether scores put the labeled rows higher than chance would.
func Predicts(data *sample.Sample, scores []float64) bool {
	const standardErrors = 2.5
	distinct := data.RowsWithoutCopies()
	labels, scores := vec.Pick(data.Labels, distinct), vec.Pick(scores, distinct)
	labeled, rows := float64(vec.Count(labels)), float64(len(labels))
	return numeric.AUC(scores, labels) >= 0.5+standardErrors*math.Sqrt((rows+1)/(12*labeled*(rows-labeled)))
}

// A Fit is what the check reads.
type Fit struct {
	Data          *sample.Sample
	Prior         prior.Prior
	NoSignal      bool // by the learner's own test
	Probabilities []float64
	Threshold     float64
	Balanced      bool
}

// Alerts lists what voids the fit, the gravest first.
func (f Fit) Alerts() (alerts []string) {
	add := func(format string, args ...any) { alerts = append(alerts, fmt.Sprintf(format, args...)) }
	data, p := f.Data, f.Prior
	alerts = slices.DeleteFunc(slices.Clone(data.Warnings), func(warning string) bool { return !strings.Contains(warning, sample.Leak) })
	fromLabels := data.Classes == nil // only the oracle's job has classes
	switch {
	case floats.Max(f.Probabilities)-floats.Min(f.Probabilities) < 1e-6:
		add("every training row gets the same probability: the features may carry no signal, or training collapsed")
	case fromLabels && data.Labeled() < fewestLabels:
		add("it rests on %s, too few to tell a pattern from chance; label more, or treat the model as a guess", display.Plural(data.Labeled(), "labeled row"))
	case f.NoSignal || p.NoSignal || fromLabels && !Predicts(data, f.Probabilities) && !Predicts(data, later(data, f.Probabilities)):
		add(NoSignal)
	}
	const advice = "Unless that is true, the fit has collapsed; give the prior if you know it"
	switch {
	case p.Source != prior.Estimated:
	case p.Value > nearlyAll:
		add("the estimated prior is %.3g, so nearly every row counts as positive. %s", p.Value, advice)
	case data.FrequencyAt(p.Value) > 0.98:
		add("the estimated prior is %.3g, so almost no unlabeled row counts as positive. %s", p.Value, advice)
	}
	called := data.PopulationMean(vec.Indicator(threshold.Calls(f.Probabilities, f.Threshold)))
	if odds := math.Abs(numeric.Logit(called) - numeric.Logit(p.Value)); p.Known() && p.Value <= nearlyAll && !f.Balanced && !p.Undetermined && odds > math.Log(farOdds) {
		add("the model calls %.3g%% of the training rows positive, though its prior is %.3g%%, so the classes or the prior are wrong; "+
			"use the scores as a ranking, or try another threshold or prior", 100*called, 100*p.Value)
	}
	return alerts
}

// later gives each row the score of a few rows on, since a label may mark an onset that no sensor shows yet.
func later(data *sample.Sample, scores []float64) []float64 {
	const delay = 5
	shifted := slices.Clone(scores)
	for _, rows := range data.Sequences {
		for t, row := range rows {
			shifted[row] = scores[rows[min(t+delay, len(rows)-1)]]
		}
	}
	return shifted
}

const fewestLabels, nearlyAll = 10, 0.9

// farOdds is the ratio of odds from which the predicted share contradicts the prior. A weak but sound classifier stays within it.
const farOdds = 6
