package train

import (
	"math/rand/v2"
	"slices"

	"github.com/pukit-go/pukit/internal/simd"
)

// Rows is the training data, with each sequence's rows together and in time order.
type Rows struct {
	Inputs  []float32            // row by row
	Width   int                  // inputs in a row
	Columns map[string][]float32 // whatever else the objective reads, one value a row
	Lengths []int                // of the sequences; nil for a table
	Rare    []bool               // in a table, rows that every batch should have enough of; may be nil
}

// Len returns the number of rows.
func (r Rows) Len() int { return len(r.Inputs) / r.Width }

// A sampler fills a batch with rows and their weights, which are 0 on padding.
type sampler func(rng *rand.Rand, rows []int, mask []float32)

// windowSampler crops windows that may hang over either end of a sequence, so that every row
// is in the same number of them. A short window is padded on the right.
func windowSampler(lengths []int, window int) sampler {
	starts, cropsBefore := make([]int, len(lengths)), make([]int, len(lengths))
	rowCount, crops := 0, 0
	for i, length := range lengths {
		starts[i], cropsBefore[i] = rowCount, crops
		rowCount += length
		crops += length + window - 1
	}
	return func(rng *rand.Rand, rows []int, mask []float32) {
		batch := len(rows) / window
		for b := range batch {
			crop := rng.IntN(crops)
			sequence, _ := slices.BinarySearch(cropsBefore, crop+1)
			sequence--
			end := crop - cropsBefore[sequence] + 1
			from, to := starts[sequence]+max(end-window, 0), starts[sequence]+min(end, lengths[sequence])
			for t := range window {
				rows[t*batch+b], mask[t*batch+b] = min(from+t, to-1), 0
				if from+t < to {
					mask[t*batch+b] = 1
				}
			}
		}
	}
}

// rowSampler gives rare rows at least a quarter of each batch, and weights that undo this.
// With a handful of them in a batch, a risk's clamp would act on noise.
func rowSampler(n int, rare []bool) sampler {
	var strata [2][]int
	for row := range n {
		if rare != nil && rare[row] {
			strata[0] = append(strata[0], row)
		} else {
			strata[1] = append(strata[1], row)
		}
	}
	return func(rng *rand.Rand, rows []int, mask []float32) {
		size := len(rows)
		if size < 2 || len(strata[0]) == 0 || len(strata[1]) == 0 {
			for i := range rows {
				rows[i], mask[i] = rng.IntN(n), 1
			}
			return
		}
		first := min(max(size/4, 1, size*len(strata[0])/n), size-1)
		for i := range rows {
			stratum, places := strata[0], first
			if i >= first {
				stratum, places = strata[1], size-first
			}
			rows[i] = stratum[rng.IntN(len(stratum))]
			mask[i] = float32(len(stratum)) / float32(n) * float32(size) / float32(places)
		}
	}
}

// noisePool is how many normal draws a fit reuses. Each row of a batch reads them from a
// random place, which is ten times cheaper than fresh draws and trains as well.
const noisePool = 1 << 16

// A batcher draws batches.
type batcher struct {
	data   Rows
	names  []string // of the columns, in the order of the buffer
	sample sampler
	rng    *rand.Rand
	noisy  bool
	noise  []float32 // zeros, unless noisy

	// The last batch's rows, and where their inputs and their noise begin.
	rows, inData, inNoise []int
}

func newBatcher(job Job, names []string) *batcher {
	size, data := job.Batch*job.Window, job.Rows
	b := &batcher{
		data: data, names: names, rng: job.Rand, noisy: job.Noise > 0, noise: make([]float32, data.Width),
		rows: make([]int, size), inData: make([]int, size), inNoise: make([]int, size),
	}
	if data.Lengths != nil {
		b.sample = windowSampler(data.Lengths, job.Window)
	} else {
		b.sample = rowSampler(data.Len(), data.Rare)
	}
	if b.noisy {
		b.noise = make([]float32, noisePool+data.Width)
		for i := range b.noise {
			b.noise[i] = float32(job.Noise * b.rng.NormFloat64())
		}
	}
	return b
}

// drawColumns chooses the next batch's rows, and fills [1 + columns, rows]: the mask first.
func (b *batcher) drawColumns(columns []float32) {
	size := len(b.rows)
	b.sample(b.rng, b.rows, columns[:size])
	for k, name := range b.names {
		to, from := columns[(1+k)*size:], b.data.Columns[name]
		for i, row := range b.rows {
			to[i] = from[row]
		}
	}
}

// drawInputs fills [rows, inputs] for the chosen rows. It leaves alone any padding after a row's inputs.
func (b *batcher) drawInputs(inputs []float32) {
	for i, row := range b.rows {
		b.inData[i] = row * b.data.Width
		if b.noisy {
			b.inNoise[i] = b.rng.IntN(noisePool)
		}
	}
	simd.AddRows(inputs, b.data.Width, b.data.Inputs, b.inData, b.noise, b.inNoise)
}
