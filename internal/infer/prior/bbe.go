package prior

import (
	"math"

	"github.com/pukit-go/pukit/internal/numeric"
)

// BestBin returns the share of positives among the unlabeled rows by Best Bin Estimation (Garg et al. 2021):
// the ratio of the unlabeled to the labeled rows' shares above the score that gives it the lowest upper bound.
// The scores must be held out.
func BestBin(scores []float64, labels []bool) float64 {
	const delta, gamma = 0.1, 0.01
	var labeled, unlabeled float64
	for _, label := range labels {
		if label {
			labeled++
		} else {
			unlabeled++
		}
	}
	margin := (1 + gamma) * (math.Sqrt(math.Log(4/delta)/(2*labeled)) + math.Sqrt(math.Log(4/delta)/(2*unlabeled)))
	share, lowest := 1.0, math.Inf(1)
	for cut := range numeric.Cuts(scores, labels) {
		ofLabeled, ofUnlabeled := cut.Flagged/labeled, cut.Unflagged/unlabeled
		if bound := (ofUnlabeled + margin) / ofLabeled; bound < lowest {
			share, lowest = min(1, ofUnlabeled/ofLabeled), bound
		}
	}
	return share
}
