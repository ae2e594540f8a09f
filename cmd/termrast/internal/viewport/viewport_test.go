package viewport

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

func newViewport(s *scene.Scene, settings Settings) (*Viewport, error) {
	return New("a.glb", &format.File{Scene: s}, settings)
}

// framed returns a scene with these settings, framed for a square picture.
func framed(t testing.TB, s *scene.Scene, settings Settings) *Viewport {
	t.Helper()
	vp, err := newViewport(s, settings)
	if err != nil {
		t.Fatal(err)
	}
	vp.Frame(1)
	return vp
}

func at(x, y, z float64) *geom.Vec3 { return new(geom.V(x, y, z)) }

func halfway(axis geom.Axis) Section { return Section{On: true, Axis: axis, At: 50, Percent: true} }

func cube() *scene.Scene { return scene.New(scene.Cube(20)) }

// openCube lacks one triangle.
func openCube() *scene.Scene {
	mesh := scene.Cube(20)
	mesh.Indices = mesh.Indices[3:]
	return scene.New(mesh)
}

// slidingCube has a clip that takes it 100 along X in two seconds, and another along Y.
func slidingCube() *scene.Scene {
	s := cube()
	s.Nodes[0].Rest = &scene.Parts{Scale: geom.V(1, 1, 1)}
	slide := func(x, y float32) []scene.Channel {
		return []scene.Channel{{Times: []float32{0, 2}, Values: []float32{0, 0, 0, x, y, 0}}}
	}
	s.Animations = []scene.Animation{{Name: "1", Channels: slide(100, 0)}, {Name: "Rise\x1b", Channels: slide(0, 100)}}
	return s
}

func drawn(s *Viewport, width, height int, q Quality) *framebuffer.Buffer {
	picture := framebuffer.New(width, height)
	s.Draw(picture, q)
	return picture
}

// covered returns the box about the pixels that are not transparent.
func covered(picture *framebuffer.Buffer) (box image.Rectangle) {
	for i, pixel := range picture.Words() {
		if x, y := i%picture.Width(), i/picture.Width(); pixel != 0 {
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return box
}

func TestModelFillsAnyShapeAtAnyScale(t *testing.T) {
	for _, size := range []image.Point{{100, 100}, {400, 60}, {60, 400}} {
		for _, scale := range []float64{1e-9, 1, 1e9} {
			for _, settings := range []Settings{{}, {Ortho: true}, {View: camera.Top}, {Up: new(geom.Z)},
				{Up: new(geom.NegY)}, {FOV: 100}} {
				s := framed(t, scene.New(scene.Cube(scale)), settings)
				s.Frame(float64(size.X) / float64(size.Y))
				box := covered(drawn(s, size.X, size.Y, Moving))
				fill := max(float64(box.Dx())/float64(size.X), float64(box.Dy())/float64(size.Y))
				if fill < 0.8 || !box.In(image.Rectangle{Max: size}.Inset(1)) {
					t.Errorf("%v, scale %g, %+v: it covers %v", size, scale, settings, box)
				}
			}
		}
	}
}

func TestFramingHoldsTheWholeClipAndTurn(t *testing.T) {
	s := framed(t, slidingCube(), Settings{Time: new(0.0)})
	s.FrameTurn(1)
	for step := range 24 {
		s.Seek(0, float64(step%3))
		s.Camera = s.Camera.Orbit(15, 0)
		if box := covered(drawn(s, 80, 80, Moving)); box.Empty() || !box.In(image.Rect(1, 1, 79, 79)) {
			t.Errorf("step %d covers %v", step, box)
		}
	}
}

func TestGivenCameraIsKeptAndCostsNoFraming(t *testing.T) {
	s := framed(t, cube(), Settings{Eye: at(1, 2, 90), Target: at(4, 5, 6)})
	drawn(s, 8, 8, Final)
	if s.Camera.Eye != geom.V(1, 2, 90) || s.Camera.Target != geom.V(4, 5, 6) || len(s.extents.clips) > 0 {
		t.Errorf("camera %+v, measured %v", s.Camera, len(s.extents.clips) > 0)
	}
	if c := framed(t, cube(), Settings{Target: at(4, 5, 6)}).Camera; c.Target != geom.V(4, 5, 6) || c.Distance() < 20 {
		t.Errorf("with a target alone: %+v", c)
	}
	if c := framed(t, cube(), Settings{Eye: at(0, 0, 0)}).Camera; c.Eye != (geom.Vec3{}) || c.Distance() == 0 {
		t.Errorf("with the eye in the middle: %+v", c)
	}
}

func TestSnapshotGivesTheSameView(t *testing.T) {
	for _, pitch := range []float64{0, 31, 200} {
		s := framed(t, slidingCube(), Settings{Up: new(geom.Z), Section: halfway(geom.Y), Ortho: true, Grid: true})
		s.Seek(1, 1.0/3)
		s.Camera = s.Camera.Orbit(77, pitch).Pan(0.1, 0.2).Zoom(1.3)
		twin := framed(t, slidingCube(), s.Snapshot())
		for _, corner := range s.Bounds().Corners() {
			x, y, _ := s.Camera.Project(corner, 1)
			u, v, _ := twin.Camera.Project(corner, 1)
			if math.Hypot(x-u, y-v) > 1e-3 || twin.Plane() != s.Plane() || twin.Moment() != (Moment{1, 0.3333}) {
				t.Fatalf("%+v shows %v at %g,%g, not %g,%g", s.Snapshot(), corner, u, v, x, y)
			}
		}
	}
}

func TestACloneKeepsItsPictureWhileTheViewportMovesOn(t *testing.T) {
	s := framed(t, slidingCube(), Settings{Time: new(0.0), Grid: true})
	s.Seek(0, 1)
	want, clone := drawn(s, 40, 40, Final), s.Clone()
	s.Seek(0, 2)
	if !bytes.Equal(drawn(clone, 40, 40, Final).Pix, want.Pix) || bytes.Equal(drawn(s, 40, 40, Final).Pix, want.Pix) {
		t.Error("the two viewports share a pose")
	}
}

func TestChoosingAClip(t *testing.T) {
	for name, want := range map[string]int{"": 0, "0": 0, "1": 1, "rise\x1b": 1} {
		if s := framed(t, slidingCube(), Settings{Animation: name}); s.Clip() != want || s.Moment().Clip != scene.Stored {
			t.Errorf("%q chose clip %d at %v", name, s.Clip(), s.Moment())
		}
	}
	_, err := newViewport(slidingCube(), Settings{Animation: "2"})
	if want := `a.glb: no animation "2": it has 0 "1", 1 "Rise\x1b"`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if _, err := newViewport(cube(), Settings{Animation: "0"}); err == nil {
		t.Error("a still model has clip 0")
	}
}

func TestSectionRemovesTheHalfFacingTheCamera(t *testing.T) {
	for want, settings := range map[geom.Plane]Settings{
		{Normal: geom.V(0, 0, 1)}:              {Section: halfway(geom.Z)},
		{Normal: geom.V(0, 0, -1), Offset: -2}: {Section: Section{On: true, Axis: geom.Z, At: 2}, View: camera.Back},
		{Normal: geom.V(-1, 0, 0), Offset: -5}: {Section: Section{On: true, Axis: geom.X, Side: Below, At: 75, Percent: true}},
		{Normal: geom.V(0, 1, 0), Offset: 3}:   {Section: Section{On: true, Axis: geom.Y, Side: Above, At: 3}, Eye: at(0, -9, 1)},
	} {
		if got := framed(t, cube(), settings).Plane(); got != want {
			t.Errorf("%s: got %v, want %v", settings.Section, got, want)
		}
	}
}

func TestRefinementSteps(t *testing.T) {
	for _, c := range []struct {
		aa, width, height int
		want              string
	}{
		{0, 200, 100, "[{2 false 0 false} {2 false 0.5 false} {4 true 1 false}]"},
		{0, 1920, 1080, "[{1 false 0 false} {2 false 0.5 false} {3 true 1 false}]"},
		{3, 200, 100, "[{3 false 0 false} {3 false 0.5 false} {3 true 1 false}]"},
		{1, 1920, 1080, "[{1 false 0 false}]"},
	} {
		s, picture := framed(t, cube(), Settings{AA: c.aa}), framebuffer.New(c.width, c.height)
		var steps []sampling
		for q, more := Moving, true; more; q, more = s.Refine(picture, q) {
			steps = append(steps, s.sampling(picture, q))
		}
		if got := fmt.Sprint(steps); got != c.want || steps[len(steps)-1] != s.sampling(picture, Final) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestGridHasARoundStepAndLiesUnderTheModel(t *testing.T) {
	for edge, step := range map[float64]float64{20: 5, 7: 1, 0.013: 0.002, 9e8: 2e8} {
		g := framed(t, scene.New(scene.Cube(edge)), Settings{Up: new(geom.Z)}).Grid()
		if g.Step != step || g.Size <= edge || g.Size > 2.5*edge || math.Abs(g.middle.Z/edge+0.5) > 1e-6 {
			t.Errorf("a cube of %g has %+v", edge, g)
		}
	}
}

func TestGridHidesUnderAFlatModel(t *testing.T) {
	floor := &scene.Mesh{Positions: []geom.Vec3f{{X: -9, Z: -9}, {X: 9, Z: -9}, {Z: 9}}, Indices: []uint32{0, 2, 1}}
	for _, settings := range []Settings{{Ortho: true}, {View: camera.Top}, {View: camera.Iso}} {
		plain := drawn(framed(t, scene.New(floor), settings), 90, 90, Moving)
		settings.Grid = true
		gridded := drawn(framed(t, scene.New(floor), settings), 90, 90, Moving)
		for i, pixel := range plain.Words() {
			x, y := i%90, i/90
			if inner := plain.SubImage(image.Rect(x-2, y-2, x+3, y+3)).(*image.RGBA).Opaque(); inner && pixel != gridded.Words()[i] {
				t.Fatalf("%+v: the grid shows at %d,%d", settings, x, y)
			}
		}
	}
}

func TestWiresInAFileReadOnWhiteAndOnBlack(t *testing.T) {
	picture, solid := drawn(framed(t, cube(), Settings{Mode: rasterizer.Wire}), 600, 600, Final), 0
	for i := range picture.Words() {
		if c := picture.RGBAAt(i%600, i/600); c.A > 240 {
			if solid++; c.G < 90 || c.G > 160 {
				t.Fatalf("a wire is %v", c)
			}
		}
	}
	if solid == 0 {
		t.Error("no wire is solid")
	}
}

func TestEachOverlayShows(t *testing.T) {
	plain := drawn(framed(t, openCube(), Settings{}), 120, 120, Moving)
	for _, settings := range []Settings{{Grid: true}, {Axes: true}, {Faults: true}} {
		if bytes.Equal(drawn(framed(t, openCube(), settings), 120, 120, Moving).Pix, plain.Pix) {
			t.Errorf("%+v changes nothing", settings)
		}
	}
}

func TestAHighlightElsewhereLeavesAHiddenRulerFaint(t *testing.T) {
	vp := framed(t, row(16, scene.Cube(20), scene.Cube(1)), Settings{Eye: at(0, 0, 80), Target: at(0, 0, 0)})
	vp.Ruler = Ruler{Points: [2]geom.Vec3{geom.V(0, -18, -15), geom.V(0, 18, -15)}, Ends: 2}
	const middle = 50*101 + 50
	want := drawn(vp, 101, 101, Final).Words()[middle]
	vp.Select(1, Highlight)
	if got := drawn(vp, 101, 101, Final).Words()[middle]; got != want {
		t.Errorf("it is %08x, and %08x without the highlight", got, want)
	}
}

func TestAHighlightDoesNotTintTheCrosshair(t *testing.T) {
	vp := framed(t, cube(), Settings{})
	vp.Ruler = Ruler{Aiming: true, Aim: Point{0.5, 0.5}}
	const onArm = 23*46 + 26
	want := drawn(vp, 46, 46, Final).Words()[onArm]
	vp.Select(0, Highlight)
	if got := drawn(vp, 46, 46, Final).Words()[onArm]; got != want || want != 0xfff0be00 {
		t.Errorf("it is %08x, and %08x without the highlight", got, want)
	}
}

func TestFaultsFollowTheSection(t *testing.T) {
	s := framed(t, openCube(), Settings{Faults: true, Section: halfway(geom.X)})
	lines := s.overlays(framebuffer.New(9, 9))
	for _, line := range lines {
		if max(line.From.X, line.To.X) > 0 {
			t.Errorf("%v is in the half that was cut away", line)
		}
	}
	if len(lines) == 0 {
		t.Error("no fault is painted")
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	s, picture := framed(t, slidingCube(), Settings{Grid: true, Axes: true, Section: halfway(geom.X)}), framebuffer.New(80, 48)
	s.Ruler = Ruler{Ends: 2, Aiming: true}
	frame := func() {
		s.Seek(0, math.Mod(s.Moment().Time+0.1, 2))
		s.Camera = s.Camera.Orbit(18, 0)
		s.Draw(picture, Moving)
	}
	for range 40 {
		frame()
	}
	if n := testing.AllocsPerRun(20, frame); n > 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func BenchmarkFirstPicture(b *testing.B) {
	for name, segments := range map[string]int{"small": 64, "large": 1024} {
		b.Run(name, func(b *testing.B) {
			torus := scene.New(scene.Torus(2, 1, segments))
			for b.Loop() {
				drawn(framed(b, torus, Settings{}), 200, 100, Moving)
			}
		})
	}
}
