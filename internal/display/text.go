package display

import (
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Clean makes users' text safe to print on one line. Control characters, marks
// that reorder text and invalid bytes become visible escapes.
func Clean(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point):
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

// cleanLines is Clean for text that may have lines and tabs.
func cleanLines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

func escapeLines(s string) string { return html.EscapeString(cleanLines(s)) }

const ellipsis = "…"

// terminal measures text in columns, alike in every locale.
var terminal = &runewidth.Condition{StrictEmojiNeutral: true}

func columnsOf(s string) int { return terminal.StringWidth(s) }

// shorten cuts s to at most limit columns, the ellipsis included.
func shorten(s string, limit int) string { return terminal.Truncate(s, limit, ellipsis) }

func pad(s string, columns int, alignRight bool) string {
	if alignRight {
		return terminal.FillLeft(s, columns)
	}
	return terminal.FillRight(s, columns)
}
