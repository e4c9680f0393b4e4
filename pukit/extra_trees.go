package pukit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pukit-go/pukit/internal/learn/forest"
	"github.com/pukit-go/pukit/internal/parallel"
)

// ExtraTrees is PU Extra Trees (Wilton et al. 2022): a forest whose splits are the best, by the non-negative PU risk with the
// quadratic loss, of a few drawn at random. A row's probability is the share of the trees that call it positive. It assumes that
// positives are labeled completely at random. It runs in plain Go on all cores, and reads each row alone, in sequences too.
type ExtraTrees struct {
	Prior      float64 // 0 means that it is estimated
	Trees      int     // 0 means 100
	Features   int     // tried at each split; 0 means the square root of their number
	Thresholds int     // tried for each of those features; 0 means 1
	LeafRows   int     // the fewest rows in a leaf; 0 means 1
	Depth      int     // the most splits above a leaf; 0 means no limit
}

// Traits implements [Learner].
func (l ExtraTrees) Traits() Traits {
	return Traits{Name: "PU Extra Trees", Prior: l.Prior, NeedsPrior: true}
}

// Learn implements [Learner].
func (l ExtraTrees) Learn(job Job) (Result, error) {
	rows := span(0, job.Data.Rows())
	trees, err := l.grow(job, func(int) []int { return rows })
	if err != nil {
		return Result{}, err
	}
	scorer := forestScorer{Trees: trees}
	votes, err := scorer.Probabilities(job.Data)
	if err != nil {
		return Result{}, err
	}
	// The trees have seen that a row is unlabeled, and Bayes' rule would count that twice.
	return Result{Scorer: scorer, Probabilities: votes, Posteriors: posteriors(job.Data, votes, make([]float64, len(rows)))}, nil
}

func (l ExtraTrees) grow(job Job, rowsOf func(tree int) []int) ([]forest.Tree, error) {
	const most = 1 << 30
	if err := cmp.Or(checkSetting("Trees", l.Trees, 100000, false), checkSetting("Features", l.Features, most, false),
		checkSetting("Thresholds", l.Thresholds, 1000, false), checkSetting("LeafRows", l.LeafRows, most, false), checkSetting("Depth", l.Depth, most, false)); err != nil {
		return nil, err
	}
	data := job.Data
	problem := forest.Problem{
		Columns: data.columnValues(), Labels: data.labels, AsPositive: 1 / data.frequencyAt(job.Prior), InPopulation: 1,
		Features:   cmp.Or(l.Features, int(math.Ceil(math.Sqrt(float64(len(data.features)))))),
		Thresholds: cmp.Or(l.Thresholds, 1), LeafRows: cmp.Or(l.LeafRows, 1), Depth: cmp.Or(l.Depth, most),
	}
	if data.sampling == CaseControl {
		problem.AsPositive, problem.InPopulation = problem.AsPositive-1, 0
	}
	trees := make([]forest.Tree, cmp.Or(l.Trees, 100))
	job.monitor.expect(len(trees))
	return trees, parallel.Each(job.Context, len(trees), func(i int) error {
		trees[i] = problem.Grow(rowsOf(i), newRand(job.Seed, fmt.Sprint("tree ", i)))
		job.Record("tree", nil)
		return nil
	})
}

// A forestScorer gives the share of its trees that vote for the positive class.
type forestScorer struct {
	Trees []forest.Tree `json:"trees"`
	Soft  bool          `json:"soft,omitempty"` // a tree gives its leaf's share of positives in place of a vote, and the mean is softened
}

// softened keeps a share from 0 and 1, so that it has a logit.
func softened(share float64) float64 { return 0.01 + 0.98*share }

func (s forestScorer) Probabilities(data *Data) ([]float64, error) {
	const block = 1024
	columns, votes := data.columnValues(), make([]float64, data.Rows())
	return votes, parallel.Each(context.Background(), (len(votes)+block-1)/block, func(i int) error {
		from, to := i*block, min((i+1)*block, len(votes))
		for _, tree := range s.Trees {
			for row := from; row < to; row++ {
				if share := tree.Share(columns, row); s.Soft {
					votes[row] += share
				} else if share > 0.5 {
					votes[row]++
				}
			}
		}
		for row := from; row < to; row++ {
			if votes[row] /= float64(len(s.Trees)); s.Soft {
				votes[row] = softened(votes[row])
			}
		}
		return nil
	})
}

func (s forestScorer) check(columns int) error {
	if len(s.Trees) == 0 {
		return errors.New("its forest is empty")
	}
	for _, tree := range s.Trees {
		if err := tree.Check(columns); err != nil {
			return err
		}
	}
	return nil
}
