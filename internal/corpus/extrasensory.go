package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/internal/corpus/archive"
)

// ExtraSensoryFile matches the file of one user.
var ExtraSensoryFile = regexp.MustCompile(`\.features_labels\.csv$`)

// ExtraSensory reads a sequence a user, with Unix time and an outcome for each column "label:NAME".
// It keeps the first row of each clock interval of this many seconds, or every row if that is 0.
func ExtraSensory(a *archive.Archive, seconds float64) (*Recordings, error) {
	users, err := findAll(a, ExtraSensoryFile, "file UUID.features_labels.csv.gz")
	if err != nil {
		return nil, err
	}
	s := sensoryReader{seconds: seconds}
	for _, user := range users {
		if err := s.readUser(user); err != nil {
			return nil, err
		}
	}
	return &s.Recordings, nil
}

type sensoryReader struct {
	Recordings
	seconds          float64
	header           []string
	features, labels []int // positions in the header
}

func (s *sensoryReader) readUser(f archive.File) error {
	user := ExtraSensoryFile.ReplaceAllString(path.Base(f.Name), "")
	atHeader, clock := true, math.Inf(-1)
	err := eachLine(f, func(line []byte) error {
		if atHeader {
			atHeader = false
			return s.readHeader(strings.Split(strings.ReplaceAll(string(line), `"`, ""), ","))
		}
		// Most rows are passed over, so the timestamp is parsed before the rest.
		first, _, _ := bytes.Cut(line, []byte(","))
		timestamp, err := numbers([][]byte{first}, 1)
		if err != nil {
			return err
		}
		previous := clock
		if err := advance(&clock, timestamp[0]); err != nil {
			return err
		}
		whole := bytes.Count(line, []byte(",")) == len(s.header)-1
		if whole && s.seconds > 0 && math.Floor(clock/s.seconds) == math.Floor(previous/s.seconds) {
			return nil
		}
		return s.readRow(user, line)
	})
	if err == nil && math.IsInf(clock, -1) {
		return noRows(f)
	}
	return err
}

func (s *sensoryReader) readHeader(header []string) error {
	if s.header != nil {
		if !slices.Equal(header, s.header) {
			return errors.New("the columns differ from those of the first user")
		}
		return nil
	}
	if header[0] != "timestamp" {
		return fmt.Errorf("the first column is %.40q, not timestamp", header[0])
	}
	s.header = header
	for i, name := range header {
		switch {
		case slices.Index(header, name) != i:
			return fmt.Errorf("the column %.40q appears twice", name)
		case i == 0 || name == "label_source": // it gives away whether the row was labeled
		case strings.HasPrefix(name, "label:"):
			s.labels = append(s.labels, i)
		default:
			s.features, s.Names = append(s.features, i), append(s.Names, name)
		}
	}
	return nil
}

func (s *sensoryReader) readRow(user string, line []byte) error {
	values, err := numbers(bytes.Split(line, []byte(",")), len(s.header))
	if err != nil {
		return err
	}
	features := make([]float64, len(s.features))
	for j, i := range s.features {
		features[j] = values[i]
	}
	s.addRow(user, values[0], features)
	for _, i := range s.labels {
		reported, err := answer(s.header[i], values[i])
		if err != nil {
			return err
		}
		s.addAnswer(strings.TrimPrefix(s.header[i], "label:"), reported)
	}
	return nil
}
