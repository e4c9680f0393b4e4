package main

import (
	"fmt"
	"math"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/pukit"
)

// comparePriors prints each estimator's mean absolute error on whole tables, under SCAR.
func comparePriors(p *peers) error {
	// MNIST has all its pixels here, so it gets fewer rows and seeds.
	const mnistRows, mnistSeeds = 2000, 2
	estimators := []pukit.PriorEstimator{nil, pukit.MLR{}, pukit.NeuralMLR{}, pukit.BBE{}, pukit.ElkanNoto{}, pukit.TIcE{}}
	frequencies := []float64{0.1, 0.3, 0.5}
	fmt.Println("table,seeds,default,MLR,Neural MLR,BBE,Elkan-Noto,TIcE")
	for _, name := range []string{"breast_cancer", "digits", "wine", "moons", "MNIST 3v5"} {
		load, repeats := func() (pukit.Table, error) { return p.bundled(name) }, *seeds
		switch name {
		case "moons":
			load = columnsOf(datasets.Moons{}, 1)
		case "MNIST 3v5":
			load, repeats = columnsOf(datasets.MNIST{}, 1), min(repeats, mnistSeeds)
		}
		t, err := load()
		if err != nil {
			return err
		}
		rows := min(len(t.Rows), mnistRows)
		data, err := pukit.NewData(pukit.Table{Rows: t.Rows[:rows], Classes: t.Classes[:rows]})
		if err != nil {
			return err
		}
		fmt.Printf("%s,%d", name, repeats)
		for _, estimator := range estimators {
			sum, runs := 0.0, repeats*len(frequencies)
			for run := range runs {
				labeled, err := pukit.Label(data, run, pukit.AtRandom{Frequency: frequencies[run%len(frequencies)]})
				if err != nil {
					return err
				}
				estimate, err := pukit.EstimatePrior(estimator, labeled, problem{seed: run}.options()...)
				if err != nil {
					return err
				}
				sum += math.Abs(estimate.Prior - data.TruePrior())
			}
			fmt.Printf(",%.3f", sum/float64(runs))
		}
		fmt.Println()
	}
	return nil
}
