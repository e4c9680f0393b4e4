package explore_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/pukit-go/pukit/datasets"
	"github.com/pukit-go/pukit/internal/display"
	"github.com/pukit-go/pukit/pukit"
	"github.com/pukit-go/pukit/pukit/explore"
)

const hostile = "</code><script>alert(1)</script> `x` $a$ [l](u) \"\\\n%%\n!touch owned"

// table has 600 rows, of which 200 are positive and 100 labeled, in the columns x1, x2, label and class.
func table(gap float64) dataframe.DataFrame {
	data := pukit.Must(datasets.Gaussians{Gap: gap, Positives: 200, Negatives: 400}.Load())
	return pukit.Must(pukit.Label(data, 1, pukit.AtRandom{Frequency: 0.5})).Frame()
}

func Example() {
	report := pukit.Must(explore.Run(table(5), pukit.Columns{Label: "label", Ignore: []string{"class"}}))
	fmt.Println(report.Diagnosis.Verdict)
	fmt.Printf("prior %.1f; the likeliest rows are truly %v\n", report.Tuning.Model.Prior(), slices.Compact(report.Likeliest.Col("class").Float()))
	// Output:
	// The labels look random: no check found a fault, though a mild bias would pass unseen.
	// prior 0.3; the likeliest rows are truly [1]
}

func expectIn(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from\n%.3000s", phrase, text)
		}
	}
}

func TestAReportShowsItsFiguresAndKeepsNamesAsText(t *testing.T) {
	report := pukit.Must(explore.Run(table(4).Rename(hostile, "x1"), pukit.Columns{Label: "label", Class: "class"}))
	view, _ := display.Of(report)
	if figures := strings.Count(view.HTML, "<img "); figures != 5 || strings.Contains(view.HTML, "<script") {
		t.Errorf("the page has %d figures, and a script: %t", figures, strings.Contains(view.HTML, "<script"))
	}
	expectIn(t, view.HTML, "&lt;script&gt;")
	changes := pukit.Must(report.Sensitivity.Changes())
	expectIn(t, report.Conclusion().String(), "100 of the 600 rows", "tell positives from negatives well",
		fmt.Sprintf("and %d rows (", changes.Nrow()), "the share of positives is 33%")
}

func TestAPriorThatTheLabelsRefuteIsNoPerfectScore(t *testing.T) {
	data := pukit.Must(pukit.FromFrame(table(4), pukit.Columns{Label: "label", Ignore: []string{"class"}}))
	report := explore.Report{Data: data, Tuning: pukit.Must(pukit.Tune{Learners: []pukit.Learner{pukit.MLR{Prior: 0.7}}}.Run(data))}
	expectIn(t, report.Conclusion().String(), "how good it is cannot be told")
	expectIn(t, strings.Join(report.Tuning.Warnings, " "), "a ceiling and no measurement")
}

func TestTheConclusionOwnsUpToATableWithNoSignal(t *testing.T) {
	data := pukit.Must(pukit.FromFrame(table(1e-9), pukit.Columns{Label: "label", Ignore: []string{"class"}}))
	report := explore.Report{Data: data, Tuning: pukit.Must(pukit.Tune{Learners: []pukit.Learner{pukit.MLR{Prior: 0.3}}}.Run(data))}
	expectIn(t, report.Conclusion().String(), "No learner is clearly better than guessing")
}

func TestTooFewLabelsAreRefused(t *testing.T) {
	frame := table(4).Mutate(series.New(append([]int{1, 1}, make([]int, 598)...), series.Int, "label"))
	_, err := explore.Run(frame, pukit.Columns{Label: "label"})
	expectIn(t, fmt.Sprint(err), "explore: 2 of 600 rows are labeled")
}

func TestPriorsAroundAnyEstimateCanBeFitted(t *testing.T) {
	data := pukit.Must(pukit.FromFrame(table(4), pukit.Columns{Label: "label", Class: "class"}))
	for _, estimate := range []float64{100.0 / 600, 0.3, 0.999999} {
		prior := explore.StartingPrior(pukit.Diagnosis{Prior: pukit.PriorEstimate{Prior: estimate}}, data)
		sweep := pukit.Sweep{Learners: []pukit.Learner{pukit.MLR{}}, Over: explore.PriorsAround(prior, data), Seeds: 1}
		if errors := pukit.Must(sweep.Run(data)).Frame().Col("error").Records(); len(errors) < 4 || strings.Join(errors, "") != "" {
			t.Errorf("around %v the fits gave %q", estimate, errors)
		}
	}
}

// sources returns each cell's text by its id.
func sources(t *testing.T, content []byte) map[string]string {
	t.Helper()
	var notebook struct {
		Cells []struct {
			ID     string
			Source any
		}
	}
	if err := json.Unmarshal(content, &notebook); err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, cell := range notebook.Cells {
		lines, split := cell.Source.([]any)
		if !split {
			lines = []any{cell.Source}
		}
		texts[cell.ID] = fmt.Sprint(lines...)
	}
	return texts
}

func notebookOn(t *testing.T, name, label string) map[string]string {
	t.Helper()
	dir := t.TempDir()
	if err := pukit.WriteFile(filepath.Join(dir, name), table(4).Rename(label, "label")); err != nil {
		t.Fatal(err)
	}
	columns := pukit.Columns{Label: label, Class: "class"}
	return sources(t, pukit.Must(explore.Notebook(filepath.Join(dir, name), pukit.ReadOptions{}, columns, filepath.Join(dir, "new", "folder"))))
}

func TestNamesStayTextInTheNotebook(t *testing.T) {
	name, label := strings.ReplaceAll(hostile, "/", "")+".csv", strings.ReplaceAll(hostile, "\n", " ")
	cells := notebookOn(t, name, label)
	title, _, _ := strings.Cut(cells["title"], "\n")
	if inner := strings.TrimPrefix(strings.TrimSuffix(title, "</code>"), "# Report on <code>"); strings.ContainsAny(inner, "<>`$[]\\*_!") {
		t.Errorf("the title is %q", title)
	}
	declarations, _, _ := strings.Cut(cells["data"], "\n%%\n")
	var texts []string
	ast.Inspect(pukit.Must(parser.ParseFile(token.NewFileSet(), "", "package main\n"+declarations, 0)), func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			texts = append(texts, pukit.Must(strconv.Unquote(literal.Value)))
		}
		return true
	})
	if !slices.Contains(texts, "../../"+name) || !slices.Contains(texts, label) {
		t.Errorf("the first cell's strings are %q", texts)
	}
}

func TestTheSampleNotebookMakesTheCommandsCalls(t *testing.T) {
	sample := sources(t, pukit.Must(os.ReadFile("../../notebooks/explore.ipynb")))
	for id, want := range notebookOn(t, "table.csv", "label") {
		if id != "title" && id != "data" && id != "likeliest" && sample[id] != want {
			t.Errorf("cell %s of notebooks/explore.ipynb should be\n%s", id, want)
		}
	}
}
