package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"strings"
)

// entry is a kernel as its callers see it.
type entry struct {
	decl *ast.FuncDecl
	// checks holds lengths that the lane count, rounded up to whole vectors, must not exceed.
	checks []string
}

// dispatchers returns the Go file that exports each kernel, for builds with or without assembly.
func dispatchers(entries []entry, vector bool) []byte {
	var out strings.Builder
	if vector {
		fmt.Fprintf(&out, "%s//go:build %s\n\npackage kernel\n\nimport \"golang.org/x/sys/cpu\"\n\n", banner, vectorTag)
		out.WriteString("// Vector is whether the kernels run as AVX2. Tests clear it to run their Go.\n")
		out.WriteString("var Vector = cpu.X86.HasAVX2 && cpu.X86.HasFMA\n")
	} else {
		fmt.Fprintf(&out, "%s//go:build !(%s)\n\npackage kernel\n\n", banner, vectorTag)
		out.WriteString("// Vector is whether the kernels run as AVX2, which this build lacks.\nvar Vector = false\n")
	}
	for _, e := range entries {
		e.print(&out, vector)
	}
	text, err := format.Source([]byte(out.String()))
	check(err)
	return text
}

func (e entry) print(out *strings.Builder, vector bool) {
	name := e.decl.Name.Name
	exported := strings.ToUpper(name[:1]) + name[1:]
	signature := strings.TrimPrefix(types.ExprString(e.decl.Type), "func")
	var args []string
	for _, field := range e.decl.Type.Params.List {
		for _, arg := range field.Names {
			args = append(args, arg.Name)
		}
	}
	call := func(target string) string {
		text := fmt.Sprintf("%s(%s)", target, strings.Join(args, ", "))
		if e.decl.Type.Results != nil {
			return "return " + text
		}
		return text + "\nreturn"
	}

	doc := exported + strings.TrimPrefix(strings.TrimSpace(e.decl.Doc.Text()), name)
	fmt.Fprintf(out, "\n// %s\nfunc %s%s {\n", strings.ReplaceAll(doc, "\n", "\n// "), exported, signature)
	if vector {
		// Go's own bounds checks take over where the assembly would overrun.
		fits := "Vector"
		for _, limit := range e.checks {
			fits += fmt.Sprintf(" && n <= %s", limit)
		}
		fmt.Fprintf(out, "if %s {\n%s\n}\n", fits, call(name+"AVX2"))
	}
	fmt.Fprintf(out, "%s\n}\n", strings.TrimSuffix(call(name), "\nreturn"))
	if vector {
		fmt.Fprintf(out, "\n//go:noescape\nfunc %sAVX2%s\n", name, signature)
	}
}
