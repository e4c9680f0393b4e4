package sample

import "cmp"

// An Entry is what the sheets say of one row. The entries of a sample are its one record of answers.
type Entry struct {
	Row                         int
	Ticket                      Ticket // zero for a row that the user picked
	Code                        string // the ticket as the sheet spells it
	Answered, Positive, Skipped bool
}

// Pending reports whether the row still waits to be read.
func (e Entry) Pending() bool { return !e.Answered && !e.Skipped }

// AsOffered compares entries by the order in which their rows were put on the sheets.
func AsOffered(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Ticket.Round, b.Ticket.Round), cmp.Compare(a.Ticket.Line, b.Ticket.Line))
}

// A Ticket says how a row came to be on a sheet, so that the sheet can be read without the model that chose it.
type Ticket struct {
	Round, Line int // counted from 1

	// The rest is 0 unless the row was drawn at random.
	Plan        int // a hash of the bands
	Band        int // counted from 1
	Size, Drawn int // the band's rows, and how many of them had been drawn by the end of the round
	Frame       int // the rows of all bands: those whose class was unknown
	Known       int // the positives outside the bands
	Rows        int // of the table
}

// A Draw is a random sample whose answers stand for the rows that were unread when it was drawn.
// Its counts are shares of the unlabeled rows, so that they hold for any part of the data.
type Draw struct {
	Read  float64 // had been checked before
	Found float64 // had been found positive before
	Look  int     // how many rounds of random rows have been answered in all
}
