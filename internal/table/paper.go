package table

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/internal/vec"
)

// Best says which result of each column is set in bold.
type Best int

// The choices.
const (
	NoBest Best = iota
	Highest
	Lowest
)

// A markup is a language in which papers set tables.
type markup struct {
	escape     *strings.Replacer
	bold       string // a format
	row        func(cells []string) string
	head       func(names string, numeric []bool) string
	foot, sign string
}

var latex = markup{
	escape: strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "_", `\_`, "%", `\%`, "~", `\textasciitilde{}`,
		"^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "[", "{[}", "]", "{]}", "*", "{*}", "±", `$\pm$`, "--", "-{}-"),
	bold: `\textbf{%s}`, sign: "$-$", foot: "\\bottomrule\n\\end{tabular}\n",
	row: func(cells []string) string { return strings.Join(cells, " & ") + ` \\` + "\n" },
	head: func(names string, numeric []bool) string {
		return `\begin{tabular}{` + strings.Join(vec.Map(numeric, either("r", "l")), "") + "}\n\\toprule\n" + names + "\\midrule\n"
	},
}

var markdown = markup{
	escape: strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "]", `\]`, "<", "&lt;", "&", "&amp;", "$", `\$`, "~", `\~`),
	bold:   "**%s**", sign: "-",
	row: markdownRow,
	head: func(names string, numeric []bool) string {
		return names + markdownRow(vec.Map(numeric, either("---:", "---")))
	},
}

func markdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func either(yes, no string) func(bool) string {
	return func(choice bool) string { return map[bool]string{true: yes, false: no}[choice] }
}

func (m markup) write(w io.Writer, columns []Column, best Best) error {
	set, numeric := make([][]string, len(columns)), make([]bool, len(columns))
	for j, c := range columns {
		if j == 0 { // it names the rows
			set[j], numeric[j] = m.cells(c, NoBest)
		} else {
			set[j], numeric[j] = m.cells(c, best)
		}
	}
	var text strings.Builder
	text.WriteString(m.head(m.row(vec.Map(columns, func(c Column) string { return m.escape.Replace(display.Clean(c.Name)) })), numeric))
	for row := range columns[0].Len() {
		text.WriteString(m.row(vec.Map(set, func(cells []string) string { return cells[row] })))
	}
	_, err := io.WriteString(w, text.String()+m.foot)
	return err
}

// cells also reports whether the column holds results: numbers, or means with their deviations. Those that look alike are all best.
func (m markup) cells(c Column, best Best) (cells []string, numeric bool) {
	if cells = slices.Clone(c.Cells()); c.Kind == Number {
		cells = display.Numbers(c.Numbers)
	}
	merits, numeric := make([]float64, len(cells)), c.Kind != Bool
	for row, cell := range cells {
		mean, _, _ := strings.Cut(cell, " ± ")
		v, ok := ParseNumber(mean)
		if merits[row], cells[row] = v, m.escape.Replace(display.Clean(cell)); best == Lowest {
			merits[row] = -v
		}
		switch {
		case c.Missing(row):
			merits[row], cells[row] = math.Inf(-1), ""
		case !ok:
			numeric = false
		case cell[0] == '-':
			cells[row] = m.sign + cells[row][1:]
		}
	}
	if numeric && best != NoBest && len(cells) > 0 {
		for row, top := 0, slices.Max(merits); row < len(cells); row++ {
			if merits[row] == top && cells[row] != "" {
				cells[row] = fmt.Sprintf(m.bold, cells[row])
			}
		}
	}
	return cells, numeric
}
