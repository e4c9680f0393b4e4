package learn

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
)

// Bootstrap adds to an estimate its 95% confidence interval over resamples of the data.
func Bootstrap(job Job, estimator Estimator, resamples int) (prior.Prior, error) {
	if resamples < 10 {
		return prior.Prior{}, fmt.Errorf("the setting Resamples is %d; a confidence interval needs at least 10", resamples)
	}
	monitor := job.Monitor
	monitor.Expect(resamples)
	job.Monitor = nil
	estimate, err := estimator.EstimatePrior(job)
	if err != nil {
		return prior.Prior{}, err
	}

	priors := slices.Repeat([]float64{math.NaN()}, resamples)
	err = parallel.Each(job.Context, resamples, func(i int) error {
		defer monitor.record("resampling", nil)
		again := job
		again.Data = job.Data.Resample(sample.Rand(job.Seed, fmt.Sprint("bootstrap ", i)))
		if again.Data.CheckLabels() == nil {
			// A resample may lack what the estimator needs; such failures are counted below.
			if e, err := estimator.EstimatePrior(again); err == nil {
				priors[i] = e.Value
			}
		}
		return nil
	})
	if err != nil {
		return prior.Prior{}, err
	}
	priors = slices.DeleteFunc(priors, math.IsNaN)
	failed := resamples - len(priors)
	if 2*failed > resamples {
		return prior.Prior{}, fmt.Errorf("%s failed on %d of %d resamples; %d labeled rows are too few for a confidence interval", estimate.By, failed, resamples, job.Data.Labeled())
	}
	if failed > 0 {
		estimate.Warnings = append(estimate.Warnings, fmt.Sprintf("%d of %d resamples could not be fitted, so the confidence interval may be too narrow", failed, resamples))
	}
	slices.Sort(priors)
	estimate.Confidence = true
	estimate.Low = min(estimate.Value, stat.Quantile(0.025, stat.Empirical, priors, nil))
	estimate.High = max(estimate.Value, stat.Quantile(0.975, stat.Empirical, priors, nil))
	return estimate, nil
}
