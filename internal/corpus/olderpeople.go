package corpus

import (
	"bytes"
	"fmt"
	"math"
	"path"
	"regexp"

	"github.com/pukit-go/pukit/internal/corpus/archive"
)

// OlderPeopleFile matches the file of one trial.
var OlderPeopleFile = regexp.MustCompile(`(^|/)d[12]p\d\d[MF]$`)

var olderActivities = []string{"bed", "chair", "lying", "ambulating"}

// OlderPeople reads a sequence a trial, with time in seconds and the antenna as four 0/1 features.
func OlderPeople(a *archive.Archive) (*Recordings, error) {
	trials, err := findAll(a, OlderPeopleFile, "trial such as S1_Dataset/d1p01M")
	if err != nil {
		return nil, err
	}
	r := &Recordings{Names: []string{
		"frontal", "vertical", "lateral", "rssi", "phase", "frequency", "antenna1", "antenna2", "antenna3", "antenna4",
	}}
	for _, trial := range trials {
		previous := math.Inf(-1)
		err := eachLine(trial, func(line []byte) error {
			v, err := numbers(bytes.Split(line, []byte(",")), 9)
			if err != nil {
				return err
			}
			if err := advance(&previous, v[0]); err != nil {
				return err
			}
			antenna, err := code("antenna", v[4], 4)
			if err != nil {
				return err
			}
			activity, err := code("activity", v[8], len(olderActivities))
			if err != nil {
				return err
			}
			features := [10]float64{v[1], v[2], v[3], v[5], v[6], v[7]}
			features[5+antenna] = 1
			r.addRow(path.Base(trial.Name), v[0], features[:])
			r.addActivity(olderActivities, activity)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if math.IsInf(previous, -1) {
			return nil, noRows(trial)
		}
	}
	return r, nil
}

// advance moves a sequence's clock, which may stand still but not go back.
func advance(clock *float64, time float64) error {
	if math.IsNaN(time) || time < *clock {
		return fmt.Errorf("the time is %v, but it must be given and must not go back", time)
	}
	*clock = time
	return nil
}

func noRows(f archive.File) error { return fmt.Errorf("%q has no rows; it may be truncated", f.Name) }
