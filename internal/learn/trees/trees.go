// Package trees fits boosted trees and balanced forests to the labels of a table. They read categories directly.
package trees

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pukit-go/pukit/internal/learn"
	"github.com/pukit-go/pukit/internal/learn/boost"
	"github.com/pukit-go/pukit/internal/model"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

func init() { model.Register[Scorer]("trees") }

// A Table is the features as trees read them: numbers in bins, categories as they are, and no text.
type Table struct {
	job     learn.Job
	columns []boost.Column
}

// NewTable bins the job's features.
func NewTable(job learn.Job) Table {
	t := Table{job, make([]boost.Column, len(job.Data.Features))}
	parallel.For(len(t.columns), func(j int) {
		switch f := job.Data.Features[j]; {
		case f.Text:
			t.columns[j] = boost.Numbers(make([]float64, len(f.Values)), 1)
		case f.Basis != nil:
			t.columns[j] = boost.Categories(f.Values, len(f.Basis.Vectors))
		default:
			t.columns[j] = boost.Numbers(f.Values, 127)
		}
	})
	return t
}

// Boosted fits boosted trees to the labels, without each fold in turn.
func (t Table) Boosted() (learn.HeldOut, error) {
	const mostColumns = 200 // for each tree
	settings := boost.Settings{Trees: 80, Leaves: 8, LeafRows: 20, Rate: 0.06, Penalty: 5, RowShare: 0.7, ColumnShare: min(0.5, mostColumns/float64(len(t.columns)))}
	data := t.job.Data
	folds, targets := data.LabeledFolds(t.job.Seed), vec.Indicator(data.Labels)
	fit := learn.HeldOut{Method: "Boosted trees", Members: make([]model.Member, sample.InnerFolds), Logits: make([]float64, data.Rows())}
	err := parallel.Each(t.job.Context, sample.InnerFolds, func(fold int) error {
		kept, heldOut := sample.Part(folds, fold)
		e, err := boost.Fit(t.job.Context, boost.Problem{Columns: t.columns, Rows: kept, Targets: targets}, settings, sample.Rand(t.job.Seed, fmt.Sprint("boosted ", fold)))
		fit.Members[fold].Scorer = Scorer{Ensemble: e, Inputs: len(t.columns)}
		for i, logit := range e.Logits(t.columns, heldOut) {
			fit.Logits[heldOut[i]] = logit
		}
		return err
	})
	return fit, err
}

// BalancedForest is a random forest in which each tree sees as many unlabeled rows as labeled ones (Valavi et al. 2021).
func (t Table) BalancedForest() (learn.HeldOut, error) {
	return t.forest("Balanced forest", boost.Deep{LeafRows: 3})
}

// ExtraTrees is [Table.BalancedForest] with extremely randomised trees, which are smoother.
func (t Table) ExtraTrees() (learn.HeldOut, error) {
	return t.forest("Balanced extra trees", boost.Deep{LeafRows: 2, RandomCuts: true})
}

// forest grows each tree on a draw from two thirds of the rows, and scores a row by the trees that left it out.
func (t Table) forest(method string, deep boost.Deep) (learn.HeldOut, error) {
	// mostLabeled bounds the rows of a tree, and with them the size of the model.
	const trees, parts, mostLabeled = 120, 3, 1000
	data, scorer := t.job.Data, Scorer{Ensemble: boost.Ensemble{Trees: make([]boost.Tree, trees)}, Inputs: len(t.columns), Votes: true}
	deep.Columns, deep.Tried = t.columns, int(math.Ceil(math.Sqrt(float64(len(t.columns)))))
	deal, sums := data.Dealer(parts), make([][]float32, trees/parts)
	err := parallel.Each(t.job.Context, len(sums), func(round int) error {
		rng := sample.Rand(t.job.Seed, fmt.Sprint(method, round))
		folds, grown := deal(rng), scorer.Trees[parts*round:][:parts]
		for part := range grown {
			var negatives, positives []int32
			for row, fold := range folds {
				if fold != part && data.Labels[row] {
					positives = append(positives, int32(row))
				} else if fold != part {
					negatives = append(negatives, int32(row))
				}
			}
			positives = some(positives, mostLabeled, rng)
			grown[part] = deep.Grow(some(negatives, max(len(positives), 1), rng), positives, rng)
		}
		sums[round] = make([]float32, len(folds))
		for row, fold := range folds {
			sums[round][row] = float32(grown[fold].At(t.columns, row))
		}
		return nil
	})
	if err != nil {
		return learn.HeldOut{}, err
	}
	fit := learn.HeldOut{Method: method, Members: []model.Member{{Scorer: scorer}}, Logits: make([]float64, data.Rows())}
	for row := range fit.Logits {
		sum := 0.0
		for _, shares := range sums {
			sum += float64(shares[row])
		}
		fit.Logits[row] = numeric.Logit(softened(sum / float64(len(sums))))
	}
	return fit, nil
}

// some draws n of the rows, or takes all if there are no more.
func some(rows []int32, n int, rng *rand.Rand) []int32 {
	n = min(n, len(rows))
	for i := range n {
		k := i + rng.IntN(len(rows)-i)
		rows[i], rows[k] = rows[k], rows[i]
	}
	return rows[:n]
}
