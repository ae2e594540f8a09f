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
	decl     *ast.FuncDecl
	versions []version // the widest first
}

type version struct {
	*target
	// limits holds what n must not exceed for whole vectors to fit the kernel's arrays and slices.
	limits []string
}

// dispatchers returns the Go file that exports each kernel, for builds with or without assembly.
func dispatchers(entries []entry, vector bool) []byte {
	var out strings.Builder
	if vector {
		fmt.Fprintf(&out, "%s//go:build %s\n\npackage kernel\n\nimport \"golang.org/x/sys/cpu\"\n\n", banner, vectorTag)
		out.WriteString(`func bestLevel() Level {
			switch x := cpu.X86; {
			case !x.HasAVX2 || !x.HasFMA:
				return Go
			case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VBMI && x.HasBMI2:
				// VBMI also rules out the first CPUs with AVX-512, which slow down to run it.
				return AVX512
			}
			return AVX2
		}
		`)
	} else {
		fmt.Fprintf(&out, "%s//go:build !(%s)\n\npackage kernel\n\nfunc bestLevel() Level { return Go }\n", banner, vectorTag)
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
	if !vector {
		e.versions = nil
	}
	for _, v := range e.versions {
		// Go and its bounds checks take over where assembly would overrun.
		fits := "Using >= " + v.name
		for _, limit := range v.limits {
			fits += " && n <= " + limit
		}
		fmt.Fprintf(out, "if %s {\n%s\n}\n", fits, call(name+v.name))
	}
	fmt.Fprintf(out, "%s\n}\n", strings.TrimSuffix(call(name), "\nreturn"))
	for _, v := range e.versions {
		fmt.Fprintf(out, "\n//go:noescape\nfunc %s%s%s\n", name, v.name, signature)
	}
}
