package linear

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
)

// ElkanNoto is the method of Elkan and Noto (2008).
type ElkanNoto struct {
	Estimator int
	Weighted  bool
}

// Learn trains the model.
func (l ElkanNoto) Learn(job learn.Job) (learn.Result, error) {
	if l.Estimator < 0 || l.Estimator > 3 {
		return learn.Result{}, fmt.Errorf("the setting Estimator is %d; use 1, 2 or 3", l.Estimator)
	}
	data, labels := job.Data, vec.Indicator(job.Data.Labels)
	fitted, backend, err := Solve(job, labels, 1)
	if err != nil {
		return learn.Result{}, err
	}
	g := make([]float64, data.Rows())
	for row, z := range fitted.Logits {
		g[row] = numeric.Sigmoid(z)
	}
	onLabeled := floats.Dot(g, labels)
	estimates := []float64{onLabeled / floats.Sum(labels), onLabeled / floats.Sum(g), floats.Max(g)}
	share := cmp.Or(job.Prior.Value, data.PriorAt(estimates[max(l.Estimator, 1)-1]))
	frequency := data.FrequencyAt(share)

	scorer := Scorer{Divisor: frequency}
	if data.CaseControl {
		scorer.Thinning = frequency
	}
	if l.Weighted {
		for row, labeled := range data.Labels {
			if !labeled {
				labels[row] = calibration.IfUnlabeled(min(g[row]/frequency, 1), frequency)
			}
		}
		if fitted, _, err = Solve(job, labels, 1); err != nil {
			return learn.Result{}, err
		}
		scorer.Divisor = 1
	}
	result := resultOf(data, scorer, fitted, backend)
	result.Prior = prior.Estimate("Elkan-Noto", share)
	for i, estimate := range estimates {
		result.Details[fmt.Sprint("e", i+1)] = estimate
	}
	return result, nil
}
