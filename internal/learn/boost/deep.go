package boost

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/pukit-go/pukit/internal/vec"
)

// A Deep tree is one of a random forest (Breiman 2001). It lowers the Gini impurity, and its leaves hold their share of positives.
type Deep struct {
	Columns    []Column
	Tried      int  // columns, at each split
	LeafRows   int  // the fewest
	RandomCuts bool // tries one cut in each column, as extremely randomised trees do
}

// classes lists the negative rows, then the positive ones.
type classes [2][]int32

// counts are of negatives and of positives.
type counts [2]int32

type deepGrower struct {
	Deep
	rng       *rand.Rand
	order     []int // of the columns, shuffled as they are drawn
	tree      Tree
	histogram [256]counts
	scratch   []int32
}

// Grow reorders the rows.
func (d Deep) Grow(negatives, positives []int32, rng *rand.Rand) Tree {
	g := deepGrower{Deep: d, rng: rng, order: vec.Span(0, len(d.Columns)), tree: make(Tree, 1), scratch: make([]int32, max(len(negatives), len(positives))+1)}
	g.grow(0, classes{negatives, positives})
	return g.tree
}

func (g *deepGrower) grow(node int, rows classes) {
	all := counts{int32(len(rows[0])), int32(len(rows[1]))}
	g.tree[node].Value = float64(all[1]) / float64(max(all[0]+all[1], 1))
	if min(all[0], all[1]) == 0 || int(all[0]+all[1]) < 2*g.LeafRows {
		return
	}
	var best split
	for i, tried := 0, 0; i < len(g.order) && tried < g.Tried; i++ {
		k := i + g.rng.IntN(len(g.order)-i)
		g.order[i], g.order[k] = g.order[k], g.order[i]
		if g.search(&best, g.order[i], rows, all) {
			tried++
		}
	}
	if best.gain == 0 {
		return
	}
	first := len(g.tree)
	g.tree[node] = g.Columns[best.column].node(best, first)
	var left, right classes
	for class := range rows {
		left[class], right[class] = partition(rows[class], g.scratch, g.Columns[best.column].bins, g.tree[node].goesLeft)
	}
	g.tree = append(g.tree, Node{}, Node{})
	g.grow(first, left)
	g.grow(first+1, right)
}

// search reports whether the column varies among the rows.
func (g *deepGrower) search(best *split, column int, rows classes, all counts) bool {
	c, h := &g.Columns[column], &g.histogram
	var seen binSet
	for class, rows := range rows {
		for _, row := range rows {
			h[c.bins[row]][class]++
			seen.add(c.bins[row])
		}
	}
	var room [256]uint8
	bins := seen.appendTo(room[:0])
	if c.category {
		g.orderLevels(bins)
	}
	from, to, left := 0, len(bins)-1, counts{}
	if g.RandomCuts && to > 0 {
		from = g.rng.IntN(to)
		to = from + 1
	}
	for i, bin := range bins[:max(to, 0)] {
		if left[0], left[1] = left[0]+h[bin][0], left[1]+h[bin][1]; i < from {
			continue
		}
		if gain := g.purity(left, all); gain > best.gain {
			*best = split{gain: gain, column: column, cut: (int(bin) + min(int(bins[i+1]), len(c.marks)) - 1) / 2}
			if c.category {
				best.levels = slices.Clone(bins[:i+1])
			}
		}
	}
	for _, bin := range bins {
		h[bin] = counts{}
	}
	return len(bins) > 1
}

// orderLevels sorts by the share of positives, or shuffles. The levels without a bin of their own stay last.
func (g *deepGrower) orderLevels(bins []uint8) {
	if bins[len(bins)-1] == missingBin {
		bins = bins[:len(bins)-1]
	}
	if g.RandomCuts {
		g.rng.Shuffle(len(bins), func(i, j int) { bins[i], bins[j] = bins[j], bins[i] })
		return
	}
	share := func(bin uint8) float64 { n := g.histogram[bin]; return float64(n[1]+1) / float64(n[0]+n[1]+2) }
	slices.SortStableFunc(bins, func(a, b uint8) int { return cmp.Compare(share(a), share(b)) })
}

// purity rises as the Gini impurity of a split falls. It is 0 for one that leaves too few rows on a side.
func (g *deepGrower) purity(left, all counts) float64 {
	a, b := float64(left[0]+left[1]), float64(all[0]+all[1]-left[0]-left[1])
	if min(a, b) < float64(g.LeafRows) {
		return 0
	}
	p, q := float64(left[1]), float64(all[1]-left[1])
	return (p*p*b + q*q*a) / (a * b)
}
