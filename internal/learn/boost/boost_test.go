package boost

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/internal/vec"
)

func mustFit(t *testing.T, p Problem, s Settings) Ensemble {
	t.Helper()
	p.Rows = vec.Span(0, len(p.Targets))
	e, err := Fit(t.Context(), p, s, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// A leaf's value is one Newton step from the mean: Σw(t − p) / (Σw·p(1 − p) + penalty).
func TestOneSplitIsANewtonStep(t *testing.T) {
	p := Problem{Columns: []Column{Numbers([]float64{1, 2, 3, 4}, 255)}, Targets: []float64{0, 0.2, 0.9, 1}, Weights: []float64{1, 2, 1, 3}}
	e := mustFit(t, p, Settings{Trees: 1, Leaves: 2, LeafRows: 1, Rate: 0.5, Penalty: 2, RowShare: 1, ColumnShare: 1})
	mean := 4.3 / 7
	for x, step := range map[float64]float64{2.4: (0.4 - 3*mean) / (3*mean*(1-mean) + 2), 2.6: (3.9 - 4*mean) / (4*mean*(1-mean) + 2)} {
		if got, want := e.Logit([]float64{x}), numeric.Logit(mean)+0.5*step; math.Abs(got-want) > 1e-6 {
			t.Errorf("at %v the logit is %v, want %v", x, got, want)
		}
	}
}

// mixed has soft targets that depend on a number, on its being missing, and on scattered levels of a category.
func mixed(rows int) (p Problem, x [][]float64) {
	rng := rand.New(rand.NewPCG(3, 4))
	columns := [3][]float64{}
	for range rows {
		row := []float64{rng.NormFloat64(), float64(rng.IntN(40)), rng.Float64()}
		logit := 2*float64(oneIf(row[0] > 0.5)) - 2*float64(oneIf(int(row[1])%3 == 0))
		if rng.IntN(5) == 0 {
			row[0], logit = math.NaN(), -3
		}
		x, p.Targets = append(x, row), append(p.Targets, numeric.Sigmoid(logit))
		for j, v := range row {
			columns[j] = append(columns[j], v)
		}
	}
	p.Columns = []Column{Numbers(columns[0], 255), Categories(columns[1], 40), Numbers(columns[2], 255)}
	return p, x
}

func TestItLearnsCategoriesAndMissingValuesOnAnyNumberOfCores(t *testing.T) {
	p, x := mixed(150_000)
	s := Settings{Trees: 30, Leaves: 8, LeafRows: 20, Rate: 0.4, Penalty: 1, RowShare: 0.9, ColumnShare: 1}
	e := mustFit(t, p, s)
	var loaded Ensemble
	if content, err := json.Marshal(e); err != nil || json.Unmarshal(content, &loaded) != nil || loaded.Check(3) != nil || loaded.Check(1) == nil {
		t.Fatal("it does not survive saving, or passes for one of fewer columns: ", err)
	}
	gap := 0.0
	for row, logit := range e.Logits(p.Columns, vec.Span(0, 5000)) {
		if gap += math.Abs(numeric.Sigmoid(logit)-p.Targets[row]) / 5000; loaded.Logit(x[row]) != logit {
			t.Fatalf("%v scores %v, and its bins %v", x[row], loaded.Logit(x[row]), logit)
		}
	}
	if gap > 0.01 {
		t.Errorf("the mean distance to the targets is %.4f", gap)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !reflect.DeepEqual(mustFit(t, p, s), e) {
		t.Error("one core gives another ensemble")
	}
}

func TestARareFlagKeepsItsBin(t *testing.T) {
	values := make([]float64, 100_000)
	values[7] = 1
	if c := Numbers(values, 16); c.bins[7] == c.bins[8] {
		t.Errorf("the bins end at %v", c.marks)
	}
}
