package forest

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/settings"
	"github.com/pukit-go/pukit/internal/vec"
)

// Learner has the hyperparameters that pukit.ExtraTrees documents.
type Learner struct {
	Trees      int
	Features   int
	Thresholds int
	LeafRows   int
	Depth      int
}

// Learn trains the model.
func (l Learner) Learn(job learn.Job) (learn.Result, error) {
	rows := vec.Span(0, job.Data.Rows())
	trees, err := l.grow(job, rows)
	if err != nil {
		return learn.Result{}, err
	}
	scorer := Scorer{Trees: trees}
	votes, err := scorer.Probabilities(job.Data)
	if err != nil {
		return learn.Result{}, err
	}
	// The trees have seen that a row is unlabeled, and Bayes' rule would count that twice.
	return learn.Result{Scorer: scorer, Probabilities: votes, Posteriors: calibration.Posteriors(job.Data, votes, make([]float64, len(rows)))}, nil
}

func (l Learner) grow(job learn.Job, rows []int) ([]Tree, error) {
	const most = 1 << 30
	if err := cmp.Or(job.Data.CheckDense(), settings.Check("Trees", l.Trees, 100000, false), settings.Check("Features", l.Features, most, false),
		settings.Check("Thresholds", l.Thresholds, 1000, false), settings.Check("LeafRows", l.LeafRows, most, false), settings.Check("Depth", l.Depth, most, false)); err != nil {
		return nil, err
	}
	data := job.Data
	problem := Problem{
		Columns: data.Matrix().Dense(), Labels: data.Labels, AsPositive: 1 / data.FrequencyAt(job.Prior.Value), InPopulation: 1,
		Features:   cmp.Or(l.Features, int(math.Ceil(math.Sqrt(float64(data.Matrix().Width()))))),
		Thresholds: cmp.Or(l.Thresholds, 1), LeafRows: cmp.Or(l.LeafRows, 1), Depth: cmp.Or(l.Depth, most),
	}
	if data.CaseControl {
		problem.AsPositive, problem.InPopulation = problem.AsPositive-1, 0
	}
	trees := make([]Tree, cmp.Or(l.Trees, 100))
	job.Monitor.Expect(len(trees))
	return trees, parallel.Each(job.Context, len(trees), func(i int) error {
		trees[i] = problem.Grow(rows, sample.Rand(job.Seed, fmt.Sprint("tree ", i)))
		job.Record("tree", nil)
		return nil
	})
}
