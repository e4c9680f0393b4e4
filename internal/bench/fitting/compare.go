//go:build linux

package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/xla/compiled"
	"github.com/pukit-go/pukit/internal/xla/engine"
)

// ourFlags gives JAX what pukit has found out about XLA.
var ourFlags = "XLA_FLAGS=" + engine.Tuning

// leastAccuracy guards against a side that is quick because it learns nothing.
const leastAccuracy = 0.6

func (b *bench) checkAccuracy(work string, sides map[string]figures) error {
	var accuracies []string
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		accuracy := sides[name].Accuracy
		if !(accuracy >= leastAccuracy) {
			return fmt.Errorf("%s: %s has a balanced accuracy of only %.3f", work, name, accuracy)
		}
		accuracies = append(accuracies, fmt.Sprintf("%s %.3f", name, accuracy))
	}
	b.note("%s, balanced accuracy of one seed on the training rows: %s.", work, strings.Join(accuracies, ", "))
	return nil
}

func (b *bench) fits() error {
	rows, errRows := b.rows("stairs")
	table, errTable := b.rows("stairs.csv")
	pukit, errCommand := b.pukitCommand()
	if err := cmp.Or(errRows, errTable, errCommand); err != nil {
		return err
	}
	fit := command(pukit, "fit", table, "--label", "label", "--sequence", "sequence", "--method", "deepspu", "--prior", "0.3",
		"--no-cache", "--json", "--out", b.path("model"))
	if _, err := fit(); err != nil { // stores its programs
		return err
	}
	best, err := inTurns(b.rounds, task([]string{compiled.OffVariable + "=1"}, "DeepSPU", rows), fit,
		b.peer("with_torch.py")("fit", rows), b.peer("with_jax.py", ourFlags)("fit", rows), b.peer("with_jax.py")("fit", rows))
	if err != nil {
		return err
	}
	ours, command, torch, jax, plainJAX := best[0], best[1], best[2], best[3], best[4]
	const first, further = "DeepSPU, nothing compiled yet", "A further fit in the process"
	b.faster(first, ours.Seconds, "PyTorch", torch.Seconds, 2)
	b.faster(first, ours.Seconds, "JAX as it comes", plainJAX.Seconds, 2)
	b.faster(first, ours.Seconds, "JAX with pukit's XLA flags", jax.Seconds, 2)
	b.faster("`pukit fit`, programs stored, PCA included", command.FitSeconds, "PyTorch's training loop", torch.Seconds, 5)
	b.faster(further, ours.Further, "PyTorch", torch.Seconds, 10)
	b.faster(further, ours.Further, "JAX at its best", min(jax.Further, plainJAX.Further), 1)
	return b.checkAccuracy("DeepSPU", map[string]figures{"pukit": ours, "PyTorch": torch, "JAX": jax})
}

func (b *bench) sweeps() error {
	rows, err := b.rows("stairs")
	if err != nil {
		return err
	}
	jax := b.peer("with_jax.py", ourFlags, "JAX_COMPILATION_CACHE_DIR="+b.path("jax"), "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS=0")
	// The first round fills both sides' stores of programs.
	best, err := inTurns(max(b.rounds-1, 2), task(nil, "sweep", rows, "3"), onEachCore(jax, "sweep", rows), jax("stacked", rows))
	if err != nil {
		return err
	}
	torch, err := onEachCore(b.peer("with_torch.py"), "sweep", rows)() // once: it is long enough to even out
	if err != nil {
		return err
	}
	const work = "A sweep of 7 priors × 3 seeds, new process"
	b.faster(work, best[0].Seconds, "PyTorch, a process a core", torch.Seconds, 9)
	b.faster(work, best[0].Seconds, "JAX at its best", min(best[1].Seconds, best[2].Seconds), 1)
	b.note("JAX's sweep takes %s as a process a core, and %s with the priors stacked by vmap.", seconds(best[1].Seconds), seconds(best[2].Seconds))
	return nil
}

func (b *bench) mlr() error {
	rows, err := b.rows("mnist")
	if err != nil {
		return err
	}
	best, err := inTurns(max(b.rounds, 2), task(nil, "MLR", rows),
		b.peer("with_pulearn.py")("fit", rows), b.peer("with_pulearn.py", "OMP_NUM_THREADS=1")("fit", rows))
	if err != nil {
		return err
	}
	b.faster("MLR on MNIST 3 against 5, new process", best[0].Seconds, "pulearn's Elkanoto", min(best[1].Seconds, best[2].Seconds), 1)
	return b.checkAccuracy("MNIST", map[string]figures{"pukit": best[0], "pulearn": best[1]})
}

func (b *bench) prediction() error {
	rows, err := b.rows("stairs")
	if err != nil {
		return err
	}
	best, err := inTurns(b.rounds, task(nil, "predict", "1000"), b.peer("with_torch.py")("predict", rows))
	if err != nil {
		return err
	}
	long, err := task(nil, "predict", "1")()
	if err != nil {
		return err
	}
	b.faster("Prediction for 1,000 sequences of 1,000 rows", best[0].Seconds, "PyTorch", best[1].Seconds, 1)
	b.note("Prediction allocates %.0f MB for those, and %.0f MB for one sequence of a million rows (in %s). No growth with the length: %s.",
		best[0].Megabytes, long.Megabytes, seconds(long.Seconds), b.verdict(long.Megabytes <= 1.1*best[0].Megabytes))
	return nil
}

func (b *bench) growth() error {
	// Ten times the job may take up to half as much again, since it no longer fits the caches.
	const mostTime, mostMemory, mostMegabytes = 15, 10, 2000
	for i, g := range growths {
		best, err := inTurns(1, task(nil, "grow", strconv.Itoa(i), "1"), task(nil, "grow", strconv.Itoa(i), "10"))
		if err != nil {
			return err
		}
		small, large := best[0], best[1]
		time, memory := large.CPU/small.CPU, large.Megabytes/small.Megabytes
		b.growths = append(b.growths, row(g.of, g.work, fmt.Sprintf("%.2f → %.2f s", small.CPU, large.CPU), fmt.Sprintf("%.1f×", time),
			fmt.Sprintf("%.0f → %.0f MB", small.Megabytes, large.Megabytes), fmt.Sprintf("%.1f×", memory),
			b.verdict(time <= mostTime && memory <= mostMemory && large.Megabytes < mostMegabytes && large.Buffers == 0)))
	}
	b.note("Growth is met with at most %d× the time, %d× the memory, under %d MB with the data, and no XLA buffer left.", mostTime, mostMemory, mostMegabytes)
	return nil
}

// gpu compares another backend's models with the CPU's, and times a large sweep on both.
func (b *bench) gpu() error {
	// Rounding differs, and training magnifies that, so the probabilities are compared on average.
	const tolerance = 0.01
	on := func(backend string) []string { return []string{"GOMLX_BACKEND=" + backend} }
	for i, learner := range compared {
		both, err := inTurns(1, task(on(b.device), "probabilities", strconv.Itoa(i)), task(on("xla:cpu"), "probabilities", strconv.Itoa(i)))
		if err != nil {
			return err
		}
		difference := floats.Distance(both[0].Probabilities, both[1].Probabilities, 1) / float64(len(both[1].Probabilities))
		b.note("%s's probabilities on %s differ from the CPU's by %.2g on average. Within %v: %s.",
			learner.Traits().Name, b.device, difference, tolerance, b.verdict(difference <= tolerance))
	}
	rows, err := b.rows("synthetic")
	if err != nil {
		return err
	}
	seeds := 5 * max(b.rounds, 1)
	both, err := inTurns(1, task(on(b.device), "sweep", rows, strconv.Itoa(seeds)), task(on("xla:cpu"), "sweep", rows, strconv.Itoa(seeds)))
	if err != nil {
		return err
	}
	b.note("A sweep of 7 priors × %d seeds takes %s on %s and %s on the CPU.", seeds, seconds(both[0].Seconds), b.device, seconds(both[1].Seconds))
	return nil
}
