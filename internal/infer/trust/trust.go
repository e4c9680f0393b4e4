// Package trust is the one check after every fit: can the answer be trusted?
package trust

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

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
	labeled, rows := float64(data.Labeled()), float64(data.Rows())
	return numeric.AUC(scores, data.Labels) >= 0.5+standardErrors*math.Sqrt((rows+1)/(12*labeled*(rows-labeled)))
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
	switch {
	case floats.Max(f.Probabilities)-floats.Min(f.Probabilities) < 1e-6:
		add("every training row gets the same probability: the features may carry no signal, or training collapsed")
	case f.NoSignal || p.NoSignal || data.CheckLabels() == nil && data.Classes == nil && !Predicts(data, f.Probabilities):
		add(NoSignal)
	}
	if p.Source == prior.Estimated && p.Value > 0.9 {
		add("the estimated prior is %.3g, so nearly every row counts as positive. Unless that is true, the fit has collapsed; give the prior if you know it", p.Value)
	}
	called := data.PopulationMean(vec.Indicator(threshold.Calls(f.Probabilities, f.Threshold)))
	if odds := math.Abs(numeric.Logit(called) - numeric.Logit(p.Value)); p.Known() && !f.Balanced && odds > math.Log(farOdds) && len(alerts) == 0 {
		add("the model calls %.3g%% of the training rows positive, though its prior is %.3g%%, so the classes or the prior are wrong; "+
			"use the scores as a ranking, or try another threshold or prior", 100*called, 100*p.Value)
	}
	return alerts
}

// farOdds is the ratio of odds from which the predicted share contradicts the prior. A weak but sound classifier stays within it.
const farOdds = 6
