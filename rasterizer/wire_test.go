package rasterizer

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// scanned returns a lumpy ball whose triangles form no grid.
func scanned(segments int) *scene.Mesh {
	m, random := scene.Sphere(1, segments), rand.New(rand.NewPCG(1, 2))
	m.Diagonals, m.Normals = nil, nil
	// Splitting half of the triangles in three leaves few vertices regular.
	for first, end := 0, len(m.Indices); first < end; first += 3 {
		if random.IntN(2) == 0 {
			a, b, c, middle := m.Indices[first], m.Indices[first+1], m.Indices[first+2], uint32(len(m.Positions))
			m.Positions = append(m.Positions, m.Positions[a].Add(m.Positions[b]).Add(m.Positions[c]).Scale(1.0/3))
			m.Indices[first+2] = middle
			m.Indices = append(m.Indices, b, c, middle, c, a, middle)
		}
	}
	m.UVs[0] = nil
	for i, p := range m.Positions {
		m.Positions[i] = p.Scale(float32(0.8 + 0.08*math.Sin(4*float64(p.X))*math.Cos(3*float64(p.Y))))
	}
	return m
}

// clearCells returns the size of each region of clear pixels that wires enclose. A gap between diagonal neighbours joins none.
func clearCells(picture *framebuffer.Buffer, inside func(image.Point) bool) (sizes []int) {
	seen := map[image.Point]bool{}
	isClear := func(p image.Point) bool { return p.In(picture.Rect) && !seen[p] && picture.RGBAAt(p.X, p.Y).A < 32 }
	for i := range picture.Width() * picture.Height() {
		size, enclosed := 0, true
		for todo := []image.Point{{i % picture.Width(), i / picture.Width()}}; len(todo) > 0; {
			p := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if isClear(p) {
				seen[p], size, enclosed = true, size+1, enclosed && inside(p)
				todo = append(todo, image.Pt(p.X-1, p.Y), image.Pt(p.X+1, p.Y), image.Pt(p.X, p.Y-1), image.Pt(p.X, p.Y+1))
			}
		}
		if size > 0 && enclosed {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// inkNear returns the greatest alpha around a point of the world.
func inkNear(picture *framebuffer.Buffer, cam camera.Camera, p geom.Vec3) (most uint8) {
	x, y, _ := cam.Project(p, picture.Aspect())
	for i := range 9 {
		most = max(most, picture.RGBAAt(int(x*float64(picture.Width()))+i%3-1, int(y*float64(picture.Height()))+i/3-1).A)
	}
	return most
}

func TestDenseMeshesShowOpenCells(t *testing.T) {
	meshes := map[string]*scene.Mesh{
		"sphere": scene.Sphere(1, 160), "torus": scene.Torus(1, 0.45, 150), "knot": knot(20_000), "scan": scanned(120),
	}
	for name, mesh := range meshes {
		var r Renderer
		model := NewModel(scene.New(mesh))
		for _, size := range []image.Point{{80, 46}, {160, 98}} {
			for _, samples := range []int{1, 2, 4} {
				fill, wires := framebuffer.New(size.X, size.Y), framebuffer.New(size.X, size.Y)
				cam := atAnAngle.Orbit(float64(17*samples), 0).Frame(model.Pose.Outline(scene.Stored), fill.Aspect())
				r.Draw(fill, model, cam, Options{})
				r.Draw(wires, model, cam, Options{Mode: Wire, Samples: samples})
				open := 0
				for _, cell := range clearCells(wires, func(p image.Point) bool { return fill.RGBAAt(p.X, p.Y).A > 0 }) {
					if cell >= 4 && cell <= 100 {
						open += cell
					}
				}
				share := 100 * open / covered(fill)
				if share < 30 || !r.Sparse() {
					t.Errorf("%s at %v, %d samples: %d%% is in open cells, and Sparse is %v", name, size, samples, share, r.Sparse())
				}
			}
		}
	}
}

func TestWiresAreThePolygonsEdges(t *testing.T) {
	cellsOf := func(diagonals []uint8) int {
		mesh := sheet(0, 0, nil)
		mesh.Diagonals = diagonals
		cam := camera.Camera{Eye: geom.V(0, 0, 1.2), FOV: 90, Ortho: true}
		picture := draw(t, scene.New(mesh), 60, 60, cam, Options{Mode: Wire, Samples: 2})
		return len(clearCells(picture, func(p image.Point) bool { return p.X > 0 }))
	}
	if quad, triangles := cellsOf([]uint8{1 << 2, 1 << 0}), cellsOf(nil); quad != 1 || triangles != 2 {
		t.Errorf("a quad has %d cells and two triangles have %d", quad, triangles)
	}
}

func TestWiresGoFromCreasesToHiddenOnes(t *testing.T) {
	cube := scene.Cube(1)
	cube.Diagonals = nil
	picture := draw(t, scene.New(cube), 300, 300, atAnAngle, Options{Mode: Wire, Samples: 2})
	brightness := func(p geom.Vec3) (sum int) {
		x, y, _ := atAnAngle.Project(p, 1)
		for i := range 25 {
			sum += int(picture.RGBAAt(int(x*300)+i%5-2, int(y*300)+i/5-2).G)
		}
		return sum
	}
	crease, flat, hidden := brightness(geom.V(0.5, 0.1, 0.5)), brightness(geom.V(0, 0, 0.5)), brightness(geom.V(-0.5, -0.2, -0.5))
	if crease < 3*flat/2 || flat < 4*hidden/3 || hidden < 100 {
		t.Errorf("a crease has %d of ink, an edge in a face %d, and a hidden crease %d", crease, flat, hidden)
	}
	culled := draw(t, scene.New(cube), 300, 300, atAnAngle, Options{Mode: Wire, Cull: CullBack})
	if ink := inkNear(culled, atAnAngle, geom.V(-0.5, -0.2, -0.5)); ink > 0 {
		t.Errorf("a culled crease has %d of ink", ink)
	}
}

// Each wire that faces the camera is still there, at the same place on the surface, after a turn.
func TestNetworkStaysOnTheSurface(t *testing.T) {
	for name, mesh := range map[string]*scene.Mesh{"loops": scene.Sphere(0.8, 200), "contours": scanned(120)} {
		var r Renderer
		model, target := NewModel(scene.New(mesh)), &Target{}
		before, after := framebuffer.New(120, 120), framebuffer.New(120, 120)
		r.Draw(before, model, atAnAngle, Options{Mode: Wire, Target: target})
		turned := atAnAngle.Orbit(14, 5)
		r.Draw(after, model, turned, Options{Mode: Wire})
		var wires, lost int
		for i := range 60 * 60 {
			if x, y := 30+i%60, 30+i/60; before.RGBAAt(x, y).A > 200 {
				p, _ := target.Point(x, y)
				wires++
				if inkNear(after, turned, p) < 128 {
					lost++
				}
			}
		}
		if wires < 300 || lost > 0 {
			t.Errorf("%s: %d of %d pixels of wire moved", name, lost, wires)
		}
	}
}

func TestZoomingInBringsBackTheEdges(t *testing.T) {
	for name, mesh := range map[string]*scene.Mesh{"loops": scene.Sphere(0.8, 100), "contours": scanned(60)} {
		var r Renderer
		model, picture := NewModel(scene.New(mesh)), framebuffer.New(100, 100)
		cam := camera.Camera{Eye: geom.V(0, 0, 3), FOV: 2}
		r.Draw(picture, model, cam, Options{Mode: Wire})
		inView := 0
		for _, p := range mesh.Positions {
			if x, y, _ := cam.Project(p.Wide(), 1); p.Z > 0 && min(x, y) > 0.05 && max(x, y) < 0.95 {
				inView++
				if inkNear(picture, cam, p.Wide()) < 128 {
					t.Errorf("%s: no wire reaches the vertex at %v", name, p)
				}
			}
		}
		if inView == 0 || r.Sparse() {
			t.Errorf("%s: %d vertices are in view, and Sparse is %v", name, inView, r.Sparse())
		}
	}
}

func TestContoursFollowASkin(t *testing.T) {
	// The joint lifts all that lies beyond x = 0.5 by the time.
	mesh := scanned(120)
	for i := range mesh.Positions {
		mesh.Positions[i].X += 2
	}
	var r Renderer
	model, still, moved := NewModel(bending(mesh)), framebuffer.New(80, 80), framebuffer.New(80, 80)
	for seconds, picture := range map[float64]*framebuffer.Buffer{0: still, 0.37: moved} {
		model.Pose.Set(0, seconds)
		r.Draw(picture, model, camera.Camera{Eye: geom.V(3, seconds, 3), Target: geom.V(2, seconds, 0)}, Options{Mode: Wire, Samples: 2})
	}
	if wrong := differing(still, moved, 60); wrong > 10 || covered(still) < 1000 {
		t.Errorf("%d of %d pixels of wire slid over the surface", wrong, covered(still))
	}
}

func TestSectionCutsWiresAndShowsItsLine(t *testing.T) {
	opt := Options{Mode: Wire, Samples: 2, Section: geom.Plane{Normal: geom.X.Vec(), Offset: 0.2}}
	picture := draw(t, scene.New(scanned(100)), 100, 100, headOn, opt)
	beyond := count(picture, func(at image.Point, c color.RGBA) bool { return at.X > 61 && c.A > 0 })
	line := count(picture, func(_ image.Point, c color.RGBA) bool { return int(c.R) > int(c.B)+40 })
	if beyond > 0 || line < 70 {
		t.Errorf("%d pixels lie beyond the cut, and its line has %d", beyond, line)
	}
}

func TestAnalysisHoldsUpNeitherADraftNorAnInterruptedFrame(t *testing.T) {
	mesh := knot(draftTriangles * 5 / 4)
	for a, opt := range [...]Options{wireAnalysis: {Mode: Wire}, creaseAnalysis: {Edges: true}} {
		t.Run(fmt.Sprint(a), func(t *testing.T) {
			var r Renderer
			model, picture := NewModel(scene.New(mesh)), framebuffer.New(80, 46)
			// Holding the mesh's turn keeps the analysis from ending.
			held, release := make(chan struct{}), make(chan struct{})
			go model.rest[0].edges.once[a].Do(func() {
				close(held)
				<-release
			})
			<-held
			defer close(release)

			draft := opt
			draft.Draft = true
			if !r.Draw(picture, model, atAnAngle, draft) || covered(picture) < 300 {
				t.Errorf("the draft covers %d pixels", covered(picture))
			}
			var polls atomic.Int32
			opt.Interrupted = func() bool { return polls.Add(1) > 3 }
			if r.Draw(picture, model, atAnAngle, opt) {
				t.Error("the frame was not interrupted")
			}
		})
	}
}

func TestLinesGoOverWires(t *testing.T) {
	opt := Options{Mode: Wire, Samples: 3}
	plain := draw(t, scene.New(scene.Sphere(0.9, 40)), 100, 100, headOn, opt)
	opt.Lines = []Line{{From: geom.V(-1, 0, 0), To: geom.V(1, 0, 0), Color: red, Width: 2, Hidden: 1}}
	lined := draw(t, scene.New(scene.Sphere(0.9, 40)), 100, 100, headOn, opt)
	for y := range 100 {
		if y == 49 || y == 50 {
			wantColor(t, "the line", lined.RGBAAt(50, y), color.RGBA(red), 0)
		} else if !slices.Equal(plain.Row(y), lined.Row(y)) {
			t.Errorf("row %d changed", y)
		}
	}
}
