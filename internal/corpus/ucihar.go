package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pukit-go/pukit/internal/corpus/archive"
)

// UCIHARFile matches a file by which a copy of UCI HAR is recognised.
var UCIHARFile = named("X_train.txt")

var harActivities = []string{"walking", "upstairs", "downstairs", "sitting", "standing", "lying"}

type harWindow struct {
	subject, activity int
	features          []float64
}

// UCIHAR reads the training and test parts together: a sequence a subject, in order of their numbers.
// There are no timestamps, so time counts a subject's windows from 0.
func UCIHAR(a *archive.Archive) (*Recordings, error) {
	names, err := harNames(a)
	if err != nil {
		return nil, err
	}
	var windows []harWindow
	for _, part := range []string{"train", "test"} {
		more, err := harPart(a, part, len(names))
		if err != nil {
			return nil, err
		}
		windows = append(windows, more...)
	}
	slices.SortStableFunc(windows, func(x, y harWindow) int { return cmp.Compare(x.subject, y.subject) })

	r := &Recordings{Names: names, Features: make([]float64, 0, len(windows)*len(names))}
	steps := map[int]float64{}
	for _, w := range windows {
		r.addRow(strconv.Itoa(w.subject), steps[w.subject], w.features)
		r.addActivity(harActivities, w.activity)
		steps[w.subject]++
	}
	return r, nil
}

// harNames reads the feature names. The publisher repeats 42 of them thrice; repeats become "name#2" and "name#3".
func harNames(a *archive.Archive) ([]string, error) {
	var names []string
	seen := map[string]int{}
	err := eachLineOf(a, "features.txt", func(line []byte) error {
		fields := bytes.Fields(line)
		if len(fields) != 2 {
			return errors.New("is not a number and a name")
		}
		name := string(fields[1])
		if seen[name]++; seen[name] > 1 {
			name += "#" + strconv.Itoa(seen[name])
		}
		names = append(names, name)
		return nil
	})
	return names, err
}

func harPart(a *archive.Archive, part string, width int) ([]harWindow, error) {
	subjects, err := harCodes(a, "subject_"+part+".txt", "subject", 30)
	if err != nil {
		return nil, err
	}
	activities, err := harCodes(a, "y_"+part+".txt", "activity", len(harActivities))
	if err != nil {
		return nil, err
	}
	var windows []harWindow
	err = eachLineOf(a, "X_"+part+".txt", func(line []byte) error {
		features, err := numbers(bytes.Fields(line), width)
		windows = append(windows, harWindow{features: features})
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(windows) != len(subjects) || len(windows) != len(activities) || len(windows) == 0 {
		return nil, fmt.Errorf("X_%[1]s.txt has %[2]d lines, y_%[1]s.txt %[3]d and subject_%[1]s.txt %[4]d; one is truncated",
			part, len(windows), len(activities), len(subjects))
	}
	for i := range windows {
		windows[i].subject, windows[i].activity = subjects[i], activities[i]
	}
	return windows, nil
}

func harCodes(a *archive.Archive, file, what string, most int) ([]int, error) {
	var codes []int
	err := eachLineOf(a, file, func(line []byte) error {
		values, err := numbers(bytes.Fields(line), 1)
		if err != nil {
			return err
		}
		c, err := code(what, values[0], most)
		codes = append(codes, c)
		return err
	})
	return codes, err
}
