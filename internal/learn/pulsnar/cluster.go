package pulsnar

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/vec"
)

// cluster lists the points of each of k clusters. If k is 0 it takes the number with the lowest Bayesian information criterion.
func cluster(points [][]float64, k int, rng *rand.Rand) (best [][]int) {
	best = [][]int{vec.Span(0, len(points))}
	lowest, from, to := criterion(points, best), 2, min(mostClusters, len(points)/fewestRows)
	if k > 0 {
		lowest, from, to = math.Inf(1), k, k
	}
	const starts = 5
	for k := from; k <= to; k++ {
		for range starts {
			clusters := kMeans(points, k, rng)
			if bic := criterion(points, clusters); bic < lowest && !slices.ContainsFunc(clusters, func(c []int) bool { return len(c) < fewestRows }) {
				best, lowest = clusters, bic
			}
		}
	}
	return best
}

// kMeans is Lloyd's algorithm from random points.
func kMeans(points [][]float64, k int, rng *rand.Rand) (clusters [][]int) {
	centres, distances := vec.Pick(points, rng.Perm(len(points))[:k]), make([]float64, k)
	for range 20 {
		clusters = make([][]int, k)
		for i, p := range points {
			for c, centre := range centres {
				distances[c] = floats.Distance(p, centre, 2)
			}
			nearest := floats.MinIdx(distances)
			clusters[nearest] = append(clusters[nearest], i)
		}
		centres = vec.Map(clusters, func(members []int) []float64 { return centreOf(points, members) })
	}
	return clusters
}

func centreOf(points [][]float64, members []int) []float64 {
	centre := make([]float64, len(points[0]))
	for _, i := range members {
		floats.AddScaled(centre, 1/float64(len(members)), points[i])
	}
	return centre
}

// criterion takes each cluster for a spherical Gaussian of its own size and spread.
func criterion(points [][]float64, clusters [][]int) (bic float64) {
	n, width := float64(len(points)), float64(len(points[0]))
	for _, members := range clusters {
		size, centre, squares := float64(max(len(members), 1)), centreOf(points, members), 0.0
		for _, i := range members {
			squares += math.Pow(floats.Distance(points[i], centre, 2), 2)
		}
		bic += size*(width*math.Log(squares/size/width+1e-3)-2*math.Log(size/n)) + (width+2)*math.Log(n)
	}
	return bic
}
