package sample

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gonum.org/v1/gonum/floats"

	"github.com/pukit-go/pukit/internal/parallel"
)

const (
	// mostTerms keeps the commonest. Rarer ones add little, and each costs the solver a kilobyte.
	mostTerms = 1 << 17
	// longestWord is in bytes. Longer runs are addresses or encoded data.
	longestWord = 100
)

// unspaced are the scripts that put no space between words. Each of their letters counts as a word, so pairs of words are pairs of letters.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// words yields a text's runs of letters and digits in lower case, and each currency sign and emoji. Model files depend on it.
func words(text string) iter.Seq[string] {
	text = strings.ToLower(norm.NFKC.String(text))
	return func(yield func(string) bool) {
		start, closed := -1, false
		for i, r := range text + " " {
			inWord, alone := 'a' <= r && r <= 'z' || '0' <= r && r <= '9', r == '$'
			if r >= utf8.RuneSelf {
				if unicode.IsMark(r) {
					continue
				}
				inWord = unicode.IsLetter(r) || unicode.IsNumber(r)
				alone = r >= 0xe00 && unicode.In(r, unspaced...) || !inWord && unicode.In(r, unicode.Sc, unicode.So)
			}
			if start >= 0 && (closed || alone || !inWord) {
				if i-start <= longestWord && !yield(text[start:i]) {
					return
				}
				start = -1
			}
			if start < 0 && (inWord || alone) {
				start, closed = i, alone
			}
		}
	}
}

// A lexicon numbers words from 1. A term is a word's number, or a pair of them in its two halves.
type lexicon struct {
	numbers map[string]uint64
	words   []string
}

func (l *lexicon) add(word string) uint64 {
	if l.numbers[word] == 0 {
		l.words = append(l.words, strings.Clone(word))
		l.numbers[l.words[len(l.words)-1]] = uint64(len(l.words))
	}
	return l.numbers[word]
}

func (l *lexicon) spell(term uint64) string {
	if first := term >> 32; first != 0 {
		return l.words[first-1] + " " + l.words[uint32(term)-1]
	}
	return l.words[term-1]
}

// appendTerms adds a text's words and pairs of words. number gives 0 for a word that is not known.
func appendTerms(terms []uint64, text string, number func(string) uint64) []uint64 {
	before := uint64(0)
	for word := range words(text) {
		n := number(word)
		if n != 0 {
			terms = append(terms, n)
		}
		if n != 0 && before != 0 {
			terms = append(terms, before<<32|n)
		}
		before = n
	}
	return terms
}

// learnTerms keeps the terms that occur in two or more different texts, with their inverse document frequencies.
func (c *EncodedColumn) learnTerms(texts []string) {
	l, counts := lexicon{numbers: map[string]uint64{}}, map[uint64]int32{}
	var terms []uint64
	for _, text := range texts {
		terms = appendTerms(terms[:0], text, l.add)
		slices.Sort(terms)
		for _, term := range slices.Compact(terms) {
			counts[term]++
		}
	}
	type counted struct {
		term  uint64
		texts int32
	}
	var kept []counted
	for term, n := range counts {
		if n >= 2 {
			kept = append(kept, counted{term, n})
		}
	}
	slices.SortFunc(kept, func(a, b counted) int { return cmp.Or(cmp.Compare(b.texts, a.texts), cmp.Compare(a.term, b.term)) })
	for _, k := range kept[:min(len(kept), mostTerms)] {
		c.Terms = append(c.Terms, l.spell(k.term))
		c.IDF = append(c.IDF, 1+math.Log(float64(1+len(texts))/float64(1+k.texts)))
	}
}

// tfidf gives each text that occurs a vector of length 1, of (1 + log count)·IDF for each term.
func (c EncodedColumn) tfidf(f Feature) (Feature, error) {
	if len(c.IDF) != len(c.Terms) {
		return f, fmt.Errorf("pukit: the model has %d weights for the %d terms of column %q; it is damaged, so fit it again", len(c.IDF), len(c.Terms), c.Name)
	}
	l, columns := lexicon{numbers: map[string]uint64{}}, make(map[uint64]int32, len(c.Terms))
	for j, spelled := range c.Terms {
		term := uint64(0)
		for word := range strings.SplitSeq(spelled, " ") {
			term = term<<32 | l.add(word)
		}
		columns[term] = int32(j)
	}
	f = f.usedLevels()
	basis := &Basis{Names: c.Terms, Vectors: make([]Vector, len(f.Levels)+1)}
	parallel.For(len(f.Levels), func(i int) {
		var found []int32
		for _, term := range appendTerms(nil, f.Levels[i], func(word string) uint64 { return l.numbers[word] }) {
			if j, known := columns[term]; known {
				found = append(found, j)
			}
		}
		basis.Vectors[i] = c.weigh(found)
	})
	encoded := Feature{Name: c.Name, Text: true, Basis: basis, Values: f.Values}
	return encoded.filled(basis.Usual()), nil
}

func (c EncodedColumn) weigh(found []int32) Vector {
	slices.Sort(found)
	v := Vector{Columns: slices.Clone(slices.Compact(slices.Clone(found)))}
	v.Values = make([]float64, len(v.Columns))
	for k, j := range v.Columns {
		count := 0
		for ; len(found) > 0 && found[0] == j; found = found[1:] {
			count++
		}
		if v.Values[k] = c.IDF[j]; count > 1 {
			v.Values[k] *= 1 + math.Log(float64(count))
		}
	}
	if length := floats.Norm(v.Values, 2); length > 0 {
		floats.Scale(1/length, v.Values)
	}
	return v
}
