// Command ranking measures how well Tune picks a learner where labels come in runs, for docs/results.md.
//
//	python3 internal/bench/suite/suite.py /tmp/problems sequences && go -C internal/bench run ./ranking /tmp/problems
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/pukit"
)

// The label chain and the boosted chain come first.
var learners = []pukit.Learner{pukit.LabelChain{}, pukit.BoostedChain{}, pukit.DeepSPU{}, pukit.NNPU{}, pukit.MLR{}}

var paperTasks = []datasets.Set{
	datasets.UCIHAR{Task: "walking"}, datasets.UCIHAR{Task: "stairs"}, datasets.UCIHAR{Task: "stationary"},
	datasets.OlderPeople{Task: "stationary"}, datasets.OlderPeople{Task: "ambulating"},
	datasets.ExtraSensory{Task: "walking"}, datasets.ExtraSensory{Task: "sitting"},
	datasets.ExtraSensory{Task: "sleeping"}, datasets.ExtraSensory{Task: "lying"},
}

type outcome struct{ picked, best, chain, boosted, close float64 }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the folder that suite.py wrote its sequences to")
	}
	var suite, paper []outcome
	for _, path := range pukit.Must(filepath.Glob(filepath.Join(os.Args[1], "*.train.csv"))) {
		suite = append(suite, tune(filepath.Base(path), read(path), read(strings.TrimSuffix(path, "train.csv")+"test.csv")))
	}
	for _, set := range paperTasks {
		parts := pukit.Must(pukit.Split{Test: 0.2, Validation: 0.1}.Of(pukit.Must(set.Load())))
		for _, labeling := range []pukit.Labeling{pukit.Markov{Frequency: 0.1}, pukit.Runs{Frequency: 0.1}} {
			paper = append(paper, tune(fmt.Sprintf("%T%v %T", set, set, labeling), pukit.Must(pukit.Label(parts.Train, 0, labeling)), parts.Test))
		}
	}
	fmt.Println("| | Problems | Pick within 0.03 of the best | True AUC: pick | best | label chain | boosted chain |")
	report("The suite", suite)
	report("The paper's tasks", paper)
}

func read(path string) *pukit.Data {
	return pukit.Must(pukit.FromFrame(pukit.Must(pukit.ReadFile(path)), pukit.Columns{Label: "label", Class: "class", Sequence: "sequence"}))
}

func tune(name string, train, test *pukit.Data) (o outcome) {
	tuning := pukit.Must(pukit.Tune{Learners: learners, CrossValidate: pukit.CrossValidate{Folds: 3}}.Run(train, pukit.Quiet()))
	var aucs []float64
	for _, learner := range learners {
		aucs = append(aucs, pukit.Must(pukit.Must(pukit.Fit(learner, train, pukit.Quiet())).Score(test)).AUC)
	}
	o = outcome{picked: aucs[slices.Index(learners, tuning.Best)], best: slices.Max(aucs), chain: aucs[0], boosted: aucs[1]}
	if o.picked >= o.best-0.03 {
		o.close = 1
	}
	for _, e := range tuning.Evaluations {
		truth := numeric.AUC(e.Probabilities(), train.Classes())
		fmt.Fprintf(os.Stderr, "%s: %s: %v, truly %.3f\n", name, e.Method(), e.Interval(pukit.AUC), truth)
	}
	fmt.Fprintf(os.Stderr, "%s: true test AUCs %.3f, picked %.3f\n", name, aucs, o.picked)
	return o
}

func report(name string, outcomes []outcome) {
	var sum outcome
	for _, o := range outcomes {
		sum = outcome{sum.picked + o.picked, sum.best + o.best, sum.chain + o.chain, sum.boosted + o.boosted, sum.close + o.close}
	}
	n := float64(len(outcomes))
	fmt.Printf("| %s | %v | %v | %.3f | %.3f | %.3f | %.3f |\n", name, n, sum.close, sum.picked/n, sum.best/n, sum.chain/n, sum.boosted/n)
}
