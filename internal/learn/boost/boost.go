// Package boost fits gradient-boosted trees to the log loss. As in LightGBM (Ke et al. 2017), it finds
// splits in histograms of binned columns, and grows each tree by its best leaf.
package boost

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/vec"
)

// Settings are the hyperparameters. All must be set.
type Settings struct {
	Trees, Leaves int
	LeafRows      int     // about the fewest in a leaf
	Rate          float64 // shrinks each tree
	Penalty       float64 // L2, on a leaf's value
	RowShare      float64 // drawn for each tree
	ColumnShare   float64 // likewise
	RandomCuts    bool    // tries one cut in each column, as extremely randomised trees do
}

// A Problem is the data of a fit.
type Problem struct {
	Columns []Column
	Rows    []int     // to train on
	Targets []float64 // from 0 to 1, for every row of the columns
	Weights []float64 // likewise; nil means 1
}

// Only copies some rows side by side, so that passes over them stay in the cache.
func (p Problem) Only(rows []int32) Problem {
	slices.Sort(rows)
	picked := vec.Map(rows, func(row int32) int { return int(row) })
	return Problem{Rows: vec.Span(0, len(rows)), Targets: vec.Pick(p.Targets, picked), Weights: vec.Pick(p.Weights, picked), Columns: vec.Map(p.Columns, func(c Column) Column {
		c.bins = vec.Pick(c.bins, picked)
		return c
	})}
}

// Fit gives the same ensemble on any number of cores.
func Fit(ctx context.Context, p Problem, s Settings, rng *rand.Rand) (Ensemble, error) {
	g := newGrower(p, s, rng)
	var positive, total float64
	for _, row := range p.Rows {
		positive, total = positive+g.weight(row)*p.Targets[row], total+g.weight(row)
	}
	e := Ensemble{Bias: numeric.Logit(numeric.Clamp(positive/total, 1e-9, 1-1e-9))}
	// Odds take one multiplication for each tree, where logits would take an exponential.
	odds := slices.Repeat([]float64{math.Exp(e.Bias)}, len(p.Targets))
	for range s.Trees {
		if err := ctx.Err(); err != nil {
			return Ensemble{}, err
		}
		g.draw(total)
		g.differentiate(odds)
		tree, leaves := g.grow()
		inParallel(len(leaves), len(p.Rows), func(i int) {
			factor := math.Exp(tree[leaves[i].node].Value)
			for _, rows := range [][]int32{leaves[i].rows, leaves[i].idle} {
				for _, row := range rows {
					odds[row] *= factor
				}
			}
		})
		e.Trees = append(e.Trees, tree)
	}
	return e, nil
}

// inParallel keeps small work on one core, where waking another would cost more than it saves.
func inParallel(n, operations int, work func(i int)) {
	if operations > 1<<17 {
		parallel.For(n, work)
		return
	}
	for i := range n {
		work(i)
	}
}

// A pair packs a sum of gradients into its upper half and one of Hessians into its lower, as whole multiples
// of a unit. So a histogram takes one addition for each value, and sums are exact in any order.
type pair int64

func (p pair) gradient() float64 { return float64(p >> 32) }

func (p pair) hessian() float64 { return float64(uint32(p)) }

func (g *grower) weight(row int) float64 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[row]
}

// draw chooses a tree's rows and columns. The idle rows only follow the splits.
func (g *grower) draw(totalWeight float64) {
	g.unit = totalWeight / (1 << 30) // no gradient exceeds its row's weight
	drawn, idle := 0, 0
	limit := uint64(g.RowShare * (1 << 16))
	for chunk := range slices.Chunk(g.Rows, 4) {
		bits := g.rng.Uint64()
		for _, row := range chunk {
			taken := int(oneIf(bits&0xffff < limit))
			g.drawn[drawn], g.idle[idle] = int32(row), int32(row)
			drawn, idle, bits = drawn+taken, idle+1-taken, bits>>16
		}
	}
	g.root = leaf{rows: g.drawn[:drawn], idle: g.idle[:idle]}
	g.rng.Shuffle(len(g.varying), func(i, j int) { g.varying[i], g.varying[j] = g.varying[j], g.varying[i] })
	g.chosen = g.varying[:int(math.Ceil(g.ColumnShare*float64(len(g.varying))))]
}

func (g *grower) differentiate(odds []float64) {
	for _, row := range g.root.rows {
		p, scale := 1-1/(1+odds[row]), g.weight(int(row))/g.unit
		g.pairs[row] = pair(scale*(p-g.Targets[row]))<<32 | pair(scale*p*(1-p)+0.5)
		g.root.sum += g.pairs[row]
	}
}
