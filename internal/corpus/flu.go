package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pukit-go/pukit/internal/corpus/archive"
)

// SocialEvolutionFile matches the file of symptom reports.
var SocialEvolutionFile = named("FluSymptoms.csv")

// symptoms maps outcomes to their columns, under each name a column is known by.
var symptoms = []struct{ outcome, column string }{
	{"cough", "sore.throat.cough"}, {"congestion", "runnynose.congestion.sneezing"}, {"fever", "fever"},
	{"nausea", "nausea.vomiting.diarrhea"}, {"sad", "sad.depressed"}, {"stressed", "open.stressed|often.stressed"},
}

// A phoneLog is a file of events, each with a person, a time and someone or something met.
type phoneLog struct {
	name, file, peer string
	amount, total    string // a column to add up, if any, and the name of its sum
}

var phoneLogs = []phoneLog{
	{"calls", "Calls", "dest.phone.hash", "duration", "seconds"},
	{"sms", "SMS", "dest.phone.hash", "incoming", "incoming"},
	{"proximity", "Proximity", "remote.user.id.if.known|remote.user.id", "", ""},
	{"wlan", "WLAN2?", "wireless.mac", "", ""},
}

const (
	surveyYear    = 2009 // the few reports dated otherwise come from wrong clocks
	secondsPerDay = 24 * 60 * 60
)

type personDay struct {
	person string
	day    int64 // since 1970
}

// SocialEvolution reads a sequence a person, with a row for every day from their first symptom report to their last.
// Time is in days since 1970. Outcomes are Unknown on days without a report. Features summarise the phone logs present.
func SocialEvolution(a *archive.Archive) (*Recordings, error) {
	reports, err := readReports(a)
	if err != nil {
		return nil, err
	}
	days := everyDay(reports)
	r := &Recordings{}
	rows := make([][]float64, len(days))
	for _, log := range phoneLogs {
		files, err := a.Find(regexp.MustCompile(`(^|/)` + log.file + `\.csv$`))
		if err != nil {
			return nil, err
		}
		if len(files) == 0 {
			continue
		}
		tallies, err := log.read(files[0], days)
		if err != nil {
			return nil, err
		}
		r.Names = append(r.Names, log.names()...)
		for i, day := range days {
			rows[i] = append(rows[i], tallies[day].features()[:len(log.names())]...)
		}
	}
	if r.Names == nil {
		return nil, errors.New("it holds none of Calls, SMS, Proximity and WLAN2 (.csv or .csv.bz2), so there are no features")
	}
	for i, day := range days {
		r.addRow(day.person, float64(day.day), rows[i])
		for j, symptom := range symptoms {
			reported := Unknown
			if report, ok := reports[day]; ok {
				reported = report[j]
			}
			r.addAnswer(symptom.outcome, reported)
		}
	}
	return r, nil
}

// readReports merges the reports of each day: a symptom counts if any of them has it.
func readReports(a *archive.Archive) (map[personDay][]Answer, error) {
	files, err := findAll(a, SocialEvolutionFile, "FluSymptoms.csv")
	if err != nil {
		return nil, err
	}
	var columns []string
	for _, symptom := range symptoms {
		columns = append(columns, symptom.column)
	}
	reports := map[personDay][]Answer{}
	err = eachEvent(files[0], columns, func(day personDay, at time.Time, fields []string) error {
		if at.Year() != surveyYear {
			return nil
		}
		if reports[day] == nil {
			reports[day] = bytes.Repeat([]byte{Unknown}, len(symptoms))
		}
		for j, field := range fields {
			value, err := amount(columns[j], field)
			if err != nil {
				return err
			}
			reported, err := answer(columns[j], value)
			if err != nil {
				return err
			}
			if reported == Yes || reports[day][j] == Unknown {
				reports[day][j] = reported
			}
		}
		return nil
	})
	if err == nil && len(reports) == 0 {
		err = fmt.Errorf("%q has no report from %d", files[0].Name, surveyYear)
	}
	return reports, err
}

// everyDay lists the reported days and those between them, by person in numeric order.
func everyDay(reports map[personDay][]Answer) []personDay {
	var days []personDay
	for _, next := range slices.SortedFunc(maps.Keys(reports), func(x, y personDay) int {
		return cmp.Or(cmp.Compare(len(x.person), len(y.person)), cmp.Compare(x.person, y.person), cmp.Compare(x.day, y.day))
	}) {
		if n := len(days); n > 0 && days[n-1].person == next.person {
			for day := days[n-1].day + 1; day < next.day; day++ {
				days = append(days, personDay{next.person, day})
			}
		}
		days = append(days, next)
	}
	return days
}

// tally is what one log says of one person's day.
type tally struct {
	events, atNight, total float64
	peers                  map[string]float64
}

func (l phoneLog) names() []string {
	names := []string{l.name + ":count", l.name + ":night", l.name + ":distinct", l.name + ":entropy"}
	if l.amount != "" {
		names = append(names, l.name+":"+l.total)
	}
	return names
}

func (t *tally) features() []float64 {
	var met, entropy float64
	counts := slices.Sorted(maps.Values(t.peers)) // a fixed order gives the same sum every time
	for _, count := range counts {
		met += count
	}
	for _, count := range counts {
		entropy -= count / met * math.Log(count/met)
	}
	return []float64{t.events, t.atNight, float64(len(counts)), entropy, t.total}
}

func (l phoneLog) read(f archive.File, days []personDay) (map[personDay]*tally, error) {
	tallies := make(map[personDay]*tally, len(days))
	for _, day := range days {
		tallies[day] = &tally{peers: map[string]float64{}}
	}
	columns := []string{l.peer}
	if l.amount != "" {
		columns = append(columns, l.amount)
	}
	return tallies, eachEvent(f, columns, func(day personDay, at time.Time, fields []string) error {
		t := tallies[day]
		if t == nil {
			return nil
		}
		t.events++
		if hour := at.Hour(); hour >= 22 || hour < 9 {
			t.atNight++
		}
		if fields[0] != "" {
			t.peers[fields[0]]++
		}
		if l.amount == "" {
			return nil
		}
		value, err := amount(l.amount, fields[1])
		if !math.IsNaN(value) {
			t.total += value
		}
		return err
	})
}

// amount reads a number or a truth value; an empty field is NaN.
func amount(column, field string) (float64, error) {
	switch strings.ToLower(field) {
	case "true":
		return 1, nil
	case "false":
		return 0, nil
	}
	values, err := numbers([][]byte{[]byte(field)}, 1)
	if err != nil {
		return 0, fmt.Errorf("%s is %.40q, not a number", column, field)
	}
	return values[0], nil
}

// eachEvent passes on the given columns of each row that names a person and a time.
func eachEvent(f archive.File, columns []string, use func(day personDay, at time.Time, fields []string) error) error {
	return f.Read(func(r io.Reader) error {
		buffered := bufio.NewReader(r)
		if start, _ := buffered.Peek(len(byteOrderMark)); bytes.Equal(start, byteOrderMark) {
			_, _ = buffered.Discard(len(byteOrderMark)) // just peeked
		}
		table := csv.NewReader(buffered)
		table.ReuseRecord = true
		positions, err := findColumns(table, append([]string{"user.id", "time|time.stamp"}, columns...))
		if err != nil {
			return err
		}
		fields := make([]string, len(positions))
		for {
			record, err := table.Read()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			for j, i := range positions {
				fields[j] = strings.TrimSpace(record[i])
			}
			if fields[0] == "" || fields[1] == "" {
				continue
			}
			at, err := time.Parse(time.DateTime, fields[1])
			if err != nil {
				err = fmt.Errorf("the time is %.40q, not YYYY-MM-DD HH:MM:SS", fields[1])
			} else {
				err = use(personDay{fields[0], at.Unix() / secondsPerDay}, at, fields[2:])
			}
			if err != nil {
				line, _ := table.FieldPos(0)
				return fmt.Errorf("line %d: %w", line, err)
			}
		}
	})
}

// findColumns reads the header. The files spell one name now with dots and now with underscores.
func findColumns(table *csv.Reader, columns []string) ([]int, error) {
	header, err := table.Read()
	if err != nil {
		return nil, fmt.Errorf("it has no header (%w)", err)
	}
	positions := make([]int, len(columns))
	for j, column := range columns {
		names := strings.Split(column, "|")
		positions[j] = slices.IndexFunc(header, func(name string) bool {
			return slices.Contains(names, strings.ReplaceAll(strings.TrimSpace(name), "_", "."))
		})
		if positions[j] < 0 {
			return nil, fmt.Errorf("it has no column %s", strings.Join(names, " or "))
		}
	}
	return positions, nil
}
