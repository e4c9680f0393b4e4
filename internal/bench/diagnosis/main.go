// Command diagnosis measures the false alarms and the power of the checks behind pukit.Diagnose,
// on data whose labeling is simulated, and prints the tables of docs/evaluation.md.
//
// It runs the checks as Diagnose does, on MLR's held-out scores, but spares the prior estimates, which no check reads.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/labelcheck"
	"github.com/pukit-go/pukit/internal/learn/linear"
	"github.com/pukit-go/pukit/internal/xla/engine"
	"github.com/pukit-go/pukit/pukit"
)

type source struct {
	name string
	set  func(seed int) datasets.Set
	real bool
}

func fixed(set datasets.Set) func(int) datasets.Set { return func(int) datasets.Set { return set } }

func clouds(gap float64, positives, negatives int) func(int) datasets.Set {
	return func(seed int) datasets.Set {
		return datasets.Gaussians{Gap: gap, Positives: positives, Negatives: negatives, Features: 4, Seed: seed}
	}
}

func runs(gap, length float64) func(int) datasets.Set {
	return func(seed int) datasets.Set {
		return datasets.Sequences{Count: 30, Gap: gap, RunLength: length, Seed: seed}
	}
}

var tables = []source{
	{name: "Gaussians, gap 4", set: clouds(4, 1000, 1000)},
	{name: "Gaussians, gap 4, 15% positive", set: clouds(4, 300, 1700)},
	{name: "Gaussians, gap 2", set: clouds(2, 1000, 1000)},
	{name: "Gaussians, gap 1.5", set: clouds(1.5, 1000, 1000)},
	{name: "Moons", set: func(seed int) datasets.Set { return datasets.Moons{Seed: seed} }},
}

var sequences = []source{
	{name: "Class runs of 40, gap 1.5", set: runs(1.5, 40)},
	{name: "Class runs of 40, gap 4", set: runs(4, 40)},
	{name: "Class runs of 15, gap 1.5", set: runs(1.5, 15)},
	{name: "Class runs of 5, gap 1.5", set: runs(1.5, 5)},
	{name: "UCI HAR, walking", set: fixed(datasets.UCIHAR{}), real: true},
	{name: "UCI HAR, stationary", set: fixed(datasets.UCIHAR{Task: "stationary"}), real: true},
}

type scheme struct {
	name      string
	labelings []pukit.Labeling
}

var (
	random    = scheme{"random", nil}
	biased    = scheme{"by features", []pukit.Labeling{pukit.ByFeatures{Strength: 1.5}}}
	mild      = scheme{"mildly by features", []pukit.Labeling{pukit.ByFeatures{Strength: 0.5}}}
	control   = scheme{"random, case-control", []pukit.Labeling{pukit.Background{}}}
	inRuns    = scheme{"runs", []pukit.Labeling{pukit.Runs{}}}
	markov    = scheme{"Markov", []pukit.Labeling{pukit.Markov{}}}
	seeds     = flag.Int("seeds", 5, "repetitions at each label frequency, on synthetic data")
	realSeeds = flag.Int("real", 1, "the same on real data; 0 leaves it out")
	firstSeed = flag.Int("from", 100, "the first seed")
)

func main() {
	flag.Parse()
	e, err := engine.Acquire(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer e.Release()
	fmt.Println("In brackets: runs in which the check for bias by features gave no answer.")
	fmt.Println("Tables: alarms for bias by features")
	report(e, tables, []scheme{random, control, biased, mild})
	fmt.Println("Sequences: alarms for sequential labeling; for bias by features")
	report(e, sequences, []scheme{random, biased, inRuns, markov})
}

func report(e *engine.Engine, sources []source, schemes []scheme) {
	header := []string{"data"}
	for _, s := range schemes {
		header = append(header, s.name)
	}
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat(" --- |", len(header)))
	for _, from := range sources {
		repeats := *seeds
		if from.real {
			repeats = *realSeeds
		}
		if repeats == 0 {
			continue
		}
		cells := []string{from.name}
		for _, s := range schemes {
			cells = append(cells, alarms(e, from, s, repeats))
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
	fmt.Println()
}

func alarms(e *engine.Engine, from source, s scheme, repeats int) string {
	var total, sequential, byFeatures, unanswered int
	var ordered bool
	for seed := *firstSeed; seed < *firstSeed+repeats; seed++ {
		whole := pukit.Must(from.set(seed).Load())
		for _, frequency := range []float64{0.1, 0.3, 0.5} {
			data := pukit.Must(pukit.Label(whole, seed, append([]pukit.Labeling{pukit.AtRandom{Frequency: frequency}}, s.labelings...)...))
			found := pukit.Must(scored(e, data, seed).Check())
			if total, ordered = total+1, data.Sequences() != nil; found.Runs.Alarm {
				sequential++
			}
			if found.ByFeatures() {
				byFeatures++
			}
			if !found.FeaturesChecked() {
				unanswered++
			}
		}
	}
	cell := fmt.Sprintf("%d of %d", byFeatures, total)
	if ordered {
		cell = fmt.Sprintf("%d; %s", sequential, cell)
	}
	if unanswered > 0 {
		cell += fmt.Sprintf(" (%d)", unanswered)
	}
	return cell
}

// scored needs numeric features with nothing missing. It deals whole sequences, or else rows, to the folds.
func scored(e *engine.Engine, data *pukit.Data, seed int) labelcheck.Rows {
	rows := labelcheck.Rows{Labels: data.Labels(), Sequences: data.Sequences()}
	problem := linear.Problem{Targets: make([]float64, data.Rows()), Folds: make([]int, data.Rows()), Record: func(string, map[string]float64) {}}
	for _, name := range data.Features() {
		column := pukit.Must(data.Values(name))
		if slices.ContainsFunc(column, math.IsNaN) {
			log.Fatalf("column %q has missing values", name)
		}
		problem.Columns = append(problem.Columns, column)
	}
	dealt := map[bool]int{}
	for _, row := range rand.New(rand.NewPCG(uint64(seed), 0)).Perm(data.Rows()) {
		label := rows.Labels[row]
		problem.Folds[row] = dealt[label] % linear.Folds
		if dealt[label]++; label {
			problem.Targets[row] = 1
		}
	}
	for i, sequence := range rows.Sequences {
		for _, row := range sequence {
			problem.Folds[row] = i % linear.Folds
		}
	}
	rows.Logits = pukit.Must(linear.CrossFit(context.Background(), e, problem)).Logits
	return rows
}
