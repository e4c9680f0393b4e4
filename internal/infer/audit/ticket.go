package audit

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
)

// A Ticket goes with a drawn row on its sheet. It says how the row was drawn, so that a sheet can be read without its model.
// It is written in a scrambled form that is tied to the row and the data, and tells the reader nothing of the score.
type Ticket struct {
	Plan uint32 // a hash of the bands
	Band uint8
	Size uint32 // of the band
}

// Ticket returns that of an unlabeled row.
func (p *Plan) Ticket(row int) Ticket {
	return Ticket{p.ID, uint8(p.band[row]), uint32(p.sizes[p.band[row]-1])}
}

// letters has no digits, lest a spreadsheet take a ticket for a number or a date.
var letters = strings.NewReplacer("0", "g", "1", "h", "2", "j", "3", "k", "4", "m", "5", "n", "6", "p", "7", "q", "8", "r", "9", "s")
var digits = strings.NewReplacer("g", "0", "h", "1", "j", "2", "k", "3", "m", "4", "n", "5", "p", "6", "q", "7", "r", "8", "s", "9")

const ticketBytes, zeros = 12, 3

func scramble(content []byte, row int, fingerprint string) []byte {
	key := sha256.Sum256(fmt.Append(nil, fingerprint, " ", row))
	subtle.XORBytes(content, content, key[:])
	return content
}

// Write gives the ticket's text for a row of the data with that fingerprint.
func (t Ticket) Write(row int, fingerprint string) string {
	content, _ := binary.Append(make([]byte, zeros), binary.BigEndian, t) // its size is fixed
	return letters.Replace(hex.EncodeToString(scramble(content, row, fingerprint)))
}

// ReadTicket reports false for the text of another row or other data.
func ReadTicket(text string, row int, fingerprint string) (t Ticket, ok bool) {
	content, err := hex.DecodeString(digits.Replace(strings.ToLower(text)))
	if err != nil || len(content) != ticketBytes {
		return t, false
	}
	rest, ok := bytes.CutPrefix(scramble(content, row, fingerprint), make([]byte, zeros))
	_, err = binary.Decode(rest, binary.BigEndian, &t)
	return t, ok && err == nil && t.Band >= 1 && t.Band <= bands && t.Size > 0
}
