package forest

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The paper's risk is minimised here by search, where the package has a closed form.
func TestRiskIsTheLeastNonNegativeRisk(t *testing.T) {
	p := Problem{AsPositive: 2.5, InPopulation: 1}
	for _, rows := range []tally{{0, 7}, {1, 9}, {4, 7}, {4, 6}, {5, 1}} {
		positive, all, least := 2.5*float64(rows.labeled), float64(rows.rows()), math.Inf(1)
		for v := -1.0; v <= 1.00001; v += 1e-4 {
			least = min(least, positive*(1-v)*(1-v)+max(0, (all-positive)*(1+v)*(1+v)))
		}
		if got := p.risk(rows); math.Abs(got-least) > 1e-4 {
			t.Errorf("the risk of %+v is %v, want %v", rows, got, least)
		}
	}
}

func TestTreeFindsTheColumnAndTheCut(t *testing.T) {
	p := Problem{Columns: make([][]float64, 3), AsPositive: 2, InPopulation: 1, Features: 2, Thresholds: 500, LeafRows: 1, Depth: 1}
	rng := rand.New(rand.NewPCG(1, 2))
	for row := range 100 {
		for j, v := range []float64{3, rng.Float64(), float64(row)} {
			p.Columns[j] = append(p.Columns[j], v)
		}
		p.Labels = append(p.Labels, row >= 60 && row%2 == 0)
	}
	tree := p.Grow(rng.Perm(100), rng)
	if err := tree.Check(3); err != nil || len(tree.Columns) != 3 || tree.Share(p.Columns, 59) != 0 || tree.Share(p.Columns, 61) != 1 {
		t.Errorf("the tree is %+v (%v)", tree, err)
	}
}
