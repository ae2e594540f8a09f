package main

import (
	"fmt"
	"go/format"
	"go/types"
	"slices"
	"strings"

	"example.com/termrast/internal/kernel/gen/backend"
	"example.com/termrast/internal/kernel/gen/compile"
)

// entry is a kernel and its vector code.
type entry struct {
	compile.Kernel
	versions []version
}

type version struct {
	compile.Compiled
	target *backend.Target
}

func (e entry) on(arch string) []version {
	return slices.DeleteFunc(slices.Clone(e.versions), func(v version) bool { return v.target.Arch != arch })
}

func (e entry) params() (names []string) {
	for param := range e.Signature.Params().Variables() {
		names = append(names, param.Name())
	}
	return names
}

// header starts a file for an architecture, or for builds without assembly if arch is empty.
func header(arch string) string {
	if arch == "" {
		return banner + "//go:build !(amd64 || arm64) || purego\n\n"
	}
	return banner + "//go:build " + arch + " && !purego\n\n"
}

var bestLevels = map[string]string{
	"":      "func bestLevel() Level { return Go }\n",
	"arm64": "func bestLevel() Level { return NEON }\n",
	"amd64": `import "golang.org/x/sys/cpu"

	func bestLevel() Level {
		switch x := cpu.X86; {
		case !x.HasAVX2 || !x.HasFMA || !x.HasPOPCNT:
			return Go
		case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512VBMI:
			// VBMI also rules out the first CPUs with AVX-512, which slow down to run it.
			return AVX512
		}
		return AVX2
	}
	`,
}

// dispatchers returns the Go file that exports each kernel.
func dispatchers(entries []entry, arch string) []byte {
	var out strings.Builder
	out.WriteString(header(arch) + "package kernel\n\n" + bestLevels[arch])
	for _, e := range entries {
		e.print(&out, e.on(arch))
	}
	return formatted(out.String())
}

func (e entry) print(out *strings.Builder, versions []version) {
	name, signature := e.Name.Name, strings.TrimPrefix(types.ExprString(e.Type), "func")
	call := func(target string) string {
		text := fmt.Sprintf("%s(%s)", target, strings.Join(e.params(), ", "))
		if e.Type.Results != nil {
			return "return " + text
		}
		return text + "\nreturn"
	}

	doc := e.Exported() + strings.TrimPrefix(strings.TrimSpace(e.Doc.Text()), name)
	fmt.Fprintf(out, "\n// %s\nfunc %s%s {\n", strings.ReplaceAll(doc, "\n", "\n// "), e.Exported(), signature)
	for _, v := range versions {
		// Go and its bounds checks take over where assembly would overrun.
		fits := strings.Join(append([]string{"Using >= " + v.target.Name}, v.Checks...), " && ")
		fmt.Fprintf(out, "if %s {\n%s\n}\n", fits, call(name+v.target.Name))
	}
	fmt.Fprintf(out, "%s\n}\n", strings.TrimSuffix(call(name), "\nreturn"))
	for _, v := range versions {
		fmt.Fprintf(out, "\n//go:noescape\nfunc %s%s%s\n", name, v.target.Name, signature)
	}
}

// testList returns the file that tells the tests of each kernel.
func testList(entries []entry) []byte {
	var out strings.Builder
	out.WriteString(banner + "//go:build unix\n\npackage kernel\n\nvar kernels = []kernelInfo{\n")
	for _, e := range entries {
		v := e.versions[0]
		fmt.Fprintf(&out, "{name: %q, run: %s, params: %q, twin: %v, exact: %v, compacts: %v},\n",
			e.Exported(), e.Exported(), strings.Join(e.params(), " "), e.Twin, !v.Fuses, v.Compacts)
	}
	return formatted(out.String() + "}\n")
}

func formatted(source string) []byte {
	text, err := format.Source([]byte(source))
	if err != nil {
		panic(err)
	}
	return text
}
