package plots_test

import (
	"math"
	"regexp"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/pukit-go/pukit/plots"
)

func TestPartialDependenceDrawsNumbersAndCategories(t *testing.T) {
	frame := dataframe.New(
		series.New([]string{"rain", "rain", "soil", "soil"}, series.String, "feature"),
		series.New([]float64{1, 3, math.NaN(), math.NaN()}, series.Float, "value"),
		series.New([]string{"", "", "sand", "clay"}, series.String, "level"),
		series.New([]float64{0.1, 0.4, 0.25, 0.75}, series.Float, "probability"),
	)
	text := plots.PartialDependence(frame).String()
	if !regexp.MustCompile(`(?s)from 0.1 at 1 to 0.4 at 3.*clay: 0.75.*sand: 0.25`).MatchString(text) {
		t.Errorf("got %s", text)
	}
	if plots.PartialDependence(frame.Drop("level")).Err() == nil {
		t.Error("a frame without levels was drawn")
	}
}
