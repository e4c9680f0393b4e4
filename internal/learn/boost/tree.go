package boost

import (
	"errors"
	"math"
	"slices"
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

// Logit scores one row, in which a category is its level's index and NaN is missing.
func (e Ensemble) Logit(row []float64) float64 {
	logit := e.Bias
	for _, tree := range e.Trees {
		node := &tree[0]
		for node.Left != 0 {
			v := row[node.Column]
			left := v <= node.Value
			if node.Levels != nil {
				_, left = slices.BinarySearch(node.Levels, v)
			} else if node.Missing && math.IsNaN(v) {
				left = true
			}
			node = &tree[node.Left+1-int32(oneIf(left))]
		}
		logit += node.Value
	}
	return logit
}

// Logits scores some rows of the columns that the ensemble was trained on.
func (e Ensemble) Logits(columns []Column, rows []int) []float64 {
	logits := slices.Repeat([]float64{e.Bias}, len(rows))
	for _, tree := range e.Trees {
		for i, row := range rows {
			logits[i] += tree.at(columns, row)
		}
	}
	return logits
}

func (t Tree) at(columns []Column, row int) float64 {
	node := &t[0]
	for node.Left != 0 {
		node = &t[node.Left+1-node.goesLeft.has(columns[node.Column].bins[row])]
	}
	return node.Value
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
