package table

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pukit-go/pukit/internal/atomicfile"
)

func TestWritingKeepsEveryDigit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	columns := []Column{{Name: "any"}, {Name: "large"}, {Name: "thousandths"}}
	for range 2000 {
		columns[0].Numbers = append(columns[0].Numbers, math.Float64frombits(rng.Uint64()))
		columns[1].Numbers = append(columns[1].Numbers, float64(rng.IntN(10))*1e17)
		columns[2].Numbers = append(columns[2].Numbers, float64(1001+2*rng.IntN(4))/1000)
	}
	for _, name := range []string{"a.csv", "a.tsv", "a.CSV.gz"} {
		path := filepath.Join(t.TempDir(), name)
		if err := WriteFile(path, columns, NoBest); err != nil {
			t.Fatal(err)
		}
		if frame, err := ReadFile(path, Options{}); err != nil || describe(ColumnsOf(frame)) != describe(columns) {
			t.Errorf("%s came back changed: %v", name, err)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	columns := []Column{
		{Name: "=name", Kind: Text, Texts: []string{"=1+1", "@x", "-5", "'=kept", "a;=b", ""}},
		{Name: "x", Numbers: []float64{-1, 2, 3, 4, 5, math.NaN()}},
	}
	var file strings.Builder
	if err := Write(&file, columns, ','); err != nil {
		t.Fatal(err)
	}
	if want := "'=name,x\n'=1+1,-1\n'@x,2\n-5,3\n''=kept,4\n\"a;=b\",5\nNaN,\n"; file.String() != want {
		t.Errorf("wrote %q, want %q", file.String(), want)
	}
	if back, err := Parse([]byte(file.String()), Options{}); err != nil || describe(back) != describe(columns) {
		t.Errorf("read back %s, %v", describe(back), err)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write([]byte("half"))
		return errors.Join(err, io.ErrShortWrite)
	})
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); !errors.Is(err, io.ErrShortWrite) || string(content) != "old" || len(files) != 1 {
		t.Errorf("got %v, with %q in one of %d files", err, content, len(files))
	}
}
