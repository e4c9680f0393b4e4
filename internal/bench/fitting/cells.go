//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"

	"github.com/pukit-go/pukit/internal/install/kernel"
)

// Each cell ends by printing the time, and differs from the others so that it is compiled and linked anew.
const (
	printingCell = "%%%%\nfmt.Println(\"clock\", time.Now().UnixMicro(), %d)"
	showingCell  = `%%%%
data := pukit.Must(pukit.Label(pukit.Must(datasets.Sequences{}.Load()), 0, pukit.Markov{Frequency: 0.2}))
model := pukit.Must(pukit.Fit(pukit.DeepSPU{Prior: 0.3}, data))
pukit.Show(model, plots.Timeline(model, data))
fmt.Println("clock", time.Now().UnixMicro(), %d)`
	imports = `import (
	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/plots"
	"github.com/pukit-go/pukit/pukit"
)
`
)

// cells runs both kinds of cell by turns in the real kernel. The first of each is not timed, and fills the caches.
func (b *bench) cells() error {
	pukit, err := b.pukitCommand()
	if err != nil {
		return err
	}
	var cells []any
	for i := range 2 * (1 + max(b.rounds, 1)) {
		source := fmt.Sprintf([]string{imports + showingCell, printingCell}[i%2], i)
		cells = append(cells, map[string]any{
			"cell_type": "code", "id": fmt.Sprint("cell", i), "source": source, "metadata": struct{}{}, "outputs": []any{}, "execution_count": nil,
		})
	}
	notebook, err := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "cells": cells,
		"metadata": map[string]any{"kernelspec": map[string]string{"name": kernel.Name, "display_name": kernel.Name}}})
	if err != nil {
		return err
	}
	path := b.path("cells.ipynb")
	if err := os.WriteFile(path, notebook, 0o600); err != nil {
		return err
	}
	if _, err := command("PUKIT_CACHE=", pukit, "run", path)(); err != nil {
		return err
	}
	if notebook, err = os.ReadFile(path); err != nil {
		return err
	}
	clocks := regexp.MustCompile(`clock (\d+)`).FindAllSubmatch(notebook, -1)
	if len(clocks) != len(cells) {
		return fmt.Errorf("%d of %d cells printed the time", len(clocks), len(cells))
	}
	best, before := [2]float64{math.Inf(1), math.Inf(1)}, 0.0
	for i, clock := range clocks {
		now, _ := strconv.ParseFloat(string(clock[1]), 64) // it is all digits
		if i >= 2 {
			best[i%2] = min(best[i%2], (now-before)/1e6)
		}
		before = now
	}
	b.faster("A cell that shows a cached model and a figure", best[0], "A cell that only prints", best[1], 1.0/6)
	return nil
}
