package course

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// declared holds top-level declarations as source, by name. Methods go with their type.
type declared map[string]string

var (
	magic      = regexp.MustCompile(`(?m)^[%!].*$`)
	identifier = regexp.MustCompile(`[\pL_][\pL\d_]*`)
	receiver   = regexp.MustCompile(`^func \((?:\w+ )?\*?(\w+)`)
)

// declarationsOf also returns the syntax errors, by the functions of the cells that have them.
func declarationsOf(cells []string) (all declared, broken map[string]error) {
	all, broken = declared{}, map[string]error{}
	for _, cell := range cells {
		text, _ := split(cell)
		text = "package p; " + magic.ReplaceAllString(text, "")
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			for _, match := range function.FindAllStringSubmatch(cell, -1) {
				broken[match[1]] = errors.New("syntax error at " + err.Error())
			}
			continue
		}
		for _, d := range file.Decls {
			source := text[d.Pos()-1 : d.End()-1]
			if match := receiver.FindStringSubmatch(source); match != nil {
				all[match[1]] += "\n" + source
			} else {
				for _, name := range namesOf(d) {
					all[name] = source
					delete(broken, name)
				}
			}
		}
	}
	return all, broken
}

func namesOf(d ast.Decl) (names []string) {
	ast.Inspect(d, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			names = append(names, n.Name.Name)
		case *ast.TypeSpec:
			names = append(names, n.Name.Name)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		}
		return node == d
	})
	return names
}

// answer returns a function with the helpers that it needs. It leaves out what the lesson declares, so that a student's changes to that do not count.
func (own declared) answer(function string, lesson declared) string {
	parts := []string{own[function]}
	for i := 0; i < len(parts); i++ {
		for _, name := range identifier.FindAllString(parts[i], -1) {
			if own[name] != "" && lesson[name] == "" && !slices.Contains(parts, own[name]) {
				parts = append(parts, own[name])
			}
		}
	}
	return strings.Join(parts, "\n\n")
}
