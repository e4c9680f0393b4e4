package prior

import (
	"math"
	"testing"
)

// Rows from 3/4 up are all positive, and every second one is labeled. No other row is.
func pureQuarter(rows int) (x []float64, labels []bool, folds []int) {
	for row := range rows {
		x, labels, folds = append(x, float64(row)), append(labels, 4*row >= 3*rows && row%2 == 0), append(folds, row%TIcEFolds)
	}
	return x, labels, folds
}

func TestTIcEGivesThePureRegionsBound(t *testing.T) {
	x, labels, folds := pureQuarter(4000)
	// Each fold estimates on 3,200 rows, 800 of them in the pure bin.
	want, delta := 0.5, 1/(1+0.004*3200)
	for range 2 {
		want = 0.5 - math.Sqrt(want*(1-want)*(1-delta)/delta/800)
	}
	if got, err := TIcE(t.Context(), [][]float64{make([]float64, len(x)), x}, labels, folds); err != nil || math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestBestBinFindsTheHiddenShare(t *testing.T) {
	x, labels, _ := pureQuarter(4000)
	if got, want := BestBin(x, labels), 500.0/3500; math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := BestBin(make([]float64, len(x)), labels); got != 1 {
		t.Errorf("equal scores gave %v, want 1: nothing rules out that all are positive", got)
	}
}
