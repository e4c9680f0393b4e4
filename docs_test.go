package source_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^)#\s\\]*)#?([^)\s\\]*)\)`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\d -]`)
)

func anchors(page []byte) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(string(page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, pattern := range []string{"*.md", "*/*.md", "*/*.ipynb"} {
		pages, err := filepath.Glob(pattern)
		if err != nil || len(pages) == 0 {
			t.Fatal("nothing matches ", pattern, err)
		}
		for _, page := range pages {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
				path, anchor := match[1], match[2]
				if anchor == "" && !strings.ContainsAny(path, "/.") || strings.Contains(path, "://") {
					continue // Go's generics in a cell, or another site
				}
				target := page
				if path != "" {
					target = filepath.Join(filepath.Dir(page), path)
				}
				if _, err := os.Stat(target); err != nil {
					t.Errorf("%s links to %s: %v", page, path, err)
				} else if linked, _ := os.ReadFile(target); anchor != "" && !slices.Contains(anchors(linked), anchor) {
					t.Errorf("%s links to %s#%s, which is no heading", page, path, anchor)
				}
			}
		}
	}
}
