// Images measures how well pukit learns from pictures, and prints the figures of docs/images.md:
//
//	go -C internal/bench run ./images FOLDER
//
// FOLDER holds CIFAR-10's pictures as train/CLASS/* and test/CLASS/*. Without it, only LeNet is trained, on MNIST.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/numeric"
	"github.com/pukit-go/pukit/pukit"
	"github.com/pukit-go/pukit/pukit/images"
	"github.com/pukit-go/pukit/pukit/nets"
)

func main() {
	draws := flag.Int("draws", 10, "draws of the labels in the folder")
	seeds := flag.Int("seeds", 3, "fits of LeNet")
	encoder := flag.String("encoder", "", "the encoder for the folder")
	flag.Parse()
	if folder := flag.Arg(0); folder != "" {
		fromFiles(folder, *encoder, *draws, 120, "airplane", "automobile", "ship", "truck")
		for _, class := range []string{"ship", "deer", "cat"} {
			fromFiles(folder, *encoder, *draws, 20, class)
		}
	}
	if *seeds > 0 {
		fromPixels(*seeds)
	}
}

// read returns a folder's pictures, with the labels that a function chooses among those of the classes.
func read(folder, encoder string, classes []string, labeled func(positives []string) []string) *pukit.Data {
	frame, columns := pukit.Must(pukit.ReadFile(folder)), images.In(folder)
	columns.Encoder = encoder
	positives := slices.DeleteFunc(frame.Col("file").Records(), func(file string) bool { return !slices.Contains(classes, path.Dir(file)) })
	return pukit.Must(pukit.FromIDs(frame, labeled(positives), columns))
}

func fromFiles(folder, encoder string, draws, labeled int, classes ...string) {
	test := read(filepath.Join(folder, "test"), encoder, classes, slices.Clone)
	var aucs, accuracies []float64
	for draw := range draws {
		training := read(filepath.Join(folder, "train"), encoder, classes, func(all []string) []string {
			rand.New(rand.NewPCG(uint64(draw), 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			return all[:labeled]
		})
		model := pukit.Must(pukit.Fit(pukit.Auto{}, training, pukit.Quiet()))
		probabilities, truth, right := pukit.Must(model.Probabilities(test)), test.Labels(), 0.0
		for row, called := range pukit.Must(model.Predict(test)) {
			if called == truth[row] {
				right++
			}
		}
		aucs, accuracies = append(aucs, numeric.AUC(probabilities, truth)), append(accuracies, right/float64(test.Rows()))
	}
	fmt.Printf("%v from %d: AUC %s, accuracy %s\n", classes, labeled, spread(aucs), spread(accuracies))
}

func fromPixels(seeds int) {
	even := []int{0, 2, 4, 6, 8}
	all, test := pukit.Must(datasets.MNIST{Positives: even}.Load()), pukit.Must(datasets.MNIST{Positives: even, Test: true}.Load())
	learner := pukit.NNPU{Network: nets.LeNet(), Prior: all.TruePrior(), Training: pukit.Training{Epochs: 8, Shift: 2}}
	var f1s []float64
	for seed := range seeds {
		training := pukit.Must(pukit.Label(all, seed, pukit.AtRandom{Frequency: 0.1}, pukit.Background{}))
		f1s = append(f1s, pukit.Must(pukit.Must(pukit.Fit(learner, training, pukit.Seed(seed), pukit.Quiet())).Score(test)).F1)
	}
	fmt.Printf("even digits from their pixels: F1 %s\n", spread(f1s))
}

func spread(values []float64) string {
	return fmt.Sprintf("%.3f (%.3f to %.3f)", stat.Mean(values, nil), floats.Min(values), floats.Max(values))
}
