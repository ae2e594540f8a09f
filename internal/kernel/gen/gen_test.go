package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func write(t *testing.T, path string, text []byte) string {
	t.Helper()
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// TestAcceptedKernelsAgreeWithGo puts testdata/subset.go in place of package kernel's kernels, and runs that package's comparison.
func TestAcceptedKernelsAgreeWithGo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the comparison needs mmap")
	}
	files, err := generate([]string{"../kernel.go", "testdata/subset.go"})
	if err != nil {
		t.Fatal(err)
	}
	scratch, replace := t.TempDir(), map[string]string{}
	others, _ := filepath.Glob("../*.go")
	for _, path := range others {
		replace[absolute(t, path)] = ""
	}
	add := func(path string) { replace[absolute(t, "../"+filepath.Base(path))] = absolute(t, path) }
	for _, path := range []string{"../kernel.go", "../agree_test.go", "../arguments_test.go", "testdata/subset.go"} {
		add(path)
	}
	for name, text := range files {
		add(write(t, filepath.Join(scratch, name), text))
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	write(t, filepath.Join(scratch, "overlay.json"), overlay)

	for arch, emulator := range map[string]string{"amd64": "qemu-x86_64", "arm64": "qemu-aarch64"} {
		t.Run(arch, func(t *testing.T) {
			command := []string{emulator, filepath.Join(scratch, arch)}
			if arch == runtime.GOARCH {
				command = command[1:]
			} else if _, err := exec.LookPath(emulator); err != nil {
				t.Skip("there is no " + emulator)
			}
			build := exec.Command("go", "test", "-c", "-vet=off", "-overlay", filepath.Join(scratch, "overlay.json"),
				"-o", filepath.Join(scratch, arch))
			build.Dir, build.Env = "..", append(os.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			out, err := exec.Command(command[0], append(command[1:], "-test.v")...).CombinedOutput()
			if err != nil || !strings.Contains(string(out), "PASS: TestEachKernelAgreesWithItsGo/InitialisedVariable") {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

// Each case is the body of a kernel, in which "@" stands for the loop's header. It must be refused at its second line.
var refusals = []struct{ body, reason string }{
	{"@ if in[i] > 0 {\nbreak\n}}", "break cannot leave the loop"},
	{"@ if in[i] > 0 {\nreturn\n}}", "cannot return before its loop ends"},
	{"var sum float32\n@ sum += in[i]\n}; _ = sum", "only by one of lesser"},
	{"var last float32\n@ out[i], last = last, in[i]\n}", "only by one of lesser"},
	{"var m float32\n@ m = greater(in[i], m); out[i] = m\n}", "without otherwise reading it"},
	{"var m float32\n@ m = greater(m, in[i])\n}", "must be the second argument"},
	{"var m float32; p := &m; @\n*p = in[i]\n}", "only by name"},
	{"@\nout[i+1] = out[i]\n}", "also uses it at another index"},
	{"@\nout[i] = out[0]\n}", "also uses it at another index"},
	{"@\nout[i] = in[i-1]\n}", "negative in the first iteration"},
	{"@\nout[ints[i]] = 1\n}", "can write only to"},
	{"@\nout[0] = in[i]\n}", "can write only to"},
	{"@\nout[2*i] = 1\n}", "not compiled for these ints"},
	{"@\nif i > 0 { out[i] = 1 }\n}", "not compiled for these ints"},
	{"@\nout[i] = in[int(ints[i])+1]\n}", "can only be an index"},
	{"@ k := 0; if in[i] > 0 { k = 1 }\nout[i] = in[k]\n}", "depends on a branch"},
	{"@ p := in; if in[i] > 0 { p = out }\nout[i] = p[i]\n}", "depends on a branch"},
	{"@ a := [2]float32{1, 2}\nout[i] = a[ints[i]]\n}", "must be a constant"},
	{"@ var a [2]float32; for k := range 3 {\nout[i] = a[k]\n}}", "index 2 is out of range"},
	{"@\nout[i] = float32(float64(in[i]) * 2)\n}", "no float64"},
	{"@\nout[i] = float32(math.Sin(1))\n}", "math.Sin cannot be inlined"},
	{"@\nout[i] = float32(uint32(in[i]))\n}", "only to and from int32"},
	{"@\nout[i] = min(in[i], 1)\n}", "use lesser or greater"},
	{"@\nints[i] /= 2\n}", "operator / is not compiled for int32"},
	{"@\nints[i] = int32(uint8(ints[i]) + 1)\n}", "operator + is not compiled for uint8"},
	{"@\nints[i] = int32(int8(ints[i]))\n}", "no int8"},
	{"@\nints[i] = int32(bytes[i])\n}", "32-bit words"},
	{"@\nif (Vec{X: in[i]}) == (Vec{}) { out[i] = 1 }\n}", "must be a float32"},
	{"@\nfor range ints[i] { out[i]++ }\n}", "must range over a constant"},
	{"@\nfor j := range in { if in[j] > out[i] { break } }\n}", "cannot be left by break"},
	{"@ for j := range in {\nout[i] += in[i+j]\n}}", "must not change in an inner loop"},
	{"@ k := 0; for range in {\nk++\n}; out[i] = in[k] }", "only by name"},
	{"count := 0; @ for range in {\ncount++\n}}", "incremented once"},
	{"@\nfor out[i] < 1 { out[i]++ }\n}", "must compare constant ints"},
	{"@\nfor { out[i]++ }\n}", "at most 256 turns"},
	{"@\nswitch { case in[i] > 0: out[i] = 1 }\n}", "switch is not compiled"},
	{"@\ngoto end; end: out[i] = 1\n}", "goto"},
	{"@\ndefer sqrt(in[i])\n}", "DeferStmt"},
	{"@\nf := sqrt; out[i] = f(in[i])\n}", "not a variable or a constant"},
	{"@\nout[i] = func() float32 { return 1 }()\n}", "by its name"},
	{"@\nout[i] = in[1:][i]\n}", "slicing"},
	{"@\nout[i] = map[int]float32{}[i]\n}", "only arrays and slices"},
	{"@\nif in[i] > 0 { panic(1) }\n}", "built-in panic"},
	{"@\nout[i] = in[i]*in[i] + 1\n}", "would fuse a product"},
	{"count := 0; @ count++\nout[count] = in[i]\n}", "incremented once, after the writes"},
	{"count := 0; @ out[count] = in[i]; if in[i] > 0 {\ncount++\n}}", "under the same condition"},
	{"count := 0; @\nints[i] = int32(count); count++\n}", "must be a float32"},
	{"n--\n@\nout[i] = 1 }", "n must not change"},
	{"@ out[i] = 1 }\nout[0] = 2\n", "only a return"},
}

func TestRefusals(t *testing.T) {
	// One package holds them all, which is checked once.
	source, want := "package kernel\nimport \"math\"\n", []string(nil)
	add := func(text string, line int, reason string) {
		want = append(want, fmt.Sprintf("refused.go:%d: %s", strings.Count(source, "\n")+line, reason))
		source += text
	}
	for k, r := range refusals {
		body := strings.Replace(r.body, "@", "for i := range n { _ = i;", 1)
		header := fmt.Sprintf("//kernel:lanes exact\nfunc k%d(out, in []float32, ints []int32, bytes []byte, n int)", k)
		add(header+"{"+body+"}\n", 3, r.reason)
	}
	add("func again(x float32) float32 { return again(x) }\n//kernel:lanes\nfunc a(n int) { for range n { again(1) } }\n", 1, "recursive")
	add("//kernel:lanes\nfunc b(v Vec, n int) { for range n {} }\n", 2, "pass a pointer")
	add("//kernel:lanes\nfunc c(out []float32) { for i := range out { out[i] = 1 } }\n", 2, `needs a parameter "n int"`)
	add("//kernel:twin\nfunc d() {}\n", 2, "has no twin")

	files, err := generate([]string{"../kernel.go", write(t, filepath.Join(t.TempDir(), "refused.go"), []byte(source))})
	if err == nil || files != nil {
		t.Fatal("nothing is refused")
	}
	got := strings.Split(err.Error(), "\n")
	for i, wanted := range want {
		place, reason, _ := strings.Cut(wanted, " ")
		if i >= len(got) || !strings.Contains(got[i], place) || !strings.Contains(got[i], reason) {
			t.Fatalf("want %s, got\n%s", wanted, got[min(i, len(got)-1)])
		}
	}
}

func TestAnUnknownDirectiveIsRefused(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "typo.go"), []byte("package kernel\n//kernel:lane\nfunc k() {}\n"))
	if _, err := generate([]string{"../kernel.go", path}); err == nil || !strings.Contains(err.Error(), "typo.go:2:1: the directives are") {
		t.Fatal(err)
	}
}
