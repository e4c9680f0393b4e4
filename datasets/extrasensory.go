package datasets

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pukit-go/pukit/internal/corpus"
	"github.com/pukit-go/pukit/internal/corpus/archive"
	"github.com/pukit-go/pukit/pukit"
)

// ExtraSensory holds 225 phone and watch features, some missing, of 60 people who reported what they
// were doing when they chose to. Each person is a sequence. The download has 225 MB.
type ExtraSensory struct {
	// Task is the positive class: walking (also for ""), sitting, sleeping or lying, as in the DeepSPU
	// paper, or any of the publisher's 51 labels by its name, such as BICYCLING.
	Task string
	// Minutes thins the rows to the first in each clock interval of this length.
	// 0 means 10, as in the paper, and 1 keeps every row.
	Minutes int
	Path    string // the publisher's zip or a folder; "" means to find or download it
}

var extraSensory = &source{
	about: About{
		Name:    "ExtraSensory",
		Address: "http://extrasensory.ucsd.edu/",
		Citation: `Y. Vaizman, K. Ellis, G. Lanckriet, "Recognizing Detailed Human Context In-the-Wild from ` +
			`Smartphones and Smartwatches", IEEE Pervasive Computing 16(4):62-74, 2017.`,
		Terms: "The publisher calls the data public and requires the citation; a third party gives the licence as CC BY-NC-SA 4.0 (non-commercial).",
	},
	folder:   "extrasensory",
	archives: []string{"ExtraSensory.per_uuid_features_labels.zip", "thirty-users-10min.zip"},
	marker:   corpus.ExtraSensoryFile,
	expanded: 2 << 30,
	packed:   512 << 20,
	addresses: []address{{
		"http://extrasensory.ucsd.edu/data/primary_data_files/ExtraSensory.per_uuid_features_labels.zip",
		"412d307bdf54a60dff81a705c2f25833889a46dca64a184e3b588ad99c69cb56",
	}},
}

var extraSensoryTasks = map[string]string{"walking": "FIX_walking", "sitting": "SITTING", "sleeping": "SLEEPING", "lying": "LYING_DOWN"}

// About gives the source, citation and terms.
func (ExtraSensory) About() About { return extraSensory.about }

// Load takes the reports as the true classes, with a row that has no report as negative.
func (e ExtraSensory) Load() (*pukit.Data, error) {
	p, err := e.problem()
	if err != nil {
		return nil, err
	}
	return p.data()
}

// Natural returns the data as people labeled it, split by person. In the training part a row is labeled if
// the activity was reported; the other rows, reported or not, are unlabeled, and there are no true classes.
// The held-out parts keep only the rows with a report, and take that as the true class.
func (e ExtraSensory) Natural(split pukit.Split) (pukit.Parts, error) {
	p, err := e.problem()
	if err != nil {
		return pukit.Parts{}, err
	}
	return p.natural(split)
}

func (e ExtraSensory) problem() (problem, error) {
	if e.Minutes < 0 {
		return problem{}, fmt.Errorf("datasets: Minutes is %d; give 1 for every row, or more to thin them", e.Minutes)
	}
	seconds := 60 * float64(cmp.Or(e.Minutes, 10))
	if e.Minutes == 1 {
		seconds = 0 // rows are about a minute apart, but two can share one
	}
	recordings, err := read(extraSensory, e.Path, fmt.Sprint(seconds), func(a *archive.Archive) (*corpus.Recordings, error) {
		return corpus.ExtraSensory(a, seconds)
	})
	if err != nil {
		return problem{}, err
	}
	task := strings.TrimPrefix(cmp.Or(e.Task, "walking"), "label:")
	for outcome := range recordings.Outcomes {
		if strings.EqualFold(outcome, cmp.Or(extraSensoryTasks[strings.ToLower(task)], task)) {
			return newProblem(recordings, []string{outcome}), nil
		}
	}
	return problem{}, fmt.Errorf("datasets: ExtraSensory has no Task %q; choose one of %s, or of this copy's labels: %s",
		e.Task, sortedNames(extraSensoryTasks), sortedNames(recordings.Outcomes))
}
