package compile

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/ir"
)

// Source is a package's hand-written Go, with its types.
type Source struct {
	Package *types.Package
	Kernels []Kernel

	files *token.FileSet
	info  *types.Info
	funcs map[types.Object]*ast.FuncDecl
}

// Kernel is a function with a //kernel: directive.
type Kernel struct {
	*ast.FuncDecl
	Signature *types.Signature
	// Twin is set if its vector code is written by hand, and Exact if it must give the same bits on every CPU.
	Twin, Exact bool
}

// Exported returns the name of the generated function that runs the kernel.
func (k Kernel) Exported() string { return strings.ToUpper(k.Name.Name[:1]) + k.Name.Name[1:] }

const directivePrefix = "//kernel:"

func isDirective(line *ast.Comment) bool { return strings.HasPrefix(line.Text, directivePrefix) }

// Load parses and type-checks files. It supplies stand-ins for what the generated files define.
func Load(paths []string) (*Source, error) {
	s := &Source{
		files: token.NewFileSet(),
		funcs: map[types.Object]*ast.FuncDecl{},
		info: &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
	}
	var files []*ast.File
	generated := "package kernel; func bestLevel() Level { return Go }"
	for _, path := range paths {
		file, err := parser.ParseFile(s.files, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, isDirective) {
				if k := (Kernel{FuncDecl: fn}); fn.Recv == nil && fn.Type.TypeParams == nil && !fn.Name.IsExported() {
					generated += fmt.Sprintf("; var %s = %s", k.Exported(), fn.Name)
				}
			}
		}
	}
	stub, err := parser.ParseFile(s.files, "", generated, 0)
	if err != nil {
		return nil, err
	}
	files = append(files, stub)
	config := types.Config{Importer: importer.ForCompiler(s.files, "gc", exportData), Sizes: ir.Sizes}
	s.Package, err = config.Check("kernel", s.files, files, s.info)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				if err := s.addFunc(fn); err != nil {
					return nil, err
				}
			}
		}
	}
	return s, nil
}

// exportData opens what the go command has compiled of a package.
func exportData(path string) (io.ReadCloser, error) {
	file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func (s *Source) addFunc(fn *ast.FuncDecl) error {
	s.funcs[s.info.Defs[fn.Name]] = fn
	if fn.Doc == nil {
		return nil
	}
	for _, line := range fn.Doc.List {
		directive, ok := strings.CutPrefix(line.Text, directivePrefix)
		switch {
		case !ok:
			continue
		case directive != "lanes" && directive != "lanes exact" && directive != "twin" && directive != "twin exact":
			return s.Errorf(line, `the directives are "lanes" and "twin", which "exact" may follow`)
		case fn.Recv != nil || fn.Type.TypeParams != nil || fn.Name.IsExported():
			return s.Errorf(fn, "a kernel is an unexported function without type parameters")
		}
		s.Kernels = append(s.Kernels, Kernel{
			FuncDecl: fn, Signature: s.info.Defs[fn.Name].Type().(*types.Signature),
			Twin: strings.HasPrefix(directive, "twin"), Exact: strings.HasSuffix(directive, "exact"),
		})
	}
	return nil
}

// Errorf returns an error that starts with a file, line and column.
func (s *Source) Errorf(at ast.Node, format string, args ...any) error {
	return fmt.Errorf("%v: %s", s.files.Position(at.Pos()), fmt.Sprintf(format, args...))
}
