// Package auto is the default learner, and with it the default prior and the scores that the test for selection bias reads.
package auto

import (
	"fmt"

	"github.com/pukit-go/pukit/internal/infer/bias"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/custom"
	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/learn/network"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/pukit/risk"
)

// Learn chooses a learner and fits it.
func Learn(job learn.Job) (learn.Result, error) {
	data := job.Data
	if err := job.Context.Err(); err != nil {
		return learn.Result{}, err
	}
	if data.Ordered() {
		return learnSequences(job)
	}
	job.Data = data.AsTable()
	if err := data.CheckFoldable(); err != nil {
		if !job.Prior.Known() {
			return learn.Result{}, fmt.Errorf("%w to estimate the prior; give the prior", err)
		}
		result, err := custom.Learner{Risk: risk.NNPU{}, Training: network.Training{Depth: settings.Off}}.Weighted(job)
		return chosen(result, "nnPU", "there are too few labeled or unlabeled rows to compare learners, and a linear model overfits least"), err
	}
	line, err := linear.MLR(job)
	if err != nil {
		return learn.Result{}, err
	}
	result, _, err := learnTable(job, line)
	if data.Sequences != nil {
		result.Reason += " It reads each row alone, because " + data.WhyUnordered() + "."
	}
	return result, err
}

func chosen(result learn.Result, method, because string) learn.Result {
	result.Method, result.Reason = method, fmt.Sprintf("Auto chose %s: %s.", method, because)
	return result
}

// EstimatePrior returns the default prior, which is that of [Learn].
func EstimatePrior(job learn.Job) (prior.Prior, error) {
	if job.Data.Ordered() {
		job.Prior = prior.Prior{}
		found, err := Infer(job)
		return found.Prior, err
	}
	seen, err := Examine(job)
	return seen.Prior, err
}

// An Examination is what held-out scores say about the labels.
type Examination struct {
	bias.Findings
	Prior     prior.Prior   // the default; none for ordered data, where it costs far more
	Estimates []prior.Prior // by MLR and BBE
}

// Examine tests for selection bias. On a table it reads the scores of [Learn], so that all who quote the test agree.
func Examine(job learn.Job) (seen Examination, err error) {
	data, ordered := job.Data, job.Data.Ordered()
	if job.Prior = (prior.Prior{}); !ordered {
		job.Data = data.AsTable()
		job.Data.Checks = nil // the test is of the labels
	}
	line, err := linear.MLR(job)
	if err != nil {
		return seen, err
	}
	logits := line.Logits()
	seen.Estimates = []prior.Prior{line.Prior.WithRange(data), prior.FromBestBin(data, logits).WithRange(data)}
	seen.Findings = bias.Test(data, logits)
	if !ordered {
		var result learn.Result
		result, seen.Features, err = learnTable(job, line)
		seen.Prior = result.Prior
	}
	return seen, err
}
