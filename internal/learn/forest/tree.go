// Package forest grows extremely randomised trees that lower the non-negative PU risk (Wilton et al. 2022).
package forest

import (
	"errors"
	"slices"
)

// A Tree lists its nodes depth first, so a split's lower child is the node after it.
type Tree struct {
	Columns []int32   `json:"columns"` // that a node splits on, or -1 in a leaf
	Values  []float64 `json:"values"`  // the highest value that goes to the lower child; in a leaf, its share of positives
	Uppers  []int32   `json:"uppers"`  // the upper child
}

const leaf = -1

// Share returns the share of positives in the leaf that a row falls in.
func (t Tree) Share(columns [][]float64, row int) float64 {
	node := int32(0)
	for t.Columns[node] != leaf {
		if columns[t.Columns[node]][row] <= t.Values[node] {
			node++
		} else {
			node = t.Uppers[node]
		}
	}
	return t.Values[node]
}

// Check reports whether every walk down the tree ends in a leaf, for data with that many columns.
func (t Tree) Check(columns int) error {
	nodes := len(t.Columns)
	if nodes == 0 || len(t.Values) != nodes || len(t.Uppers) != nodes {
		return errors.New("a tree is incomplete")
	}
	if slices.Min(t.Columns) < leaf || int(slices.Max(t.Columns)) >= columns {
		return errors.New("a tree splits on a column that there is not")
	}
	for node, column := range t.Columns {
		if upper := int(t.Uppers[node]); column != leaf && (upper <= node+1 || upper >= nodes) {
			return errors.New("a tree's branches lead nowhere")
		}
		if column == leaf && !(t.Values[node] >= 0 && t.Values[node] <= 1) {
			return errors.New("a leaf holds no share")
		}
	}
	return nil
}
