package main

import (
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"path/filepath"
	"strings"
)

var sizes = types.SizesFor("gc", "amd64")

// source is package kernel's hand-written Go, with its types.
type source struct {
	files   *token.FileSet
	pkg     *types.Package
	info    *types.Info
	funcs   map[token.Pos]*ast.FuncDecl // by where their names stand
	kernels []*ast.FuncDecl
}

func loadSource(folder string) *source {
	s := &source{
		files: token.NewFileSet(),
		funcs: map[token.Pos]*ast.FuncDecl{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	check(err)
	stub, err := parser.ParseFile(s.files, "", "package kernel; func bestLevel() Level { return Go }", 0)
	check(err)
	files := []*ast.File{stub}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || strings.HasPrefix(filepath.Base(path), "generated_") {
			continue
		}
		file, err := parser.ParseFile(s.files, path, nil, parser.ParseComments)
		check(err)
		files = append(files, file)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				s.funcs[fn.Name.Pos()] = fn
				if directive(fn) != "" {
					s.kernels = append(s.kernels, fn)
				}
			}
		}
	}
	config := types.Config{Importer: importer.ForCompiler(s.files, "source", nil), Sizes: sizes}
	s.pkg, err = config.Check("kernel", s.files, files, s.info)
	check(err)
	return s
}

// directive returns what follows //kernel: in a function's comment.
func directive(fn *ast.FuncDecl) string {
	if fn.Doc == nil {
		return ""
	}
	if word, ok := strings.CutPrefix(fn.Doc.List[len(fn.Doc.List)-1].Text, "//kernel:"); ok {
		return word
	}
	return ""
}

func (s *source) signature(fn *ast.FuncDecl) *types.Signature {
	return s.info.Defs[fn.Name].Type().(*types.Signature)
}

// size returns the bytes that a named type takes.
func (s *source) size(name string) int {
	return int(sizes.Sizeof(s.pkg.Scope().Lookup(name).Type()))
}

// offset returns where a field lies in a named struct.
func (s *source) offset(name, field string) int {
	_, offset, _ := findField(s.pkg.Scope().Lookup(name).Type(), field)
	return offset
}

func findField(of types.Type, name string) (index, offset int, typ types.Type) {
	var fields []*types.Var
	for field := range of.Underlying().(*types.Struct).Fields() {
		if fields = append(fields, field); field.Name() == name {
			index = len(fields) - 1
			return index, int(sizes.Offsetsof(fields)[index]), field.Type()
		}
	}
	log.Fatalf("%v has no field %s", of, name)
	return 0, 0, nil
}

func (s *source) unsupported(what ast.Node) {
	log.Fatalf("%v: this %T cannot be compiled to vector code", s.files.Position(what.Pos()), what)
}

// number returns the value of a named integer constant.
func (s *source) number(name string) int {
	n, _ := constant.Int64Val(s.pkg.Scope().Lookup(name).(*types.Const).Val())
	return int(n)
}
