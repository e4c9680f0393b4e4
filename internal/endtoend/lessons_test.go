package endtoend

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pukit-go/pukit/internal/notebook/notebooktest"
)

// claimTools is declared in a lesson's first cell, for the claims to call.
const claimTools = `func claim(words string, holds bool) { fmt.Printf("\n%v: %s\n", holds, words) }

func near(value, target, margin float64) bool { return math.Abs(value-target) <= margin }

`

// spreadTool stands before a lesson's check, and says whether one constant would pass all its tries.
const spreadTool = `
func checkSpread(hint string, margin float64, tries ...try) {
	byWant := func(a, b try) int { return cmp.Compare(a.want, b.want) }
	fmt.Println("a constant fails:", slices.MaxFunc(tries, byWant).want-slices.MinFunc(tries, byWant).want > 2*margin)
	check(hint, margin, tries...)
}
`

var (
	claimCall    = regexp.MustCompile(`\bclaim\("([^"]+)"`)
	claimHeading = regexp.MustCompile(`(?m)^-- (\S+) --\n`)
	function     = regexp.MustCompile(`(?ms)^func (\w+)\(.*?^}`)
)

// A lesson is a tutorial with what is needed to mark it.
type lesson struct {
	cells     []lessonCell
	solutions map[string]string // the code of a function, by its name
	claims    map[string]string // statements that end a cell, by the cell's id
	prose     string            // of the lesson and its solutions
}

type lessonCell struct {
	ID      string
	Kind    string `json:"cell_type"`
	Source  []string
	Outputs []struct{ Data map[string]json.RawMessage }
}

func (c lessonCell) isExercise() bool { return strings.HasPrefix(c.ID, "exercise-") }

// TestLessons runs each lesson once, offline, with its solutions filled in and its claims checked.
func TestLessons(t *testing.T) {
	runner, dir := newWorkspace(t)
	for _, path := range lessonsIn(t, dir) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			l := readLesson(t, path)
			notebooktest.Write(t, path, l.solved()...)
			must(t, runner.Execute(t.Context(), path, path))
			for i, printed := range notebooktest.Printed(t, path) {
				cell := l.cells[i]
				if cell.isExercise() && !strings.Contains(printed, "Correct!") {
					t.Errorf("%s does not accept its solution:\n%s", cell.ID, printed)
				}
				if cell.isExercise() && !strings.Contains(printed, "a constant fails: true") {
					t.Errorf("%s can be passed by a constant:\n%s", cell.ID, printed)
				}
				for _, call := range claimCall.FindAllStringSubmatch(l.claims[cell.ID], -1) {
					if !strings.Contains(printed, "\ntrue: "+call[1]+"\n") {
						t.Errorf("cell %q does not bear out %q:\n%s", cell.ID, call[1], printed)
					}
				}
			}
		})
	}
}

// TestSavedLessons checks the lessons as students get them: executed, illustrated, unsolved, and saying what is claimed.
func TestSavedLessons(t *testing.T) {
	for _, path := range lessonsIn(t, repository) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			l, printed := readLesson(t, path), notebooktest.Printed(t, path)
			var figures, exercises, claimed int
			for i, cell := range l.cells {
				if cell.Kind == "code" && len(cell.Outputs) == 0 {
					t.Errorf("cell %q shows no result", cell.ID)
				}
				for _, output := range cell.Outputs {
					if output.Data["image/png"] != nil || strings.Contains(string(output.Data["text/html"]), "data:image/png") {
						figures++
					}
				}
				if cell.isExercise() {
					exercises++
					if !strings.Contains(printed[i], "Not solved yet") {
						t.Errorf("%s should be saved unsolved, but printed %q", cell.ID, printed[i])
					}
				}
				if l.claims[cell.ID] != "" {
					claimed++
				}
				for _, call := range claimCall.FindAllStringSubmatch(l.claims[cell.ID], -1) {
					if !strings.Contains(l.prose, call[1]) {
						t.Errorf("the lesson no longer says %q: fix the claim", call[1])
					}
				}
			}
			if figures < 2 || exercises == 0 || exercises != len(l.solutions) {
				t.Errorf("%d figures, %d exercises and %d solutions", figures, exercises, len(l.solutions))
			}
			if claimed == 0 || claimed != len(l.claims) {
				t.Errorf("claims name %d cells, of which the lesson has %d", len(l.claims), claimed)
			}
		})
	}
}

func lessonsIn(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "tutorials", "*.ipynb"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatalf("%s has no lessons", dir)
	}
	return paths
}

func readLesson(t *testing.T, path string) lesson {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	var saved struct{ Cells []lessonCell }
	must(t, json.Unmarshal(content, &saved))
	name := strings.TrimSuffix(filepath.Base(path), ".ipynb")
	l := lesson{cells: saved.Cells, solutions: map[string]string{}, claims: map[string]string{}}

	l.prose = readFile(t, filepath.Join(filepath.Dir(path), "solutions", name+".md"))
	for _, match := range function.FindAllStringSubmatch(l.prose, -1) {
		l.solutions[match[1]] = match[0]
	}
	for _, cell := range l.cells {
		if cell.Kind == "markdown" {
			l.prose += strings.Join(cell.Source, "")
		}
	}

	claims := readFile(t, filepath.Join("testdata", "claims", name+".txt"))
	sections := claimHeading.Split(claims, -1)[1:]
	for i, heading := range claimHeading.FindAllStringSubmatch(claims, -1) {
		l.claims[heading[1]] += sections[i]
	}
	return l
}

// solved returns the cells for notebooktest.Write. Claims join the cell that they speak
// of, where they can read its variables and cost no further compiling.
func (l lesson) solved() []string {
	cells, tools := make([]string, len(l.cells)), claimTools
	for i, cell := range l.cells {
		code := strings.Join(cell.Source, "")
		if cell.Kind != "code" {
			cells[i] = "# " + cell.ID
			continue
		}
		if cell.isExercise() {
			code = function.ReplaceAllStringFunc(code, func(unsolved string) string {
				if solution, found := l.solutions[function.FindStringSubmatch(unsolved)[1]]; found {
					return solution
				}
				return unsolved
			})
			code, tools = strings.Replace(code, "\ncheck(", "\ncheckSpread(", 1), spreadTool
		}
		cells[i] = strings.Replace(code, "\n%%\n", "\n"+tools+"%%\n", 1) + "\n" + l.claims[cell.ID]
		tools = ""
	}
	return cells
}
