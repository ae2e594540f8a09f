package main

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/parts"
)

func parse[T report](t *testing.T, line string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &value); err != nil {
		t.Fatalf("%v in %q", err, line)
	}
	return value
}

func TestInfoPrintsASummary(t *testing.T) {
	workshop(t)
	want := `solid.obj
  Format         OBJ, y up
  Geometry       4 triangles
  Size           2 x 3 x 4
  Area           20.8102
  Volume         4
  Shells         1
  Watertight     yes
  Open edges     0
  Non-manifold   0 edges
  Wrongly wound  0 faces
  Bounds         0,0,0 to 2,3,4

painted.obj
  Format         OBJ, y up
  Geometry       1 triangle
  Size           1 x 1 x 0
  Area           0.5
  Volume         none enclosed
  Shells         1
  Watertight     no
  Open edges     3
  Non-manifold   0 edges
  Wrongly wound  0 faces
  Bounds         0,0,0 to 1,1,0
  Materials      skin
  Textures       skin.png, 4x2
`
	if got := succeed(t, "info solid.obj painted.obj"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	succeed(t, "info --check solid.obj -")
}

func TestInfoPrintsALineOfJSONForEachFile(t *testing.T) {
	workshop(t)
	r := termrast(t, "info --json broken.obj parts bare.obj")
	lines := slices.Collect(strings.Lines(r.stdout))
	if r.status != failure || len(lines) != 4 || !strings.Contains(r.stderr, "warning: bare.obj") {
		t.Fatal(r)
	}
	if got := parse[refusal](t, lines[0]); got.File != "broken.obj" || got.Error == "" {
		t.Errorf("the broken file gives %s", lines[0])
	}
	solid := parse[facts.Summary](t, lines[1])
	if solid.File != filepath.Join("parts", "a.obj") || math.Abs(*solid.Volume-4) > 1e-9 || math.Abs(solid.Area-13-math.Sqrt(61)) > 1e-9 {
		t.Errorf("the solid gives %s", lines[1])
	}
	for _, want := range []string{
		`"triangles":3`, `"points":0`, `"bounds":{"min":[0,0,0],"max":[2,3,4]}`, `"area":13`, `"volume":null`,
		`"watertight":false`, `"warnings":[]`,
	} {
		if !strings.Contains(lines[2], want) {
			t.Errorf("no %s in %s", want, lines[2])
		}
	}
	if warnings := parse[facts.Summary](t, lines[3]).Warnings; len(warnings) == 0 || !strings.Contains(warnings[0], "lost.mtl") {
		t.Errorf("the warnings are %q", warnings)
	}
}

// assembly has a closed tetrahedron, an open one beside it, and a third that is inside out.
const assembly = "o Good\n" + solidOBJ +
	"o Leaky bolt\nv 5 0 0\nv 6 0 0\nv 5 1 0\nv 5 0 1\nf 5 7 6\nf 5 6 8\nf 5 8 7\n" +
	"o Everted\nv 9 0 0\nv 10 0 0\nv 9 1 0\nv 9 0 6\nf 9 10 11\nf 9 12 10\nf 9 11 12\nf 10 12 11\n"

func TestCheckNamesThePartsAtFault(t *testing.T) {
	workshop(t)
	write(t, "a.obj", assembly)
	for flags, want := range map[string][]string{
		"": {
			"not watertight: 3 open edges, 1 inside-out shell", "Leaky bolt: 3 open edges", "Everted: 1 inside-out shell",
		},
		"--hide *BOLT":                 {"inside out: 1 shell", "Everted: 1 inside-out shell"},
		"--only Everted":               {"inside out: 1 shell"},
		"--only good":                  nil,
		"--only * --hide L* --hide E*": nil,
	} {
		r := termrast(t, "info --check a.obj "+flags)
		var got []string
		for line := range strings.Lines(r.stderr) {
			got = append(got, strings.TrimSpace(strings.TrimPrefix(line, "termrast: a.obj:")))
		}
		if !slices.Equal(got, want) || (r.status == notWatertight) != (want != nil) {
			t.Errorf("with %q: %v", flags, r)
		}
	}
}

func TestInfoMeasuresEachPartAndWhatIsLeft(t *testing.T) {
	workshop(t)
	write(t, "a.obj", assembly)
	all := parse[facts.Summary](t, succeed(t, "info --json a.obj"))
	var got []string
	for _, part := range all.Parts {
		got = append(got, fmt.Sprint(part.Name, " ", part.Triangles, part.Size, part.Volume != nil, part.Watertight, part.OpenEdges))
	}
	want := []string{"Good 4 [2 3 4] true true 0", "Leaky bolt 3 [1 1 1] false false 3", "Everted 4 [1 1 6] true true 0"}
	if !slices.Equal(got, want) || all.Triangles != 11 {
		t.Fatalf("got %q", got)
	}
	left := parse[facts.Summary](t, succeed(t, "info --json a.obj --hide", parts.Number(all.Parts[1].Number)))
	if len(left.Parts) != 2 || left.Instances != 2 || left.Volume == nil || math.Abs(*left.Volume-5) > 1e-9 {
		t.Errorf("without the bolt: %+v", left)
	}
	if r := termrast(t, "info a.obj --only nut"); r.status != failure || !strings.Contains(r.stderr, "Good, Leaky bolt, Everted") {
		t.Error(r)
	}
	if r := termrast(t, "info a.obj --hide nut"); r.status != success || !strings.Contains(r.stderr, `no part to hide matches "nut"`) {
		t.Error(r)
	}
}

func TestJSONHasNullForNumbersThatItLacks(t *testing.T) {
	line, err := jsonLine(timings{Mean: math.NaN(), Median: math.Inf(1), Fastest: 0.5})
	if err != nil || !strings.Contains(string(line), `"mean_ms":null,"median_ms":null,"min_ms":0.5`) {
		t.Errorf("got %s, %v", line, err)
	}
}
