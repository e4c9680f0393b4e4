package boost

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/vec"
)

// An Ensemble gives a row the logit Bias plus the value of its leaf in each tree.
type Ensemble struct {
	Bias  float64 `json:"bias"`
	Trees []Tree  `json:"trees"`
}

// A Tree lists its nodes, the root first.
type Tree []Node

// A Node is a split, or a leaf if it has no children.
type Node struct {
	Value   float64   `json:"value"`             // a leaf's logit, or the highest number that goes left
	Left    int32     `json:"left,omitempty"`    // the left child; the right one follows it
	Column  int32     `json:"column,omitempty"`  // that it splits on
	Levels  []float64 `json:"levels,omitempty"`  // of a category: those that go left, sorted, in place of Value
	Missing bool      `json:"missing,omitempty"` // a missing number goes left

	goesLeft binSet // in training
}

type binSet [4]uint64

func (s *binSet) add(bin uint8) { s[bin>>6] |= 1 << (bin & 63) }

// has returns 1 or 0.
func (s *binSet) has(bin uint8) int32 { return int32(s[bin>>6] >> (bin & 63) & 1) }

// appendTo adds the bins in rising order.
func (s *binSet) appendTo(bins []uint8) []uint8 {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			bins = append(bins, uint8(64*i+bits.TrailingZeros64(word)))
		}
	}
	return bins
}

// Logit scores one row, in which a category is its level's index and NaN is missing.
func (e Ensemble) Logit(row []float64) float64 {
	logit := e.Bias
	for _, tree := range e.Trees {
		node := &tree[0]
		for node.Left != 0 {
			node = &tree[node.child(row[node.Column])]
		}
		logit += node.Value
	}
	return logit
}

func (n *Node) child(v float64) int32 {
	left := v <= n.Value
	if n.Levels != nil {
		_, left = slices.BinarySearch(n.Levels, v)
	} else if n.Missing && math.IsNaN(v) {
		left = true
	}
	return n.Left + 1 - int32(oneIf(left))
}

// block is how many rows go down a tree together.
const block = 4096

// Sums is Logit for every row of some columns. It sends blocks of rows down each tree together, which takes no branch for each.
func (e Ensemble) Sums(columns [][]float64) []float64 {
	sums := slices.Repeat([]float64{e.Bias}, len(columns[0]))
	parallel.For((len(sums)+block-1)/block, func(b int) {
		w := walk{columns: columns, sums: sums, scratch: make([]int32, block)}
		rows := make([]int32, min(block, len(sums)-b*block))
		for _, w.tree = range e.Trees {
			for i := range rows {
				rows[i] = int32(b*block + i)
			}
			w.descend(0, rows)
		}
	})
	return sums
}

type walk struct {
	tree    Tree
	columns [][]float64
	sums    []float64
	scratch []int32
}

func (w *walk) descend(node int32, rows []int32) {
	n := &w.tree[node]
	if n.Left == 0 || len(rows) == 0 {
		for _, row := range rows {
			w.sums[row] += n.Value
		}
		return
	}
	values, scratch, cut, l, r := w.columns[n.Column], w.scratch, n.Value, int32(0), int32(0)
	if n.Levels == nil && !n.Missing {
		for _, row := range rows {
			left := int32(oneIf(values[row] <= cut))
			rows[l], scratch[r] = row, row
			l, r = l+left, r+1-left
		}
	} else {
		for _, row := range rows {
			right := n.child(values[row]) - n.Left
			rows[l], scratch[r] = row, row
			l, r = l+1-right, r+right
		}
	}
	copy(rows[l:], scratch[:r])
	w.descend(n.Left, rows[:l])
	w.descend(n.Left+1, rows[l:])
}

// Logits is Sums for some rows of the columns that the ensemble was trained on.
func (e Ensemble) Logits(columns []Column, rows []int) []float64 {
	logits := slices.Repeat([]float64{e.Bias}, len(rows))
	places, scratch := make([]int32, min(block, len(rows))), make([]int32, min(block, len(rows))+1)
	for from := 0; from < len(rows); from += block {
		part := rows[from:min(from+block, len(rows))]
		bins := make([][]uint8, len(columns)) // of the part, gathered when first needed
		var descend func(tree Tree, node int32, places []int32)
		descend = func(tree Tree, node int32, places []int32) {
			n := &tree[node]
			if n.Left == 0 || len(places) == 0 {
				for _, place := range places {
					logits[from+int(place)] += n.Value
				}
				return
			}
			if bins[n.Column] == nil {
				bins[n.Column] = vec.Pick(columns[n.Column].bins, part)
			}
			left, right := partition(places, scratch, bins[n.Column], n.goesLeft)
			descend(tree, n.Left, left)
			descend(tree, n.Left+1, right)
		}
		for _, tree := range e.Trees {
			for i := range part {
				places[i] = int32(i)
			}
			descend(tree, 0, places[:len(part)])
		}
	}
	return logits
}

// Check reports whether every walk down a tree ends in a leaf, for rows of that many columns.
func (e Ensemble) Check(columns int) error {
	for _, tree := range e.Trees {
		if len(tree) == 0 {
			return errors.New("a tree is empty")
		}
		for i, node := range tree {
			if node.Left != 0 && (int(node.Left) <= i || int(node.Left) >= len(tree)-1 || node.Column < 0 || int(node.Column) >= columns) {
				return errors.New("a tree's branches lead nowhere")
			}
		}
	}
	return nil
}
