package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/pukit"
)

// A part holds at most this many rows.
const trainRows, testRows = 3000, 2000

// A table is a source of problems. Its group says what it was used for: Auto's defaults were fixed on the tuning
// tables and generated ones. docs/results.md says how far the others are unseen.
type table struct {
	name, group string
	load        func() (pukit.Table, error)
}

func tables(p *peers, small bool) []table {
	all := []table{
		{"moons", "generated", columnsOf(datasets.Moons{}, 1)},
		{"gaussians", "generated", columnsOf(datasets.Gaussians{Gap: 3, Features: 10, Positives: 600, Negatives: 1400}, 1)},
	}
	if small {
		return all
	}
	bundled := func(name string) func() (pukit.Table, error) {
		return func() (pukit.Table, error) { return p.bundled(name) }
	}
	all = []table{
		{"breast cancer", "tuning", bundled("breast_cancer")},
		{"digits", "tuning", bundled("digits")},
		{"wine", "tuning", bundled("wine")},
		{"MNIST 3v5", "tuning", pooledDigits(3, 5)},
		{"diabetes", "tuning", bundled("diabetes")},
		{"MNIST 4v9", "tuning", pooledDigits(4, 9)},
		{"HAR standing", "tuning", columnsOf(datasets.UCIHAR{Task: "standing"}, 8)},
		{"Older People bed", "tuning", columnsOf(datasets.OlderPeople{Task: "bed"}, 1)},
		{"phishing", "held out", bundled("phishing")},
		{"image segments", "held out", bundled("segments")},
		{"shuttle", "held out", bundled("shuttle")},
		{"election 1996", "held out", bundled("election")},
		{"MNIST 5v8", "held out", pooledDigits(5, 8)},
		{"HAR stairs", "held out", columnsOf(datasets.UCIHAR{Task: "stairs"}, 8)},
		{"Older People chair", "held out", columnsOf(datasets.OlderPeople{Task: "chair"}, 1)},
		{"ExtraSensory sleeping", "held out", columnsOf(datasets.ExtraSensory{Task: "sleeping"}, 2)},
		all[0],
	}
	for i := range all {
		all[i].load = sync.OnceValues(all[i].load)
	}
	return all
}

// columnsOf loads a set as a plain table, with every nth feature. A missing value becomes its column's mean.
func columnsOf(set datasets.Set, nth int) func() (pukit.Table, error) {
	return func() (pukit.Table, error) {
		data, err := set.Load()
		if err != nil {
			return pukit.Table{}, err
		}
		t := pukit.Table{Rows: make([][]float64, data.Rows()), Classes: data.Classes()}
		for names := range slices.Chunk(data.Features(), nth) {
			values := pukit.Must(data.Values(names[0]))
			known := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
			mean := floats.Sum(known) / float64(max(len(known), 1))
			for row, v := range values {
				if math.IsNaN(v) {
					v = mean
				}
				t.Rows[row] = append(t.Rows[row], v)
			}
		}
		return t, nil
	}
}

func rowsOf(data *pukit.Data) [][]float64 {
	return pukit.Must(columnsOf(loaded{data}, 1)()).Rows
}

type loaded struct{ data *pukit.Data }

func (l loaded) Load() (*pukit.Data, error) { return l.data, nil }

// pooledDigits averages the middle 20 × 20 pixels in squares of four.
func pooledDigits(positive, negative int) func() (pukit.Table, error) {
	return func() (pukit.Table, error) {
		t, err := columnsOf(datasets.MNIST{Positive: positive, Negative: negative}, 1)()
		for row, pixels := range t.Rows {
			t.Rows[row] = make([]float64, 100)
			for i := range 400 {
				y, x := i/20, i%20
				t.Rows[row][y/2*10+x/2] += pixels[(y+4)*28+x+4] / 4
			}
		}
		return t, err
	}
}

// A problem is one split with its labels, which every entry gets alike.
type problem struct {
	train, test *pukit.Data
	prior       float64 // for the entries that are given it
	seed        int
}

func (t table) problem(labeling pukit.Labeling, seed int) (problem, error) {
	all, err := t.load()
	if err != nil {
		return problem{}, err
	}
	order := rand.New(rand.NewPCG(uint64(seed), 1)).Perm(len(all.Rows))
	cut := min(trainRows, len(order)*7/10)
	var parts [2]*pukit.Data
	for i, rows := range [][]int{order[:cut], order[cut:min(cut+testRows, len(order))]} {
		var part pukit.Table
		for _, row := range rows {
			part.Rows, part.Classes = append(part.Rows, all.Rows[row]), append(part.Classes, all.Classes[row])
		}
		if parts[i], err = pukit.NewData(part); err != nil {
			return problem{}, err
		}
	}
	train, err := pukit.Label(parts[0], seed, labeling)
	return problem{train, parts[1], parts[0].TruePrior(), seed}, err
}

// The Swiss trees of disdat, from common to rare.
var (
	species         = []string{"swi06", "swi28", "swi13", "swi10", "swi08"}
	speciesFeatures = []string{"bcc", "calc", "ccc", "ddeg", "nutri", "pday", "precyy", "sfroyy", "slope", "sradyy", "swb", "tavecc", "topo"}
	speciesFiles    = sync.OnceValues(func() (map[string]dataframe.DataFrame, error) {
		frames := map[string]dataframe.DataFrame{}
		for _, name := range []string{"train_po", "train_bg", "test_env", "test_pa"} {
			frame, err := pukit.ReadFile(filepath.Join(os.Getenv("PUKIT_DATA"), "disdat-swi", "SWI"+name+".csv.gz"))
			if err != nil {
				return nil, fmt.Errorf("PUKIT_DATA must hold disdat-swi, the SWI tables of the R package disdat as CSV: %w", err)
			}
			frames[name] = frame
		}
		return frames, nil
	})
)

func sites(frame dataframe.DataFrame) [][]float64 {
	rows := make([][]float64, frame.Nrow())
	for _, name := range speciesFeatures {
		for row, v := range frame.Col(name).Float() {
			rows[row] = append(rows[row], v)
		}
	}
	return rows
}

// speciesProblem joins a draw of one species' presences to a draw of background sites. It has no true prior.
func speciesProblem(name string, seed int) (problem, error) {
	const presences = 300
	frames, err := speciesFiles()
	if err != nil {
		return problem{}, err
	}
	rng := rand.New(rand.NewPCG(uint64(seed), 2))
	train, test := pukit.Table{Sampling: pukit.CaseControl}, pukit.Table{Rows: sites(frames["test_env"])}
	present, background, seen := sites(frames["train_po"]), sites(frames["train_bg"]), frames["train_po"].Col("spid").Records()
	for _, row := range rng.Perm(len(present)) {
		if seen[row] == name && len(train.Rows) < presences {
			train.Rows, train.Labels = append(train.Rows, present[row]), append(train.Labels, true)
		}
	}
	for _, row := range rng.Perm(len(background))[:trainRows] {
		train.Rows, train.Labels = append(train.Rows, background[row]), append(train.Labels, false)
	}
	for _, v := range frames["test_pa"].Col(name).Float() {
		test.Classes = append(test.Classes, v == 1)
	}
	trainData, errTrain := pukit.NewData(train)
	testData, errTest := pukit.NewData(test)
	return problem{train: trainData, test: testData, seed: seed}, errors.Join(errTrain, errTest)
}
