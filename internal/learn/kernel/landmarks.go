package kernel

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/internal/xla/nn"
)

// mostLandmarks is how many points a kernel model compares a row with.
const mostLandmarks = 192

// drawLandmarks returns means of nearby rows, so that a model holds no row. Each mean is of different people, and nobody is in two.
func drawLandmarks(data *sample.Sample, scaler nn.Scaler, rng *rand.Rand) nn.Matrix {
	const size = sample.FewestPeople
	people, read := data.People(), scaler.Reader(data.Matrix().Dense())
	var pool [][]float64
	drawn := map[int]bool{}
	for _, row := range rng.Perm(data.Rows()) {
		if len(pool) < 2*size*mostLandmarks && !drawn[people[row]] {
			drawn[people[row]], pool = true, append(pool, vec.Map(read(row), func(v float32) float64 { return float64(v) }))
		}
	}
	landmarks := nn.Matrix{Columns: data.Matrix().Width()}
	for ; landmarks.Rows < mostLandmarks && len(pool) >= size; landmarks.Rows++ {
		distances, mean := vec.Map(pool, func(x []float64) float64 { return squaredDistance(x, pool[0]) }), make([]float64, landmarks.Columns)
		for range size {
			i := floats.MinIdx(distances)
			floats.AddScaled(mean, 1.0/size, pool[i])
			pool[i], distances[i] = nil, math.Inf(1)
		}
		pool = slices.DeleteFunc(pool, func(x []float64) bool { return x == nil })
		landmarks.Values = append(landmarks.Values, vec.Map(mean, func(v float64) float32 { return float32(v) })...)
	}
	return landmarks
}

func squaredDistance[T float32 | float64](a, b []T) (sum float64) {
	for j, v := range a {
		sum += float64((v - b[j]) * (v - b[j]))
	}
	return sum
}
