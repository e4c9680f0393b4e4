package sample

import (
	"hash/fnv"
	"math/rand/v2"
)

// Rand returns the stream that a seed gives for one purpose,
// so that a split and a fit with the same seed draw different numbers.
func Rand(seed int, purpose string) *rand.Rand {
	h := fnv.New64a()
	_, _ = h.Write([]byte(purpose))
	// PCG's first outputs for neighbouring seeds are alike unless the seed is spread over all its bits.
	return rand.New(rand.NewPCG(uint64(seed)*0x9e3779b97f4a7c15, h.Sum64()))
}
