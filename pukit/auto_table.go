package pukit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
)

const (
	// Above these sizes the candidates are compared on a sample, with enough labeled rows where that can be.
	comparedRows, mostComparedRows, comparedLabels = 20_000, 100_000, 500
	// With fewer labeled rows than these, a forest or a network only adds chances to choose wrongly.
	labelsForForest, labelsForNetwork = 20, 100
	// lineAdvantage is the held-out log-likelihood by which another candidate must beat the line.
	lineAdvantage = 2
)

// chooseForTable returns the candidate that best predicts held-out labels, and the notice of [allowForBias].
func chooseForTable(job Job) (_ Result, notice string, _ error) {
	data := job.Data
	line, err := MLR{}.Learn(job)
	if err != nil {
		return Result{}, "", err
	}
	trial, trialLine := job.aside("trying curved boundaries"), line
	if size := min(max(comparedRows, comparedLabels*data.Rows()/data.Labeled()), mostComparedRows); size < data.Rows() {
		if sample := data.sample(size, job.Seed); sample.checkFoldable() == nil {
			trial.Data = sample
			if trialLine, err = (MLR{}).Learn(trial); err != nil {
				return Result{}, "", err
			}
		}
	}
	candidates, err := candidatesFor(trial, trialLine)
	if err != nil {
		return Result{}, "", err
	}
	result, fitted, best := line, job, bestOf(candidates)
	if best.method != candidates[0].method {
		result, fitted = best.result(trial), trial
	}
	result.Backend, result.method, result.reason = line.Backend, best.method, reasonFor(best, candidates)
	if trial.Data != data {
		result.reason += fmt.Sprintf(" All but MLR saw a sample of %d rows.", trial.Data.Rows())
	}
	details := map[string]float64{}
	maps.Copy(details, result.Details)
	for _, c := range candidates {
		details["loss of "+c.method] = c.curve.Loss
	}
	result.Details = details
	if result, notice = allowForBias(fitted, result); fitted.Data != data {
		result.Probabilities, result.Propensities = nil, nil
	}
	return result, notice, nil
}

// candidatesFor fits the candidates, of which the line is the first.
func candidatesFor(job Job, line Result) ([]heldOutFit, error) {
	candidates := []heldOutFit{{method: "MLR", members: []member{{line.Scorer}}, logits: project(line.Probabilities, boundedLogit)}}
	if err := candidates[0].calibrate(job); err != nil {
		return nil, err
	}
	var err error
	try := func(fit func(Job) (heldOutFit, error)) {
		if err == nil {
			var fitted heldOutFit
			fitted, err = fit(job)
			candidates = append(candidates, fitted)
		}
	}
	// Some candidates are trained under the best prior so far. Their own comes from their held-out scores.
	underPrior := func(fit func(Job, float64) (heldOutFit, error)) {
		try(func(job Job) (heldOutFit, error) {
			return fit(job, job.Data.priorAt(bestOf(candidates).curve.Frequency))
		})
	}
	try(kernelFit)
	if job.Data.Labeled() < labelsForForest {
		return candidates, err
	}
	underPrior(forestFit)
	if job.Data.Labeled() >= labelsForNetwork && bestOf(candidates).method != candidates[0].method {
		try(NeuralMLR{}.crossFit)
		underPrior(distFit)
	}
	try(func(job Job) (heldOutFit, error) { return blendOfBest(job, candidates) })
	return candidates, err
}

func byLoss(a, b heldOutFit) int { return cmp.Compare(a.curve.Loss, b.curve.Loss) }

func bestOf(candidates []heldOutFit) heldOutFit {
	line, best := candidates[0], slices.MinFunc(candidates, byLoss)
	// Losses are for each labeled row. With a handful of those, no candidate could gain the whole advantage.
	if line.curve.Loss-best.curve.Loss < min(lineAdvantage/float64(line.labeled), 0.04) {
		return line
	}
	return best
}

// blendOfBest averages the logits of the two best candidates, each scaled to the same spread.
func blendOfBest(job Job, candidates []heldOutFit) (heldOutFit, error) {
	best := slices.SortedStableFunc(slices.Values(candidates), byLoss)[:2]
	blend, scorer := heldOutFit{method: best[0].method + " + " + best[1].method, logits: make([]float64, job.Data.Rows())}, blendScorer{}
	for _, c := range best {
		weight := 1 / max(stat.PopStdDev(c.logits, nil), 1e-3)
		floats.AddScaled(blend.logits, weight, c.logits)
		for _, m := range c.members {
			scorer.Members, scorer.Weights = append(scorer.Members, m), append(scorer.Weights, weight/float64(len(c.members)))
		}
	}
	scorer.Bias = -stat.Mean(blend.logits, nil)
	floats.AddConst(scorer.Bias, blend.logits)
	blend.members = []member{{scorer}}
	return blend, blend.calibrate(job)
}

// forestFit grows each of the PU extra trees on three quarters of the rows, and scores a row by those that left it out.
func forestFit(job Job, prior float64) (heldOutFit, error) {
	const trees, leafRows = 120, 5
	data, provisional := job.Data, job
	provisional.Prior = prior
	// Copies of a row in a bootstrap sample share a fold, or each would vouch for the other.
	const parts = 4
	folds := project(span(0, trees/parts), func(i int) []int { return data.folds(parts, newRand(job.Seed, fmt.Sprint("forest ", i))) })
	leftOut := func(tree, row int) bool { return folds[tree/parts][row] == tree%parts }
	grown, err := ExtraTrees{Trees: trees, LeafRows: leafRows}.grow(provisional, func(tree int) []int {
		return slices.DeleteFunc(span(0, data.Rows()), func(row int) bool { return leftOut(tree, row) })
	})
	if err != nil {
		return heldOutFit{}, err
	}
	columns, sums := data.columnValues(), make([]float64, data.Rows())
	for i, tree := range grown {
		for row := range sums {
			if leftOut(i, row) {
				sums[row] += tree.Share(columns, row)
			}
		}
	}
	fit := heldOutFit{method: "Forest MLR", members: []member{{forestScorer{Trees: grown, Soft: true}}}}
	fit.logits = project(sums, func(sum float64) float64 { return numeric.Logit(softened(sum / (trees / parts))) })
	return fit, fit.calibrate(job)
}

// distFit trains Dist-PU without each fold in turn. Its terms on the unlabeled rows find gaps between the classes that few labels miss.
func distFit(job Job, prior float64) (heldOutFit, error) {
	data := job.Data
	folds := data.labeledFolds(linear.Folds, job.Seed)
	fit := heldOutFit{method: "Dist-PU", members: make([]member, linear.Folds), logits: make([]float64, data.Rows())}
	err := parallel.Each(job.Context, linear.Folds, func(fold int) error {
		var kept, heldOut []int
		for row := range folds {
			if folds[row] == fold {
				heldOut = append(heldOut, row)
			} else {
				kept = append(kept, row)
			}
		}
		part := Job{Context: job.Context, Data: data.subset(kept), Prior: prior, Seed: job.Seed + fold}
		result, err := DistPU{Training: Training{Steps: 300, Batch: 256}}.Learn(part)
		if err != nil {
			return err
		}
		fit.members[fold].Scorer = result.Scorer
		probabilities, err := result.Scorer.Probabilities(data.subset(heldOut))
		for i, p := range probabilities {
			fit.logits[heldOut[i]] = boundedLogit(p)
		}
		return err
	})
	if err != nil {
		return fit, err
	}
	return fit, fit.calibrate(job)
}

func reasonFor(best heldOutFit, candidates []heldOutFit) string {
	losses := strings.Join(project(candidates, func(c heldOutFit) string { return fmt.Sprintf("%s %.3f", c.method, c.curve.Loss) }), ", ")
	because := "it predicts held-out labels best, and better than a straight boundary"
	if best.method == candidates[0].method {
		because = "no curved boundary predicts held-out labels clearly better than a straight one"
	}
	return fmt.Sprintf("Auto chose %s: %s (loss for each labeled row: %s).", best.method, because, losses)
}
