package rasterizer

import (
	"image"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// windowed returns a wall with a square window from −0.25 to 0.25, and another wall at a depth behind it.
func windowed(depth float32) *scene.Scene {
	front, back := sheet(0, 0, nil), sheet(-depth, -depth, nil)
	front.UVs[0], front.Indices = nil, nil
	for i := range uint32(4) {
		front.Positions = append(front.Positions, front.Positions[i].Scale(0.25))
		front.Indices = append(front.Indices, i, (i+1)%4, 4+i, (i+1)%4, 4+(i+1)%4, 4+i)
	}
	return scene.New(front, back)
}

func TestDepthStepsShowAWindow(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		for _, depth := range []float32{0.01, 0.2, 5} {
			for _, opt := range []Options{{Samples: 1}, {Samples: 2}, {Samples: 4, Occlusion: true}} {
				opt.DepthSteps = true
				picture := draw(t, windowed(depth), 48, 48, headOn, opt)
				wall := picture.RGBAAt(4, 4)
				for i := 18; i < 30; i++ {
					for _, at := range []image.Point{{18, i}, {30, i}, {i, 18}, {i, 30}} {
						if got := picture.RGBAAt(at.X, at.Y); int(got.G) > int(wall.G)*4/5 {
							t.Fatalf("%v deep, %d samples: the frame is %v at %v, and the wall %v", depth, opt.Samples, got, at, wall)
						}
					}
				}
			}
		}
		// At this size, the window's top edge lies where two bands of rows meet.
		large := draw(t, windowed(0.2), 192, 192, headOn, Options{DepthSteps: true})
		if large.RGBAAt(96, 72).G > large.RGBAAt(96, 60).G-30 {
			t.Error("the window's top edge does not show between bands")
		}
		if plain := draw(t, windowed(0.2), 48, 48, headOn, Options{}); apart(plain.RGBAAt(18, 24), plain.RGBAAt(4, 4)) > 0 {
			t.Error("the window shows without DepthSteps")
		}
	})
}

func TestDepthStepsLeaveSmoothModelsAlone(t *testing.T) {
	for name, mesh := range map[string]*scene.Mesh{"knot": knot(8000), "scan": scanned(80), "cube": scene.Cube(1)} {
		for _, size := range []int{46, 300} {
			s := scene.New(mesh)
			plain, stepped := draw(t, s, size, size, atAnAngle, Options{}), draw(t, s, size, size, atAnAngle, Options{DepthSteps: true})
			if changed := differing(plain, stepped, 8); changed > covered(plain)/500 {
				t.Errorf("%s at %d: %d of %d pixels changed", name, size, changed, covered(plain))
			}
		}
	}
}

func TestDepthStepsLeaveWhatColourShows(t *testing.T) {
	s := windowed(0.2)
	s.Nodes[0].Meshes[1].Material = testMaterial(0.6, 0.05, 0.05, 1)
	// At this size, the window's top and bottom edges lie where bands of rows meet.
	plain, stepped := draw(t, s, 192, 192, headOn, Options{}), draw(t, s, 192, 192, headOn, Options{DepthSteps: true})
	if changed := differing(plain, stepped, 0); changed > 0 {
		t.Errorf("%d pixels changed", changed)
	}
}

// A tap that reaches an edge would leave a copy of it. Beside a straight ledge, those would be stripes.
func TestOcclusionFadesWithoutStreaks(t *testing.T) {
	ledge := scene.New(sheet(0, 0, testMaterial(1, 1, 1, 1)), sheet(0.12, 0.12, nil))
	for i := range 4 {
		ledge.Nodes[0].Meshes[1].Positions[i].X--
	}
	cam := camera.Camera{Eye: geom.V(0, 0, 0.5), FOV: 90, Ortho: true}
	picture := draw(t, ledge, 720, 720, cam, Options{Occlusion: true})
	grey := func(at image.Point) int { return int(picture.RGBAAt(at.X, at.Y).G) }
	streaks := 0
	for x := 380; x < 700; x++ {
		bend := grey(image.Pt(x-2, 360)) + grey(image.Pt(x+2, 360)) - 2*grey(image.Pt(x, 360))
		streaks += max(bend, -bend, 1) - 1
	}
	if near, far := grey(image.Pt(364, 360)), grey(image.Pt(700, 360)); streaks > 18 || near > far-30 {
		t.Errorf("the shade goes from %d to %d, and its ripples add up to %d levels", near, far, streaks)
	}
}
