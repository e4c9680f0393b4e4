// Package pukit learns from positive and unlabeled data.
//
// A row's label says what was observed: labeled rows are known to be positive, and the
// others may be either. Its class is the truth. The prior is the share of positives in
// the population, the label frequency is the share of positives that are labeled, and a
// propensity is the chance that one given row is labeled if it is positive.
//
// A file becomes a gota frame, a frame becomes [Data], and [Fit] turns a [Learner] and
// Data into a [Model]:
//
//	frame := pukit.Must(pukit.ReadFile("visits.csv"))
//	data := pukit.Must(pukit.FromFrame(frame, pukit.Columns{Label: "reported", Sequence: "patient", Time: "day"}))
//	model := pukit.Must(pukit.Fit(pukit.DeepSPU{Prior: 0.3}, data))
//	pukit.Show(model)
//
// Data and models never change once made, and may be shared between goroutines.
package pukit

import "github.com/pukit-go/pukit/internal/display"

// Must returns value, and panics if err is not nil. It is for notebooks, where a top-level declaration that
// shares its err with another would erase it. There the cell ends with the message and what to do, and no stack trace.
func Must[T any](value T, err error) T {
	if err != nil && display.InNotebook() {
		err = display.NewCellError(err)
	}
	if err != nil {
		panic(err)
	}
	return value
}
