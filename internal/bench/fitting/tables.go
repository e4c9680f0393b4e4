//go:build linux

package main

import (
	"cmp"
	"fmt"
)

// tables compares whole processes, reading included, in CPU time and peak memory.
func (b *bench) tables() error {
	pukit, err := b.pukitCommand()
	peer := b.peer("with_tables.py")
	file := func(name string) string {
		path, failure := b.made(name+".csv", func(path string) side { return peer("write", path) })
		err = cmp.Or(err, failure)
		return path
	}
	fit := func(name string, flags ...string) side {
		return command(append([]string{pukit, "fit", file(name), "--label", "label", "--no-cache", "--out", b.path(name + ".pukit")}, flags...)...)
	}
	const million, genes, small, tenth, texts = "numbers-1000000-30", "numbers-2000-20000", "numbers-100000-30", "numbers-10000-30", "texts-100000-180"
	const lightGBM = "pandas and one LightGBM fit"
	forest := []string{"--method", "extra-trees", "--prior", "0.24"}
	for _, c := range []struct {
		work, peer   string
		ours, theirs side
		target, most float64 // of the speed, and of the megabytes
	}{
		{"`Auto` on 1,000,000 × 30", lightGBM, fit(million), peer("lightgbm", file(million)), 1, 1000},
		{"`predict` on 1,000,000 × 30", "pandas and LightGBM", command(pukit, "predict", b.path(million+".pukit"), file(million)), peer("predict", file(million)), 0.5, 500},
		{"`Auto` on 2,000 × 20,000", lightGBM, fit(genes), peer("lightgbm", file(genes)), 1, 1035},
		{"`Auto` on 500,000 × 2 categories of 900", "`Auto` on as many rows of 30 numbers", fit("categories-500000-2"), fit("numbers-500000-30"), 0.5, 700},
		{"`Auto` on 100,000 texts of 180 words", "TF-IDF and one logistic regression", fit(texts, "--text-features", "text"), peer("text", file(texts)), 0.5, 1500},
		{"`ExtraTrees` on 100,000 × 30", "scikit-learn's", fit(small, forest...), peer("extra-trees", file(small)), 1, 1500},
		{"`ExtraTrees` on 100,000 × 30", "Itself on a tenth of the rows", fit(small, forest...), fit(tenth, forest...), 1.0 / 15, 1500},
	} {
		both, failure := inTurns(1, c.ours, c.theirs) // each is long enough to even out
		if err := cmp.Or(err, failure); err != nil {
			return err
		}
		b.faster(fmt.Sprint(c.work, ", CPU time"), both[0].ProcessCPU, c.peer, both[1].ProcessCPU, c.target)
		b.note("%s peaks at %.0f MB, and its peer at %.0f MB. Under %v MB: %s.", c.work, both[0].Peak, both[1].Peak, c.most, b.verdict(both[0].Peak < c.most))
	}
	return nil
}
