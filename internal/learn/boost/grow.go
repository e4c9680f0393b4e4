package boost

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

type histogram [256]pair

type grower struct {
	Problem
	Settings
	rng             *rand.Rand
	unit            float64
	pairs           []pair // by row
	varying, chosen []int  // columns
	drawn, idle     []int32
	scratch         []int32
	spare           [][]histogram
	root            leaf
}

// A leaf is a node that may yet be split.
type leaf struct {
	node       int
	rows, idle []int32
	sum        pair
	histograms []histogram // one for each chosen column
	best       split
}

type split struct {
	gain    float64
	column  int
	left    pair
	cut     int     // the last bin on the left
	missing bool    // goes left
	levels  []uint8 // of a category: the bins on the left
}

func newGrower(p Problem, s Settings, rng *rand.Rand) *grower {
	n := len(p.Rows) + 1
	g := &grower{Problem: p, Settings: s, rng: rng, pairs: make([]pair, len(p.Targets)), drawn: make([]int32, n), idle: make([]int32, n), scratch: make([]int32, n)}
	for j, c := range p.Columns {
		if len(c.marks) > 1 || c.missing {
			g.varying = append(g.varying, j)
		}
	}
	return g
}

func (g *grower) grow() (Tree, []leaf) {
	tree, leaves := make(Tree, 1, 2*g.Leaves), append(make([]leaf, 0, g.Leaves), g.root)
	g.count(&leaves[0])
	g.search(&leaves[0])
	for len(leaves) < g.Leaves {
		i := 0
		for k := range leaves {
			if leaves[k].best.gain > leaves[i].best.gain {
				i = k
			}
		}
		parent := leaves[i]
		if parent.best.gain <= 0 {
			break
		}
		tree[parent.node] = g.Columns[parent.best.column].node(parent.best, len(tree))
		left, right := leaf{node: len(tree), sum: parent.best.left}, leaf{node: len(tree) + 1, sum: parent.sum - parent.best.left}
		bins, goesLeft := g.Columns[parent.best.column].bins, tree[parent.node].goesLeft
		left.rows, right.rows = partition(parent.rows, g.scratch, bins, goesLeft)
		left.idle, right.idle = partition(parent.idle, g.scratch, bins, goesLeft)
		tree = append(tree, Node{}, Node{})
		if len(leaves)+1 < g.Leaves {
			g.divide(parent, &left, &right)
		} else {
			left.histograms = parent.histograms
		}
		leaves[i] = left
		leaves = append(leaves, right)
	}
	for _, l := range leaves {
		tree[l.node].Value = -g.Rate * l.sum.gradient() / (l.sum.hessian() + g.penalty())
		if l.histograms != nil {
			g.spare = append(g.spare, l.histograms)
		}
	}
	return tree, leaves
}

// penalty is in units, and never 0.
func (g *grower) penalty() float64 { return max(g.Penalty, 1e-3) / g.unit }

// divide counts the smaller child's rows, and takes the other's histograms as what is left of the parent's.
func (g *grower) divide(parent leaf, small, large *leaf) {
	if len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	g.count(small)
	large.histograms = parent.histograms
	for k, j := range g.chosen {
		from, part := &large.histograms[k], &small.histograms[k]
		for bin := range g.Columns[j].marks {
			from[uint8(bin)] -= part[uint8(bin)]
		}
		from[missingBin] -= part[missingBin]
	}
	g.search(small)
	g.search(large)
}

// count fills a leaf's histograms, four columns in each pass over its rows.
func (g *grower) count(l *leaf) {
	if n := len(g.spare); n > 0 {
		l.histograms, g.spare = g.spare[n-1], g.spare[:n-1]
	} else {
		l.histograms = make([]histogram, (len(g.chosen)+3)&^3)
	}
	inParallel(len(l.histograms)/4, len(l.rows)*len(g.chosen), func(i int) {
		var bins [4][]uint8
		h := (*[4]histogram)(l.histograms[4*i:])
		for k := range bins {
			c := &g.Columns[g.chosen[min(4*i+k, len(g.chosen)-1)]]
			clear(h[k][:len(c.marks)])
			bins[k], h[k][missingBin] = c.bins, 0
		}
		addRows(h, l.rows, g.pairs, bins[0], bins[1], bins[2], bins[3])
	})
}

func addRows(h *[4]histogram, rows []int32, pairs []pair, a, b, c, d []uint8) {
	a, b, c, d = a[:len(pairs)], b[:len(pairs)], c[:len(pairs)], d[:len(pairs)] // so that one check of bounds serves all
	for _, row := range rows {
		p := pairs[row]
		h[0][a[row]] += p
		h[1][b[row]] += p
		h[2][c[row]] += p
		h[3][d[row]] += p
	}
}

// A scale judges the splits of one leaf.
type scale struct {
	sum                    pair
	penalty, least, intact float64
	noise                  float64 // the gain of one split by chance
}

func (s scale) gain(left pair) float64 {
	right := s.sum - left
	a, b := left.hessian(), right.hessian()
	if a < s.least || b < s.least {
		return 0
	}
	a, b = a+s.penalty, b+s.penalty
	return (left.gradient()*left.gradient()*b+right.gradient()*right.gradient()*a)/(a*b) - s.intact
}

func (g *grower) search(l *leaf) {
	if len(l.rows) < 2*g.LeafRows {
		return
	}
	// Histograms hold no counts, so a side's rows are judged by its share of the Hessian.
	s := scale{sum: l.sum, noise: 1 / g.unit, penalty: g.penalty(), least: max(1, l.sum.hessian()*(float64(g.LeafRows)-0.5)/float64(len(l.rows)))}
	s.intact = l.sum.gradient() * l.sum.gradient() / (l.sum.hessian() + s.penalty)
	for k, j := range g.chosen {
		c, h := &g.Columns[j], &l.histograms[k]
		if c.category {
			s.searchLevels(&l.best, j, h, len(c.marks))
			continue
		}
		from, to, left := 0, len(c.marks), pair(0)
		if g.RandomCuts {
			from = g.rng.IntN(max(1, to-1+int(oneIf(c.missing))))
			to = from + 1
			for _, p := range h[:from] {
				left += p
			}
		}
		for bin, p := range h[from:to] {
			left += p
			if gain := s.gain(left); gain > l.best.gain {
				l.best = split{gain: gain, column: j, left: left, cut: from + bin}
			}
			if missing := h[missingBin]; missing != 0 {
				if gain := s.gain(left + missing); gain > l.best.gain {
					l.best = split{gain: gain, column: j, left: left + missing, cut: from + bin, missing: true}
				}
			}
		}
	}
}

// searchLevels sorts a category's levels by their own best value (Fisher 1958), and sends left a run from either end.
// Levels with fewer rows than a leaf stay right with the missing values, since their order is mostly noise.
func (s scale) searchLevels(best *split, column int, h *histogram, bins int) {
	var levels []uint8
	for bin, p := range h[:bins] {
		if p.hessian() >= s.least {
			levels = append(levels, uint8(bin))
		}
	}
	value := func(bin uint8) float64 { return h[bin].gradient() / (h[bin].hessian() + s.penalty) }
	slices.SortStableFunc(levels, func(a, b uint8) int { return cmp.Compare(value(a), value(b)) })
	// Sorting by the gradients finds a gain even in noise: this much for each level that it was free to place.
	luck := float64(max(len(levels)-2, 0)) * 2 / 3 * s.noise
	for range 2 {
		left := pair(0)
		for i, bin := range levels {
			left += h[bin]
			if gain := s.gain(left) - luck; gain > best.gain {
				*best = split{gain: gain, column: column, left: left, levels: levels[:i+1]}
			}
		}
		levels = slices.Clone(levels)
		slices.Reverse(levels)
	}
}

func (c *Column) node(s split, left int) Node {
	n := Node{Left: int32(left), Column: int32(s.column), Missing: s.missing}
	for _, bin := range s.levels {
		n.goesLeft.add(bin)
		n.Levels = append(n.Levels, c.marks[bin])
	}
	if slices.Sort(n.Levels); !c.category {
		n.Value = c.marks[s.cut]
		for i := range n.goesLeft {
			n.goesLeft[i] = 1<<max(s.cut+1-64*i, 0) - 1
		}
	}
	if s.missing {
		n.goesLeft.add(missingBin)
	}
	return n
}

// partition keeps each side's rows in order, so that passes over them run forward through memory.
func partition(rows, scratch []int32, bins []uint8, goesLeft binSet) (left, right []int32) {
	l, r := int32(0), int32(0)
	for _, row := range rows {
		side := goesLeft.has(bins[row])
		rows[l], scratch[r] = row, row
		l, r = l+side, r+1-side
	}
	copy(rows[l:], scratch[:r])
	return rows[:l], rows[l:]
}
