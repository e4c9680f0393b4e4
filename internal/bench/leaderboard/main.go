// Command leaderboard runs pukit's learners, pulearn and pu-toolbox on the same splits and labels, and prints
// one CSV row for each fit. notebooks/leaderboard.ipynb sums them up.
//
// Results are kept problem by problem in bench/leaderboard under pukit's folder, so a run that is stopped resumes.
// They do not notice changes to the code: delete its subfolder "pukit" or "peers" to run that side again.
package main

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/pukit-go/pukit/internal/install/home"
	"github.com/pukit-go/pukit/pukit"
)

var (
	seeds  = flag.Int("seeds", 5, "how many seeds to run, one after another")
	small  = flag.Bool("small", false, "run two generated tables with no peers, and keep nothing")
	priors = flag.Bool("priors", false, "compare the prior estimators instead")
	only   = flag.String("only", "", `run only "pukit" or "peers"`)
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("leaderboard: ", err)
	}
}

// A contest is one problem, not yet made, and its place in the design.
type contest struct {
	table, group, labels string
	frequency            float64
	seed                 int
	make                 func() (problem, error)
}

func contests(all []table, seed int) (list []contest) {
	frequencies := []float64{0.3, 0.1, 0.5}
	if *small {
		frequencies = frequencies[:1]
	}
	for _, c := range frequencies {
		for _, t := range all {
			add := func(labels string, labeling pukit.Labeling) {
				list = append(list, contest{t.name, t.group, labels, c, seed, func() (problem, error) { return t.problem(labeling, seed) }})
			}
			add("random", pukit.AtRandom{Frequency: c})
			add("biased", pukit.ByFeatures{Frequency: c, Strength: 1.5})
		}
	}
	if !*small {
		for _, name := range species {
			list = append(list, contest{name, "species", "natural", 0, seed, func() (problem, error) { return speciesProblem(name, seed) }})
		}
	}
	return list
}

func run() (err error) {
	dir, err := home.Dir()
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, "bench", "leaderboard")
	p := &peers{venv: filepath.Join(dir, "python")}
	defer func() { err = errors.Join(err, p.close()) }()
	if *priors {
		return comparePriors(p)
	}
	solvers, sides := map[string]solver{"pukit": solveWithPukit, "peers": p.solve}, []string{"pukit", "peers"}
	if *small {
		*seeds, *only = 1, "pukit"
	}
	if *only != "" {
		if sides = []string{*only}; solvers[*only] == nil {
			return fmt.Errorf("-only is %q; use pukit or peers", *only)
		}
	}
	records := [][]string{{"table", "group", "labels", "frequency", "seed", "library", "method", "prior", "f1", "auc", "prior_error", "seconds", "chose", "failed"}}
	all := tables(p, *small)
	for seed := range *seeds {
		for _, c := range contests(all, seed) {
			for _, side := range sides {
				results, err := c.results(filepath.Join(dir, side), solvers[side])
				if err != nil {
					return fmt.Errorf("%s, seed %d: %w", c.table, seed, err)
				}
				for _, r := range results {
					records = append(records, c.record(r))
				}
			}
		}
	}
	return csv.NewWriter(os.Stdout).WriteAll(records)
}

func (c contest) record(r result) []string {
	prior, priorError := "none", ""
	if r.Given {
		prior = "given"
	}
	if r.PriorError != nil {
		priorError = fmt.Sprintf("%.4f", *r.PriorError)
	}
	failed := 0
	if r.Error != "" {
		failed = 1
	}
	return []string{
		c.table, c.group, c.labels, fmt.Sprint(c.frequency), fmt.Sprint(c.seed), r.Library, r.Method, prior,
		fmt.Sprintf("%.4f", r.F1), fmt.Sprintf("%.4f", r.AUC), priorError, fmt.Sprintf("%.3f", r.Seconds), cmp.Or(r.Chose, "-"), fmt.Sprint(failed),
	}
}

// results reads one side's results, or computes and keeps them.
func (c contest) results(dir string, solve solver) (results []result, err error) {
	path := filepath.Join(dir, fmt.Sprintf("%d %s %s %v.json", c.seed, c.table, c.labels, c.frequency))
	if content, err := os.ReadFile(path); !*small && err == nil && json.Unmarshal(content, &results) == nil {
		return results, nil
	}
	p, err := c.make()
	if err != nil {
		return nil, err
	}
	answers, err := solve(p)
	if err != nil {
		return nil, err
	}
	results = p.judge(answers)
	if *small {
		return results, nil
	}
	content, err := json.Marshal(results)
	if err := cmp.Or(err, os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	return results, renameio.WriteFile(path, content, 0o600)
}
