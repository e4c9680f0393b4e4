package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pukit-go/pukit/internal/notebook"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Mark is the result of one exercise: correct, wrong, unsolved or error.
type Mark struct{ Lesson, Exercise, Result, Feedback string }

// A Marker puts students' functions into fresh copies of the lessons, and runs the checks there.
type Marker struct {
	Source  fs.FS
	Lessons []Lesson
	Runner  notebook.Runner
	Limit   time.Duration // for one exercise
}

// Mark marks a notebook of any name, which it leaves as it is.
func (m Marker) Mark(ctx context.Context, path string) ([]Mark, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	cells, err := notebook.CodeCells(content)
	if err != nil {
		return nil, fmt.Errorf("it is not a Jupyter notebook: %w", err)
	}
	own, broken := declarationsOf(vec.Map(cells, func(c notebook.Cell) string { return c.Source }))
	present := func(l Lesson) int {
		return vec.Count(vec.Map(l.exercises, func(e exercise) bool { return own[e.function] != "" || broken[e.function] != nil }))
	}
	lesson := slices.MaxFunc(m.Lessons, func(a, b Lesson) int { return present(a) - present(b) })
	if present(lesson) == 0 {
		return nil, errors.New("it holds no exercise of any lesson")
	}

	given, _ := declarationsOf(lesson.setUp)
	marks, run := make([]Mark, len(lesson.exercises)), slices.Clone(lesson.setUp)
	var tried []*Mark
	for i, e := range lesson.exercises {
		marks[i] = Mark{Lesson: lesson.Name, Exercise: e.function, Result: "unsolved"}
		switch {
		case broken[e.function] != nil:
			marks[i].Result, marks[i].Feedback = "error", broken[e.function].Error()
		case own[e.function] != "" && !strings.Contains(e.stub, own[e.function]):
			limit := fmt.Sprintf("time.AfterFunc(%d, func() { fmt.Println(%q); os.Exit(1) })", m.Limit, "It ran for over "+m.Limit.String()+".")
			tried, run = append(tried, &marks[i]), append(run, own.answer(e.function, given)+"\n\n%%\n"+limit+e.check)
		}
	}
	if tried == nil {
		return marks, nil
	}
	printed, err := m.run(ctx, run)
	if err != nil {
		return nil, err
	}
	for i, mark := range tried {
		mark.read(printed[len(lesson.setUp)+i])
	}
	return marks, nil
}

func (m Marker) run(ctx context.Context, cells []string) ([]string, error) {
	dir, err := os.MkdirTemp("", "pukit-mark-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := Handout(m.Source, dir); err != nil {
		return nil, err
	}
	// A top-level var can loop before an exercise's own limit is set.
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Minute+2*m.Limit, errors.New("it did not finish"))
	defer cancel()
	printed, err := m.Runner.Try(ctx, dir, cells)
	return printed, cmp.Or(context.Cause(ctx), err)
}

var (
	compileError = regexp.MustCompile(`main\.go:\d+:\d+: (.*)`)
	failure      = regexp.MustCompile(`(?m)^(panic: |pukit: |It ran for over ).*`)
)

// read goes by the last line, which is the check's own.
func (m *Mark) read(printed string) {
	printed = strings.TrimSpace(printed)
	m.Feedback = printed[strings.LastIndex(printed, "\n")+1:]
	switch {
	case strings.HasPrefix(m.Feedback, "Correct!"):
		m.Result, m.Feedback = "correct", ""
	case strings.HasPrefix(m.Feedback, "Not solved yet"):
		m.Feedback = ""
	case strings.HasPrefix(m.Feedback, "Not quite: "):
		m.Result = "wrong"
		m.Feedback, _, _ = strings.Cut(strings.TrimPrefix(m.Feedback, "Not quite: "), " Hint:")
	default:
		m.Result, m.Feedback = "error", cmp.Or(failure.FindString(printed), m.Feedback)
		if match := compileError.FindStringSubmatch(printed); match != nil {
			m.Feedback = "it does not compile: " + match[1]
		}
	}
}
