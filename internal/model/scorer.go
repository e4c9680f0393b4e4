package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pukit-go/pukit/internal/infer/calibration"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Scorer gives a probability to each row of encoded data.
type Scorer interface {
	Probabilities(data *sample.Sample) ([]float64, error)
}

// ErrNoSequences is the answer of a scorer that reads the past to a plain table.
var ErrNoSequences = errors.New("the model reads sequences, and the data is a plain table; name its sequence or time column")

// A Checked scorer is one of our own, which can say what it is.
type Checked interface {
	// Check reports whether what was read into the scorer is whole, for that many encoded columns.
	Check(columns int) error
	Facts() Facts
}

// Facts are what a user of a scorer should know.
type Facts struct {
	ReadsPast    bool // a row's probability depends on the rows before it, so prediction needs their order
	ReadsSparse  bool // it expands no category or text
	TrainingRows int  // how many it stores
}

// FactsOf takes a user's scorer to read the past, since it may.
func FactsOf(scorer Scorer) Facts {
	if ours, ok := scorer.(Checked); ok {
		return ours.Facts()
	}
	return Facts{ReadsPast: true}
}

// A Linear scorer has coefficients.
type Linear interface {
	Coefficients() (features []string, weights []float64, intercept float64)
}

// Score runs a scorer, which may be a user's, on encoded data whose labels and truth it hides.
func Score(scorer Scorer, encoded *sample.Sample) ([]float64, error) {
	blind := encoded.WithoutTruth()
	blind.Labels = make([]bool, encoded.Rows())
	probabilities, err := inParts(scorer, blind)
	if err != nil {
		return nil, err
	}
	return probabilities, CheckProbabilities("probabilities", probabilities, encoded.Rows())
}

// inParts gives a scorer that expands categories and texts only so many rows at a time.
func inParts(scorer Scorer, data *sample.Sample) (probabilities []float64, err error) {
	const mostValues = 1 << 22
	facts, size := FactsOf(scorer), mostValues/max(data.Matrix().AddedColumns(), 1)+1
	if facts.ReadsSparse || facts.ReadsPast || data.Rows() <= size {
		return scorer.Probabilities(data)
	}
	for rows := range slices.Chunk(vec.Span(0, data.Rows()), size) {
		part, err := scorer.Probabilities(data.Gather(rows))
		if err != nil {
			return nil, err
		}
		probabilities = append(probabilities, part...)
	}
	return probabilities, nil
}

// Calibrate puts a scorer's logits through a line. A scorer that ends in a weighted sum takes the line into its weights.
func Calibrate(scorer Scorer, line calibration.Line) Scorer {
	if sum, ok := scorer.(interface{ Calibrated(calibration.Line) Scorer }); ok {
		return sum.Calibrated(line)
	}
	return Blend{Members: []Member{{scorer}}, Weights: []float64{line.Slope}, Bias: line.Shift}
}

// CheckProbabilities refuses values that are not one probability for each row.
func CheckProbabilities(name string, values []float64, rows int) error {
	if len(values) != rows {
		return fmt.Errorf("there are %d %s for %d rows", len(values), name, rows)
	}
	if row := slices.IndexFunc(values, func(p float64) bool { return !(p >= 0 && p <= 1) }); row >= 0 {
		return fmt.Errorf("%s hold %v for row %d, outside [0, 1]", name, values[row], row+1)
	}
	return nil
}
