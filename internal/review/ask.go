package review

import (
	"fmt"
	"slices"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/frames"
	"github.com/pukit-go/pukit/internal/sample"
	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// Ask puts rows to a person, batch after batch, and saves each answer before it shows the next row.
// It ends when they quit, when no row is left, or when a random sample is complete, and then shows the progress.
func (s Sheet) Ask(asker display.Asker) error {
	defer asker.Close()
	s.Options.Quiet = true
	for more := true; more; {
		asker.Tell(display.Plain("Choosing the next rows…"))
		waiting, err := s.Next()
		if err != nil {
			return err
		}
		sampled := slices.ContainsFunc(waiting, waitsInSample)
		if sampled {
			waiting = slices.DeleteFunc(waiting, func(e sample.Entry) bool { return !waitsInSample(e) })
		}
		quit, err := s.askBatch(asker, waiting)
		if err != nil {
			return err
		}
		more = !quit && !sampled && len(waiting) > 0
	}
	progress, err := s.Progress()
	if err == nil {
		progress.Warnings = slices.DeleteFunc(progress.Warnings, func(string) bool { return !progress.Estimated })
		asker.Tell(progress.View())
	}
	return err
}

func (s Sheet) askBatch(asker display.Asker, waiting []sample.Entry) (quit bool, err error) {
	sheets, err := s.saved()
	if err != nil {
		return false, err
	}
	done, err := frames.Listed(s.Data, sheets)
	if err != nil {
		return false, err
	}
	for done = slices.DeleteFunc(done, sample.Entry.Pending); len(waiting) > 0; {
		choice, err := asker.Ask(s.Options.Context, s.card(waiting, done))
		if err != nil || choice == display.Quit {
			return true, err
		}
		e := sample.Entry{Row: waiting[0].Row, Ticket: waiting[0].Ticket}
		switch {
		case choice != display.Undo:
			e.Answered, e.Positive, e.Skipped = choice != display.Skip, choice == display.Yes, choice == display.Skip
			done, waiting = append(done, e), waiting[1:]
		case len(done) > 0:
			e = sample.Entry{Row: done[len(done)-1].Row, Ticket: done[len(done)-1].Ticket}
			done, waiting = done[:len(done)-1], slices.Insert(waiting, 0, e)
		}
		if err := frames.SaveAnswers(s.Path, e); err != nil {
			return true, err
		}
	}
	return false, nil
}

// card shows the first waiting row whole, and no score, lest the model sway the answer.
func (s Sheet) card(waiting, done []sample.Entry) display.View {
	const mostCells = 100
	kind := "this batch"
	if waiting[0].Ticket.Band > 0 {
		kind = "the random sample"
	}
	card := display.Card{
		Title: fmt.Sprint("Row ", waiting[0].Row+1),
		Subtitle: fmt.Sprintf("%d answered, %d of them yes; %d to go in %s", vec.Count(vec.Map(done, func(e sample.Entry) bool { return e.Answered })),
			vec.Count(vec.Map(done, func(e sample.Entry) bool { return e.Positive })), len(waiting), kind),
	}
	pixels := map[string]bool{}
	for _, f := range s.Data.Features[:s.Data.Shape.Size()] {
		pixels[f.Name] = true
	}
	s.Shown = slices.DeleteFunc(slices.Clone(s.Shown), func(c table.Column) bool { return pixels[c.Name] })
	for _, c := range s.Shown[:min(len(s.Shown), mostCells)] {
		card.Add(c.Name, "%s", c.Cell(waiting[0].Row))
	}
	if frames.HasImages(s.Data) {
		card.Tables = []display.Table{{Columns: []display.Column{frames.ThumbnailColumn(s.Data, []int{waiting[0].Row}, 320)}}}
	}
	if len(s.Shown) > mostCells {
		card.Notes = []string{fmt.Sprintf("The sheet has its other %s.", display.Plural(len(s.Shown)-mostCells, "column"))}
	}
	return card.View()
}
