package format

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// TestQuirks holds each file in testdata, which has one oddity or defect, to its row of expected.tsv.
func TestQuirks(t *testing.T) {
	table, err := os.ReadFile("testdata/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		t.Run(row[0], func(t *testing.T) {
			path := filepath.Join("testdata", row[0])
			file, err := Open(t.Context(), path, Options{})
			kind, pattern, _ := strings.Cut(row[7], ":")
			says := func(message string) bool {
				cause, named := strings.CutPrefix(message, path+": ")
				return named && regexp.MustCompile("(?i)"+pattern).MatchString(cause)
			}
			switch {
			case kind == "refuse" && err != nil && says(err.Error()):
			case kind == "refuse" || err != nil:
				t.Fatalf("error is %v, want %s", err, row[7])
			case kind == "warn" && !says(strings.Join(file.Warnings, "\n")):
				t.Fatalf("warnings are %q, want %s", file.Warnings, pattern)
			default:
				checkRow(t, file, row)
			}
		})
	}
}

func checkRow(t *testing.T, file *File, row []string) {
	var want scene.Report
	low, high := &want.Bounds.Min, &want.Bounds.Max
	if _, err := fmt.Sscanf(strings.Join(row[1:6], " "), "%d %d %g,%g,%g %g,%g,%g %g",
		&want.Triangles, &want.Points, &low.X, &low.Y, &low.Z, &high.X, &high.Y, &high.Z, &want.Area); err != nil {
		t.Fatal(err)
	}
	got := file.report()
	near := func(a, b geom.Vec3) bool { return a.Sub(b).Len() < want.Bounds.Size().Len()/1e4 }
	if got.Triangles != want.Triangles || got.Points != want.Points || math.Abs(got.Area-want.Area) > want.Area/1e4 ||
		!near(got.Bounds.Min, *low) || !near(got.Bounds.Max, *high) {
		t.Errorf("%d triangles, %d points, bounds %v, area %g; want %v", got.Triangles, got.Points, got.Bounds, got.Area, row[1:6])
	}
	if row[6] == "-" {
		return
	}
	m := scene.NewPose(file.Scene).Instances[0].Mesh
	var c color.NRGBA
	if len(m.Colors) > 0 {
		c = m.Colors[0]
	} else {
		picture, uv := m.Material.BaseColorMap.Texture.Image, m.UVs[0][0]
		c = picture.NRGBAAt(int(uv.U*float32(picture.Rect.Dx())), int(uv.V*float32(picture.Rect.Dy())))
	}
	if got := fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B); got != row[6] || m.Material.BaseColor != [4]float32{1, 1, 1, 1} {
		t.Errorf("colour is %s times %v, want %s", got, m.Material.BaseColor, row[6])
	}
}
