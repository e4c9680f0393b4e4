package auto

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/infer/bias"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/internal/infer/trust"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/custom"
	"github.com/pukit-go/pukit/internal/learn/forest"
	"github.com/pukit-go/pukit/internal/learn/kernel"
	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/learn/neuralmlr"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

const (
	// Above these sizes the candidates are compared on a sample, with enough labeled rows where that can be.
	comparedRows, mostComparedRows, comparedLabels = 20_000, 100_000, 500
	// With fewer labeled rows than these, a forest or a network only adds chances to choose wrongly.
	labelsForForest, labelsForNetwork = 20, 100
	// lineAdvantage is the held-out log-likelihood by which another candidate must beat the line.
	lineAdvantage = 2
)

// chooseForTable returns the candidate that best predicts held-out labels, given MLR's fit, and what its scores say of selection bias.
func chooseForTable(job learn.Job, line learn.Result) (_ learn.Result, _ bias.Finding, err error) {
	data := job.Data
	trial, trialLine := job.Aside("trying curved boundaries"), line
	if size := min(max(comparedRows, comparedLabels*data.Rows()/data.Labeled()), mostComparedRows); size < data.Rows() {
		if part := data.Take(size, job.Seed); part.CheckFoldable() == nil {
			trial.Data = part
			if trialLine, err = linear.MLR(trial); err != nil {
				return learn.Result{}, bias.Finding{}, err
			}
		}
	}
	candidates, err := candidatesFor(trial, trialLine)
	if err != nil {
		return learn.Result{}, bias.Finding{}, err
	}
	result, fitted, best := line, job, bestOf(trial, candidates)
	if best.Method != candidates[0].Method {
		result, fitted = best.Result(trial), trial
	}
	result.Backend, result.Method, result.Reason = line.Backend, best.Method, reasonFor(best, candidates)
	if trial.Data != data {
		result.Reason += fmt.Sprintf(" All but MLR saw a sample of %d rows.", trial.Data.Rows())
	}
	details := map[string]float64{}
	maps.Copy(details, result.Details)
	for _, c := range candidates {
		details["loss of "+c.Method] = c.Curve.Loss
	}
	result.Details = details
	result, found := allowForBias(fitted, result)
	result.Prior.NoSignal = !trust.Predicts(fitted.Data, result.Probabilities)
	if fitted.Data != data {
		result.Probabilities, result.Propensities = nil, nil
	}
	return result, found, nil
}

// candidatesFor fits the candidates, of which the line is the first.
func candidatesFor(job learn.Job, line learn.Result) ([]learn.HeldOut, error) {
	candidates := []learn.HeldOut{{Method: "MLR", Members: []model.Member{{Scorer: line.Scorer}}, Logits: line.Logits()}}
	if err := candidates[0].Calibrate(job); err != nil {
		return nil, err
	}
	var err error
	try := func(fit func(learn.Job) (learn.HeldOut, error)) {
		if err == nil {
			var fitted learn.HeldOut
			fitted, err = fit(job)
			candidates = append(candidates, fitted)
		}
	}
	// Some candidates are trained under the best prior so far. Their own comes from their held-out scores.
	underPrior := func(fit func(learn.Job, prior.Prior) (learn.HeldOut, error)) {
		try(func(job learn.Job) (learn.HeldOut, error) {
			return fit(job, prior.Estimate("Auto", job.Data.PriorAt(bestOf(job, candidates).Curve.Frequency())))
		})
	}
	try(kernel.Fit)
	if job.Data.Labeled() < labelsForForest {
		return candidates, err
	}
	underPrior(forest.CrossFit)
	if job.Data.Labeled() >= labelsForNetwork && bestOf(job, candidates).Method != candidates[0].Method {
		try(neuralmlr.Learner{}.CrossFit)
		underPrior(distFit)
	}
	try(func(job learn.Job) (learn.HeldOut, error) { return blendOfBest(job, candidates) })
	return candidates, err
}

func byLoss(a, b learn.HeldOut) int { return cmp.Compare(a.Curve.Loss, b.Curve.Loss) }

func bestOf(job learn.Job, candidates []learn.HeldOut) learn.HeldOut {
	line, best := candidates[0], slices.MinFunc(candidates, byLoss)
	// Losses are for each labeled row. With a handful of those, no candidate could gain the whole advantage.
	if line.Curve.Loss-best.Curve.Loss < min(lineAdvantage/float64(job.Data.Labeled()), 0.04) {
		return line
	}
	return best
}

// blendOfBest averages the logits of the two best candidates, each scaled to the same spread.
func blendOfBest(job learn.Job, candidates []learn.HeldOut) (learn.HeldOut, error) {
	best := slices.SortedStableFunc(slices.Values(candidates), byLoss)[:2]
	blend, scorer := learn.HeldOut{Method: best[0].Method + " + " + best[1].Method, Logits: make([]float64, job.Data.Rows())}, model.Blend{}
	for _, c := range best {
		weight := 1 / max(stat.PopStdDev(c.Logits, nil), 1e-3)
		floats.AddScaled(blend.Logits, weight, c.Logits)
		for _, m := range c.Members {
			scorer.Members, scorer.Weights = append(scorer.Members, m), append(scorer.Weights, weight/float64(len(c.Members)))
		}
	}
	scorer.Bias = -stat.Mean(blend.Logits, nil)
	floats.AddConst(scorer.Bias, blend.Logits)
	blend.Members = []model.Member{{Scorer: scorer}}
	return blend, blend.Calibrate(job)
}

// distFit trains Dist-PU without each fold in turn. Its terms on the unlabeled rows find gaps between the classes that few labels miss.
func distFit(job learn.Job, under prior.Prior) (learn.HeldOut, error) {
	data := job.Data
	folds := data.LabeledFolds(job.Seed)
	fit := learn.HeldOut{Method: "Dist-PU", Members: make([]model.Member, sample.InnerFolds), Logits: make([]float64, data.Rows())}
	err := parallel.Each(job.Context, sample.InnerFolds, func(fold int) error {
		var kept, heldOut []int
		for row := range folds {
			if folds[row] == fold {
				heldOut = append(heldOut, row)
			} else {
				kept = append(kept, row)
			}
		}
		part := learn.Job{Context: job.Context, Data: data.Subset(kept), Prior: under, Seed: job.Seed + fold}
		result, err := custom.DistPU{Training: network.Training{Steps: 300, Batch: 256}}.Learn(part)
		if err != nil {
			return err
		}
		fit.Members[fold].Scorer = result.Scorer
		probabilities, err := result.Scorer.Probabilities(data.Subset(heldOut))
		for i, p := range probabilities {
			fit.Logits[heldOut[i]] = numeric.BoundedLogit(p)
		}
		return err
	})
	if err != nil {
		return fit, err
	}
	return fit, fit.Calibrate(job)
}

func reasonFor(best learn.HeldOut, candidates []learn.HeldOut) string {
	losses := strings.Join(vec.Map(candidates, func(c learn.HeldOut) string { return fmt.Sprintf("%s %.3f", c.Method, c.Curve.Loss) }), ", ")
	because := "it predicts held-out labels best, and better than a straight boundary"
	if best.Method == candidates[0].Method {
		because = "no curved boundary predicts held-out labels clearly better than a straight one"
	}
	return fmt.Sprintf("Auto chose %s: %s (loss for each labeled row: %s).", best.Method, because, losses)
}

// allowForBias applies to a result, whose probabilities are held out, what the test for selection bias allows for.
func allowForBias(job learn.Job, result learn.Result) (learn.Result, bias.Finding) {
	allowance := bias.Allow(job.Data, result.Logits(), result.Prior)
	if allowance.Made {
		result.Details["chance of bias"] = allowance.Chance
	}
	result.Threshold = cmp.Or(allowance.Threshold, threshold.For(job.Data, result.Probabilities, result.Prior.Value, false).F1)
	result = result.Calibrated(allowance.Line)
	result.Prior, result.Propensities, result.Warnings = allowance.Prior, allowance.Propensities, append(result.Warnings, allowance.Warnings...)
	return withoutLeaningOnPrior(job.Data, result), allowance.Finding
}

// withoutLeaningOnPrior notices presence-background data that does not identify the prior. That takes a region of the features
// that is purely positive, and there is none to speak of if even the labeled rows are hardly likelier positive than not.
func withoutLeaningOnPrior(data *sample.Sample, result learn.Result) learn.Result {
	labeled, _ := data.RowsByLabel()
	const leastSure = 0.6
	if !data.CaseControl || result.Prior.Source != prior.Estimated || stat.Mean(vec.Pick(result.Probabilities, labeled), nil) >= leastSure {
		return result
	}
	result.Prior.Undetermined = true
	result.Prior.Warnings = append(result.Prior.Warnings, "the prior is undetermined, as is usual for presence-background data: "+
		"no region of the features is clearly all positive, so read the probabilities as a ranking; give the prior if you know it")
	if cut := threshold.Youden(data, result.Probabilities); cut > 0 {
		result.Threshold = cut
		result.Warnings = append(result.Warnings, "the threshold needs no prior: it maximises held-out sensitivity plus specificity against the background (maxSSS)")
	}
	return result
}
