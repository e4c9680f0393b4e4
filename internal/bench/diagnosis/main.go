// Command diagnosis measures the false alarms and the power of the checks behind pukit.Diagnose,
// on data whose labeling is simulated, and prints the tables of docs/evaluation.md.
package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/pukit"
)

type source struct {
	name string
	set  func(seed int) datasets.Set
	real bool
}

func fixed(set datasets.Set) func(int) datasets.Set { return func(int) datasets.Set { return set } }

func clouds(gap, prior float64) source {
	const rows = 4000
	positives := int(prior * rows)
	return source{name: fmt.Sprintf("Gaussians, gap %v, prior %v", gap, prior), set: func(seed int) datasets.Set {
		return datasets.Gaussians{Gap: gap, Positives: positives, Negatives: rows - positives, Features: 4, Seed: seed}
	}}
}

func runs(gap, length float64) func(int) datasets.Set {
	return func(seed int) datasets.Set {
		return datasets.Sequences{Count: 30, Gap: gap, RunLength: length, Seed: seed}
	}
}

var tables = []source{
	clouds(3, 0.02), clouds(3, 0.08), clouds(3, 0.2), clouds(3, 0.4), clouds(3, 0.7),
	clouds(4, 0.08), clouds(4, 0.4), clouds(2, 0.08), clouds(2, 0.4), clouds(1.5, 0.4),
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
	random     = scheme{"random", nil}
	biased     = scheme{"by features", []pukit.Labeling{pukit.ByFeatures{Strength: 1.5}}}
	mild       = scheme{"mildly by features", []pukit.Labeling{pukit.ByFeatures{Strength: 0.5}}}
	control    = scheme{"random, case-control", []pukit.Labeling{pukit.Background{}}}
	inRuns     = scheme{"runs", []pukit.Labeling{pukit.Runs{}}}
	markov     = scheme{"Markov", []pukit.Labeling{pukit.Markov{}}}
	seeds      = flag.Int("seeds", 5, "repetitions at each label frequency, on synthetic data")
	realSeeds  = flag.Int("real", 1, "the same on real data; 0 leaves it out")
	onlyTables = flag.Bool("tables", false, "leave out the sequences")
	firstSeed  = flag.Int("from", 100, "the first seed")
)

func main() {
	flag.Parse()
	fmt.Println("Tables: alarms for bias by features")
	report(tables, []scheme{random, control, biased, mild})
	fmt.Println("Sequences: alarms for sequential labeling; for bias by features")
	if *onlyTables {
		return
	}
	report(sequences, []scheme{random, biased, inRuns, markov})
}

func report(sources []source, schemes []scheme) {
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
			cells = append(cells, alarms(from, s, repeats))
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
	fmt.Println()
}

func alarms(from source, s scheme, repeats int) string {
	var total, sequential, byFeatures int
	var ordered bool
	for seed := *firstSeed; seed < *firstSeed+repeats; seed++ {
		whole := pukit.Must(from.set(seed).Load())
		for _, frequency := range []float64{0.1, 0.3, 0.5} {
			data := pukit.Must(pukit.Label(whole, seed, append([]pukit.Labeling{pukit.AtRandom{Frequency: frequency}}, s.labelings...)...))
			found := pukit.Must(pukit.Diagnose(data, pukit.Seed(seed), pukit.Quiet(), pukit.NoCache()))
			if total, ordered = total+1, data.Sequences() != nil; found.Sequential {
				sequential++
			}
			if found.ByFeatures {
				byFeatures++
			}
		}
	}
	cell := fmt.Sprintf("%d of %d", byFeatures, total)
	if ordered {
		cell = fmt.Sprintf("%d; %s", sequential, cell)
	}
	return cell
}
