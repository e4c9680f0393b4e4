// Command audits measures how often an audit's confidence intervals hold, and what a model gains from its answers.
// Its arguments are the *.train.csv files that internal/bench/suite/suite.py writes into a folder.
package main

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/internal/fixture"
	"github.com/pukit-go/pukit/internal/infer/threshold"
	"github.com/pukit-go/pukit/internal/parallel"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

var (
	draws = flag.Int("draws", 25, "how many audits of each problem")
	refit = flag.Int("refit", 2, "how many of them a model then learns from")
)

func main() {
	flag.Parse()
	paths := flag.Args()
	results := make([]map[string][]float64, len(paths))
	parallel.For(len(paths), func(i int) { results[i] = audit(paths[i]) })
	byRule := map[string]map[string][]float64{}
	for i, path := range paths {
		parts := strings.Split(filepath.Base(path), "_") // name_rule_number
		for _, rule := range []string{parts[max(len(parts)-2, 0)], "all"} {
			if byRule[rule] == nil {
				byRule[rule] = map[string][]float64{}
			}
			for name, values := range results[i] {
				byRule[rule][name] = append(byRule[rule][name], values...)
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		fmt.Print(rule, ":")
		for _, name := range slices.Sorted(maps.Keys(byRule[rule])) {
			fmt.Printf(" %s=%.3f", name, stat.Mean(byRule[rule][name], nil))
		}
		fmt.Println()
	}
}

func read(path string) (dataframe.DataFrame, *pukit.Data) {
	frame, columns := pukit.Must(pukit.ReadFile(path)), pukit.Columns{Label: "label", Class: "class"}
	if slices.Contains(frame.Names(), "sequence") {
		columns.Sequence = "sequence"
	}
	if slices.Contains(frame.Names(), "text") {
		columns.TextFeatures = []string{"text"}
	}
	return frame, pukit.Must(pukit.FromFrame(frame, columns))
}

// audit answers each sheet from the true classes.
func audit(path string) map[string][]float64 {
	frame, data := read(path)
	_, test := read(strings.Replace(path, ".train.", ".test.", 1))
	model, classes := pukit.Must(pukit.Fit(pukit.Auto{}, data, pukit.Quiet())), data.Classes()
	truth, probabilities := pukit.Must(model.Score(data)), pukit.Must(model.Probabilities(data))
	results := map[string][]float64{"f1_before": {pukit.Must(model.Score(test)).F1}, "expected_width": {pukit.Must(pukit.Audit{}.Plan(model, data)).Width}}
	add := func(name string, v float64) { results[name] = append(results[name], v) }
	share := func(name string, holds bool) { add(name, vec.Indicator([]bool{holds})[0]) }
	holds := func(i pukit.Interval, v float64) bool { return i.Low <= v+1e-9 && v-1e-9 <= i.High }
	for seed := range *draws {
		sheet := fixture.Answered(pukit.Must(pukit.Audit{Seed: seed}.Draw(model, frame, data)), data)
		f := pukit.Must(pukit.ReadAudit(sheet, model, data))
		share("prior_holds", holds(f.Prior, data.TruePrior()))
		share("auc_holds", holds(f.AUC, truth.AUC))
		share("precision_holds", holds(f.Precision, truth.Precision))
		share("recall_holds", holds(f.Recall, truth.Recall))
		share("biased", f.Biased)
		add("width", f.Prior.High-f.Prior.Low)
		add("error", math.Abs(f.Prior.Value-data.TruePrior()))
		if seed < *refit {
			add("f1_after", pukit.Must(pukit.Must(pukit.Fit(pukit.Auto{}, f.Data(), pukit.Quiet(), pukit.NoCache())).Score(test)).F1)
		}
		if seed%5 == 0 {
			cut, rows, _ := f.ForRecall(0.9)
			share("reaches_90", stat.Mean(vec.Indicator(threshold.Calls(probabilities, cut)), vec.Indicator(classes)) >= 0.9)
			add("share_read", float64(rows)/float64(data.Rows()-data.Labeled()))
		}
	}
	return results
}
