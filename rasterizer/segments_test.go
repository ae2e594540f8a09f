package rasterizer

import (
	"image/color"
	"math"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func polyline(segments int, at func(along float64) geom.Vec3) *scene.Mesh {
	mesh := &scene.Mesh{Kind: scene.Lines, Positions: []geom.Vec3f{at(0).Narrow()}}
	for i := range uint32(segments) {
		mesh.Positions = append(mesh.Positions, at(float64(i+1)/float64(segments)).Narrow())
		mesh.Indices = append(mesh.Indices, i, i+1)
	}
	return mesh
}

func TestACurveIsAsStrongInAnyNumberOfPieces(t *testing.T) {
	const side = 120 // several tiles
	for _, segments := range []int{60, 1000, 5000, 30_000} {
		circle := polyline(segments, func(along float64) geom.Vec3 {
			sin, cos := math.Sincos(2 * math.Pi * along)
			return geom.V(0.8*cos, 0.8*sin, 0)
		})
		ink := 0.0
		for _, word := range draw(t, scene.New(circle), side, side, headOn, Options{}).Words() {
			ink += float64(word>>24) / 255
		}
		if want := 0.8 * math.Pi * side; math.Abs(ink/want-1) > 0.1 {
			t.Errorf("%d segments cover %.0f pixels, want %.0f", segments, ink, want)
		}
	}
}

func TestNearerLinesAndSurfacesHideLines(t *testing.T) {
	for _, segments := range []int{1, 2000} {
		line := func(z float64, m *scene.Material) *scene.Mesh {
			mesh := polyline(segments, func(along float64) geom.Vec3 { return geom.V(2*along-1, 0, z) })
			mesh.Material = m
			return mesh
		}
		red, green, blue := testMaterial(1, 0, 0, 1), testMaterial(0, 1, 0, 1), testMaterial(0, 0, 1, 1)
		middle := func(meshes ...*scene.Mesh) color.RGBA {
			return draw(t, parts(meshes...), 31, 31, headOn, Options{Shading: Unlit}).RGBAAt(9, 15)
		}
		wantColor(t, "the nearer line", middle(line(0, red), line(0.5, green), line(-0.5, red)), encoded(0, 1, 0), 50)
		wantColor(t, "a line on a surface", middle(line(-0.01, red), sheet(0, 0, blue)), encoded(1, 0, 0), 50)
		wantColor(t, "a line behind a surface", middle(line(-0.5, red), sheet(0, 0, blue)), encoded(0, 0, 1), 0)
	}
}

func TestLinesHideOnlyTheOverlaysBehindThem(t *testing.T) {
	for _, segments := range []int{1, 2000} {
		mesh := polyline(segments, func(along float64) geom.Vec3 { return geom.V(2*along-1, 0, 0) })
		mesh.Material = testMaterial(1, 0, 0, 1)
		middle := func(z float64, hidden float32) color.RGBA {
			overlay := Line{From: geom.V(-1, 0, z), To: geom.V(1, 0, z), Color: color.NRGBA{G: 255, A: 255}, Hidden: hidden}
			return draw(t, scene.New(mesh), 31, 31, headOn, Options{Lines: []Line{overlay}}).RGBAAt(9, 15)
		}
		wantColor(t, "an overlay behind", middle(-0.5, 0), encoded(1, 0, 0), 50)
		wantColor(t, "one that shows through", middle(-0.5, 1), encoded(0, 1, 0), 0)
		wantColor(t, "one on the line", middle(0, 0), encoded(0, 1, 0), 0)
	}
}
