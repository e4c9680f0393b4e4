package forest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pukit-go/pukit/internal/vec"
)

// A Problem is the data and the settings that all trees of a forest share.
type Problem struct {
	Columns [][]float64
	Labels  []bool
	// A labeled row weighs AsPositive among the positives and InPopulation in the population, where an unlabeled row weighs 1.
	AsPositive, InPopulation float64

	Features   int // tried at each split
	Thresholds int // tried for each of them
	LeafRows   int // the fewest in a leaf
	Depth      int // the most splits above a leaf
}

// A tally counts rows.
type tally struct{ labeled, unlabeled int }

func (t tally) rows() int { return t.labeled + t.unlabeled }

// weigh returns the rows' weight in the population, and the share of it that is positive, capped at 1.
func (p Problem) weigh(t tally) (weight, share float64) {
	positive := float64(t.labeled) * p.AsPositive
	weight = float64(t.labeled)*p.InPopulation + float64(t.unlabeled)
	if positive >= weight {
		return weight, 1
	}
	return weight, positive / weight
}

// risk is the least non-negative PU risk of one prediction for all the rows, under the quadratic loss.
func (p Problem) risk(t tally) float64 {
	weight, share := p.weigh(t)
	return 4 * weight * share * (1 - share)
}

// Grow grows one tree on the given rows.
func (p Problem) Grow(rows []int, rng *rand.Rand) Tree {
	g := grower{Problem: p, rng: rng, order: rng.Perm(len(p.Columns)), values: make([]float64, len(rows)), scratch: make([]int, len(rows))}
	var labeled, unlabeled []int
	for _, row := range rows {
		if p.Labels[row] {
			labeled = append(labeled, row)
		} else {
			unlabeled = append(unlabeled, row)
		}
	}
	g.grow(labeled, unlabeled, 0)
	return g.tree
}

type grower struct {
	Problem
	rng     *rand.Rand
	order   []int     // of the columns, shuffled as they are drawn
	values  []float64 // of one column in one node
	scratch []int
	near    [][]float64 // room for the columns of one subtree
	tree    Tree
}

func (g *grower) grow(labeled, unlabeled []int, depth int) {
	t, node, all := &g.tree, len(g.tree.Columns), tally{len(labeled), len(unlabeled)}
	_, share := g.weigh(all)
	t.Columns, t.Values, t.Uppers = append(t.Columns, leaf), append(t.Values, share), append(t.Uppers, 0)
	if depth >= g.Depth || all.rows() < 2*g.LeafRows || g.risk(all) == 0 {
		return
	}
	if all.rows()*len(g.Columns) <= nearValues && !g.isNear() && all.rows() > fewRows {
		defer g.bringNear(labeled, unlabeled)()
	}
	column, threshold := g.bestSplit(labeled, unlabeled)
	if column == leaf {
		return
	}
	t.Columns[node], t.Values[node] = int32(column), threshold
	l, u := g.partition(labeled, g.Columns[column], threshold), g.partition(unlabeled, g.Columns[column], threshold)
	g.grow(labeled[:l], unlabeled[:u], depth+1)
	t.Uppers[node] = int32(len(t.Columns))
	g.grow(labeled[l:], unlabeled[u:], depth+1)
}

// A subtree's rows lie scattered over memory. Once they fit in a core's cache, a copy repays its cost, unless they are very few.
const nearValues, fewRows = 1 << 16, 64

func (g *grower) isNear() bool { return g.near != nil && &g.Columns[0] == &g.near[0] }

// bringNear copies the rows side by side and numbers them anew. It returns a function that goes back to all the rows.
func (g *grower) bringNear(labeled, unlabeled []int) func() {
	all := g.Columns
	if g.near == nil {
		g.near = slices.Collect(slices.Chunk(make([]float64, nearValues/len(all)*len(all)), nearValues/len(all)))
	}
	for j, column := range all {
		gather(g.near[j], column, labeled, unlabeled)
	}
	copy(labeled, vec.Span(0, len(labeled)))
	copy(unlabeled, vec.Span(len(labeled), len(labeled)+len(unlabeled)))
	g.Columns = g.near
	return func() { g.Columns = all }
}

// bestSplit draws columns that vary among the rows, and thresholds within their range. It returns leaf if none will do.
func (g *grower) bestSplit(labeled, unlabeled []int) (column int, threshold float64) {
	column = leaf
	values, lowest := g.values[:len(labeled)+len(unlabeled)], math.Inf(1)
	for i, tried := 0, 0; i < len(g.order) && tried < g.Features; i++ {
		k := i + g.rng.IntN(len(g.order)-i)
		g.order[i], g.order[k] = g.order[k], g.order[i]
		low, high := gather(values, g.Columns[g.order[i]], labeled, unlabeled)
		if low == high {
			continue
		}
		tried++
		for range g.Thresholds {
			cut := low + g.rng.Float64()*(high-low)
			lower := tally{atMost(values[:len(labeled)], cut), atMost(values[len(labeled):], cut)}
			upper := tally{len(labeled) - lower.labeled, len(unlabeled) - lower.unlabeled}
			if risk := g.risk(lower) + g.risk(upper); risk < lowest && min(lower.rows(), upper.rows()) >= g.LeafRows {
				column, threshold, lowest = g.order[i], cut, risk
			}
		}
	}
	return column, threshold
}

// gather copies the rows' values, and returns their range.
func gather(values, column []float64, groups ...[]int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, rows := range groups {
		for i, row := range rows {
			v := column[row]
			values[i] = v
			if v < low {
				low = v
			}
			if v > high {
				high = v
			}
		}
		values = values[len(rows):]
	}
	return low, high
}

func atMost(values []float64, cut float64) (n int) {
	for _, v := range values {
		n += oneIf(v <= cut)
	}
	return n
}

// oneIf compiles to no branch, which a random cut would mispredict.
func oneIf(condition bool) (n int) {
	if condition {
		n = 1
	}
	return n
}

// partition moves the rows at or below the threshold to the front, and counts them. Both sides keep their order, so that passes run forward through memory.
func (g *grower) partition(rows []int, column []float64, threshold float64) (n int) {
	for i, row := range rows {
		rows[n], g.scratch[i-n] = row, row
		n += oneIf(column[row] <= threshold)
	}
	copy(rows[n:], g.scratch)
	return n
}
