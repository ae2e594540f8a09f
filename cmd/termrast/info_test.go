package main

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/cmd/termrast/internal/facts"
)

func parse[T timings | facts.Summary | refusal](t *testing.T, line string) (report T) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &report); err != nil {
		t.Fatalf("%v in %q", err, line)
	}
	return report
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
	for _, want := range []string{`"triangles":3`, `"points":0`, `"bounds":{"min":[0,0,0],"max":[2,3,4]}`, `"area":13`, `"volume":null`, `"watertight":false`, `"warnings":[]`} {
		if !strings.Contains(lines[2], want) {
			t.Errorf("no %s in %s", want, lines[2])
		}
	}
	if warnings := parse[facts.Summary](t, lines[3]).Warnings; len(warnings) == 0 || !strings.Contains(warnings[0], "lost.mtl") {
		t.Errorf("the warnings are %q", warnings)
	}
}
