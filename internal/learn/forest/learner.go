package forest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/infer/prior"
	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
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
	trees, err := l.grow(job, func(int) []int { return rows })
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

func (l Learner) grow(job learn.Job, rowsOf func(tree int) []int) ([]Tree, error) {
	const most = 1 << 30
	if err := cmp.Or(settings.Check("Trees", l.Trees, 100000, false), settings.Check("Features", l.Features, most, false),
		settings.Check("Thresholds", l.Thresholds, 1000, false), settings.Check("LeafRows", l.LeafRows, most, false), settings.Check("Depth", l.Depth, most, false)); err != nil {
		return nil, err
	}
	data := job.Data
	problem := Problem{
		Columns: sample.Dense(data.Matrix()), Labels: data.Labels, AsPositive: 1 / data.FrequencyAt(job.Prior.Value), InPopulation: 1,
		Features:   cmp.Or(l.Features, int(math.Ceil(math.Sqrt(float64(len(data.Features)))))),
		Thresholds: cmp.Or(l.Thresholds, 1), LeafRows: cmp.Or(l.LeafRows, 1), Depth: cmp.Or(l.Depth, most),
	}
	if data.CaseControl {
		problem.AsPositive, problem.InPopulation = problem.AsPositive-1, 0
	}
	trees := make([]Tree, cmp.Or(l.Trees, 100))
	job.Monitor.Expect(len(trees))
	return trees, parallel.Each(job.Context, len(trees), func(i int) error {
		trees[i] = problem.Grow(rowsOf(i), sample.Rand(job.Seed, fmt.Sprint("tree ", i)))
		job.Record("tree", nil)
		return nil
	})
}

// CrossFit grows each of the PU extra trees on three quarters of the rows, and scores a row by those that left it out.
func CrossFit(job learn.Job, under prior.Prior) (learn.HeldOut, error) {
	const trees, leafRows = 120, 5
	data, provisional := job.Data, job
	provisional.Prior = under
	// Copies of a row in a bootstrap sample share a fold, or each would vouch for the other.
	const parts = 4
	folds := vec.Map(vec.Span(0, trees/parts), func(i int) []int { return data.Folds(parts, sample.Rand(job.Seed, fmt.Sprint("forest ", i))) })
	leftOut := func(tree, row int) bool { return folds[tree/parts][row] == tree%parts }
	grown, err := Learner{Trees: trees, LeafRows: leafRows}.grow(provisional, func(tree int) []int {
		return slices.DeleteFunc(vec.Span(0, data.Rows()), func(row int) bool { return leftOut(tree, row) })
	})
	if err != nil {
		return learn.HeldOut{}, err
	}
	columns, sums := sample.Dense(data.Matrix()), make([]float64, data.Rows())
	for i, tree := range grown {
		for row := range sums {
			if leftOut(i, row) {
				sums[row] += tree.Share(columns, row)
			}
		}
	}
	fit := learn.HeldOut{Method: "Forest MLR", Members: []model.Member{{Scorer: Scorer{Trees: grown, Soft: true}}}}
	fit.Logits = vec.Map(sums, func(sum float64) float64 { return numeric.Logit(softened(sum / (trees / parts))) })
	return fit, fit.Calibrate(job)
}
