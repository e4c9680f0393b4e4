package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/spf13/cobra"

	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
	"github.com/pukit-go/pukit/pukit"
)

type eventsCommand struct {
	pukit.Events
	read      pukit.ReadOptions
	columns   pukit.Columns
	known     string
	threshold thresholdFlag
}

func newEventsCommand() *cobra.Command {
	var e eventsCommand
	cmd := &cobra.Command{
		Use:   "events MODEL FILE",
		Short: "List the events that a saved model finds in a log",
		Long: `Print CSV with a row for each event: its sequence, start, end, peak_probability, known, rows, first_row and last_row.
An event is known if it overlaps or closely follows one of --events, or a row that --label marks.`,
		Example: "  pukit events pumps.pukit log.csv --events incidents.csv > suspected.csv",
		Args:    exactArgs(2),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.run(cmd, args[0], args[1]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&e.known, "events", "", "a `FILE` of known events (sequence, start and perhaps end)")
	flags.StringVar(&e.columns.Label, "label", "", "the `COL` that marks the known positives, in place of --events")
	addPositiveFlag(cmd, &e.columns)
	flags.StringVar(&e.columns.Class, "truth", "", "the `COL` of true classes; the events' recall, precision and delay then go to standard error")
	flags.IntVar(&e.Shortest, "shortest", 0, "drop events of fewer `ROWS`")
	e.threshold.addTo(cmd, "the one that the model was saved with")
	addReadFlags(cmd, &e.read)
	return cmd
}

func (e *eventsCommand) run(cmd *cobra.Command, modelPath, path string) error {
	model, err := pukit.LoadModel(modelPath)
	if err = cmp.Or(err, e.threshold.parse()); err == nil {
		model, err = e.threshold.apply(model)
	}
	if err != nil {
		return err
	}
	frame, err := pukit.ReadFile(path, e.read)
	if err != nil {
		return err
	}
	data, err := e.data(cmd, model, frame)
	if err != nil {
		return err
	}
	events, err := e.Of(model, data)
	if err != nil {
		return err
	}
	if e.columns.Class != "" {
		scores, err := e.Score(model, data)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), scores)
	}
	columns := table.ColumnsOf(events)
	if err := e.respell(columns, path); err != nil {
		return err
	}
	return table.Write(cmd.OutOrStdout(), columns, ',')
}

// data reads the model's own columns as for prediction, and adds the labels and classes.
func (e *eventsCommand) data(cmd *cobra.Command, model *pukit.Model, frame dataframe.DataFrame) (*pukit.Data, error) {
	data, err := model.DataFrom(frame)
	if err != nil {
		return nil, err
	}
	printWarnings(cmd, data.Warnings())
	c := &e.columns
	if c.Sequence, c.Time = model.Order(); c.Label == "" && c.Class == "" && e.known == "" {
		return data, nil
	}
	used := append(data.Features(), c.Sequence, c.Time, c.Label, c.Class)
	c.Ignore = slices.DeleteFunc(frame.Names(), func(name string) bool { return table.FindName(used, name) >= 0 })
	if e.known == "" {
		return pukit.FromFrame(frame, *c)
	}
	if data, err = withEvents(frame, e.known, e.read, *c); err == nil {
		printWarnings(cmd, data.Warnings())
	}
	return data, err
}

// respell gives dates as the file has them, and not in ISO 8601 as the reader does.
func (e *eventsCommand) respell(events []table.Column, path string) error {
	n := len(events)
	start, end, first, last := &events[n-7], &events[n-6], events[n-2], events[n-1]
	if start.Kind != table.Text {
		return nil
	}
	read := e.read
	read.Text = append(read.Text, e.columns.Time)
	frame, err := pukit.ReadFile(path, read)
	if err != nil {
		return err
	}
	j := table.FindName(frame.Names(), e.columns.Time)
	written := table.ColumnAt(frame, j, e.columns.Time, frame.Types()[j])
	at := func(row float64) string { return written.Cell(int(row) - 1) }
	start.Texts, end.Texts = vec.Map(first.Numbers, at), vec.Map(last.Numbers, at)
	return nil
}
