package rasterizer

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// box returns a node with a box between two corners.
func box(low, high geom.Vec3, m *scene.Material) scene.Node {
	mesh := scene.Cube(1)
	mesh.Material = m
	place := geom.Translation(low.Lerp(high, 0.5)).Mul(geom.Matrix{{0: high.X - low.X}, {1: high.Y - low.Y}, {2: high.Z - low.Z}})
	return scene.Node{Parent: scene.Root, Transform: place, Meshes: []*scene.Mesh{mesh}}
}

// yard returns a floor of some half-width, with a thin wall, a block and a floating slab on it.
func yard(floor float64) *scene.Scene {
	return &scene.Scene{Nodes: []scene.Node{
		box(geom.V(-floor, -0.1, -floor), geom.V(floor, 0, floor), nil),
		box(geom.V(-0.5, 0, 0.1), geom.V(-0.499, 0.5, 0.8), nil),
		box(geom.V(0.3, 0, -0.6), geom.V(0.6, 0.4, -0.3), nil),
		box(geom.V(-0.7, 0.45, -0.7), geom.V(-0.1, 0.5, -0.2), nil),
	}}
}

var (
	sun       = Lights{Key: Light{Direction: geom.V(-1, 1.2, 0.15), Intensity: 1}, Ambient: 0.1, InWorld: true}
	overAYard = camera.Camera{Eye: geom.V(1.6, 2.4, 2.4), FOV: 35}
)

// shadowed draws a model without shadows and with them.
func shadowed(m *Model, size image.Point, cam camera.Camera, opt Options) (without, with *framebuffer.Buffer) {
	var r Renderer
	without, with = framebuffer.New(size.X, size.Y), framebuffer.New(size.X, size.Y)
	opt.Shadows = 1
	r.Draw(with, m, cam, opt)
	opt.Shadows = 0
	r.Draw(without, m, cam, opt)
	return without, with
}

// referenceShadow casts a ray through a point of the picture, and from there to the rim and the middle of a disc about the sun.
// It returns the share of those that are blocked, or −1 where the picture has no surface that the sun faces squarely.
func referenceShadow(pose *scene.Pose, cam camera.Camera, x, y, aspect float64, opt Options) float64 {
	ray, toSun := cam.Ray(x, y, aspect), sun.Key.Direction.Unit()
	seen := referenceHit(pose, ray, opt)
	if seen.normal.Dot(toSun) < 0.3 {
		return -1
	}
	const rays = 9
	from, blocked := ray.Origin.Add(ray.Direction.Scale(seen.distance)).Add(seen.normal.Scale(1e-5*cam.Distance())), 0
	for i := range rays {
		aside := geom.AxisAngle(toSun, 2*math.Pi*float64(i)/(rays-1)).Rotate(toSun.Cross(geom.Z.Vec()).Unit())
		toRim := geom.Ray{Origin: from, Direction: toSun.Add(aside.Scale(softness * float64(min(i, 1)))).Unit()}
		if !math.IsInf(referenceHit(pose, toRim, opt).distance, 1) {
			blocked++
		}
	}
	return float64(blocked) / rays
}

// A pixel that the reference finds in the umbra, or fully lit, with those about it, must be so in the picture.
// That rules out acne and a gap at the contact.
func TestShadowsEqualTheReference(t *testing.T) {
	size := image.Pt(120, 90)
	for name, c := range map[string]struct {
		floor, scale float64
		at           geom.Vec3
		cam          camera.Camera
		opt          Options
	}{
		"plain":           {1.2, 1, geom.Vec3{}, overAYard, Options{Samples: 3}},
		"one sample":      {1.2, 1, geom.Vec3{}, overAYard, Options{}},
		"tiny":            {1.2, 1e-12, geom.Vec3{}, overAYard, Options{Samples: 4}},
		"huge":            {1.2, 1e12, geom.Vec3{}, overAYard, Options{Samples: 2}},
		"far from origin": {1.2, 1, geom.V(4e6, -3e6, 5e6), overAYard, Options{Samples: 3}},
		"vast floor":      {3000, 1, geom.Vec3{}, overAYard, Options{Samples: 3}},
		"parallel":        {300, 1, geom.Vec3{}, camera.Camera{Eye: overAYard.Eye, Ortho: true}, Options{Samples: 3}},
		"close": {300, 1, geom.Vec3{}, camera.Camera{Eye: geom.V(-0.47, 0.03, 0.83), Target: geom.V(-0.49, 0, 0.8)},
			Options{Samples: 3}},
		"section": {1.2, 1, geom.Vec3{}, overAYard,
			Options{Samples: 3, Section: geom.Plane{Normal: geom.V(0, 0, -1), Offset: 0.25}}},
	} {
		t.Run(name, func(t *testing.T) {
			s, place := yard(c.floor), geom.Translation(c.at).Mul(scaling(c.scale))
			for i := range s.Nodes {
				s.Nodes[i].Transform = place.Mul(s.Nodes[i].Transform)
			}
			c.cam.Eye, c.cam.Target, c.opt.Lights = place.Point(c.cam.Eye), place.Point(c.cam.Target), &sun
			model, shares := NewModel(s), map[image.Point]float64{}
			for i := range size.X * size.Y {
				x, y := i%size.X, i/size.X
				u, v := (float64(x)+0.5)/float64(size.X), (float64(y)+0.5)/float64(size.Y)
				shares[image.Pt(x, y)] = referenceShadow(model.Pose, c.cam, u, v, float64(size.X)/float64(size.Y), c.opt)
			}
			// A shadow's edge may lie two pixels off, but one that ends at a wall has no such margin.
			allAre := func(at image.Point, share float64) bool {
				for i := range 25 {
					near := image.Pt(i%5-2, i/5-2)
					got, inside := shares[at.Add(near)]
					if inside && got != share && (got >= 0 || max(near.X, -near.X, near.Y, -near.Y) < 2) {
						return false
					}
				}
				return true
			}
			noSun := c.opt
			noSun.Lights = &Lights{Ambient: sun.Ambient, InWorld: true}
			umbra := draw(t, s, size.X, size.Y, c.cam, noSun)
			onEachLevel(t, func(t *testing.T) {
				lit, got := shadowed(model, size, c.cam, c.opt)
				for share, want := range []*framebuffer.Buffer{lit, umbra} {
					sure := func(at image.Point, _ color.RGBA) bool { return allAre(at, float64(share)) }
					wrong := count(got, func(at image.Point, c color.RGBA) bool {
						return sure(at, c) &&
							apart(c, want.RGBAAt(at.X, at.Y)) > 12
					})
					if all := count(got, sure); wrong > all/100 || all < 100 {
						t.Errorf("of %d pixels whose share of shadow is %d, %d differ", all, share, wrong)
					}
				}
			})
		})
	}
}

// A convex solid has no shadow that its shading does not show, however coarse its facets are.
func TestShadowsLeaveConvexSolidsAlone(t *testing.T) {
	ball := func(around int) *scene.Mesh {
		return scene.Surface(around, around/2, func(u, v float64) (position, normal geom.Vec3) {
			p := geom.AxisAngle(geom.Y.Vec(), 2*math.Pi*u).Rotate(geom.V(0, -math.Cos(math.Pi*v), math.Sin(math.Pi*v)))
			return p.Scale(0.7), p
		})
	}
	random := rand.New(rand.NewPCG(3, 3))
	for name, mesh := range map[string]*scene.Mesh{"cube": scene.Cube(1), "coarse ball": ball(10), "fine ball": ball(100)} {
		model := NewModel(scene.New(mesh))
		for round := range 12 {
			cam := camera.Camera{Eye: randomVec(random).Unit().Scale(3.5), Ortho: round%2 == 0}
			if round%3 == 2 {
				// The terminator lies below and to the right.
				right, up, _ := cam.Basis()
				cam.Target, cam.FOV = right.Sub(up).Scale(0.3), 6
			}
			opt, levels := Options{Samples: 3}, 3
			if !cam.Ortho {
				levels = 10 // the shading's light leans with the line of sight, and the shadows' does not
			}
			without, with := shadowed(model, image.Pt(160, 120).Mul(1+round/10), cam, opt)
			if wrong := differing(without, with, levels); wrong > covered(with)/200 {
				t.Errorf("%s, round %d: %d of %d pixels changed", name, round, wrong, covered(with))
			}
		}
	}
}

func TestWhatCastsShadows(t *testing.T) {
	holes := testMaterial(1, 1, 1, 1)
	holes.AlphaMode, holes.BaseColorMap = scene.Mask, mapOf(64, 64,
		func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(x / 32 * 255)} })
	// shade returns the area of shadow under a roof that is behind the eye.
	shade := func(m *scene.Material, change func(*scene.Pose)) int {
		s := parts(sheet(0, 0, nil), sheet(0, 0, m))
		s.Nodes[1].Transform = geom.Translation(geom.V(0, 2, 2)).Mul(scaling(0.5))
		model := NewModel(s)
		change(model.Pose)
		lights := Lights{Key: Light{Direction: geom.V(0, 1, 1), Intensity: 1}, InWorld: true}
		without, with := shadowed(model, image.Pt(64, 64), headOn, Options{Lights: &lights, Samples: 2})
		return differing(without, with, 60)
	}
	asItIs := func(*scene.Pose) {}
	oneSided := testMaterial(1, 1, 1, 1)
	oneSided.SingleSided = true
	turned := func(p *scene.Pose) { p.Move(1, p.World(1).Mul(geom.Matrix{{0: -1}, {1: 1}, {2: -1}})) }
	for name, c := range map[string]struct{ got, want int }{
		"a sheet":       {shade(nil, asItIs), 32 * 32},
		"its back":      {shade(nil, turned), 32 * 32},
		"a single side": {shade(oneSided, asItIs), 32 * 32},
		"a culled back": {shade(oneSided, turned), 0},
		"a mask":        {shade(holes, asItIs), 16 * 32},
		"glass":         {shade(testMaterial(1, 1, 1, 0.3), asItIs), 0},
		"a hidden part": {shade(nil, func(p *scene.Pose) { p.SetHidden(1, true) }), 0},
		"a ghost":       {shade(nil, func(p *scene.Pose) { p.SetColor(1, color.NRGBA{200, 200, 200, 60}) }), 0},
	} {
		if c.got < c.want*9/10 || c.got > c.want*11/10 {
			t.Errorf("%s shades %d pixels, want about %d", name, c.got, c.want)
		}
	}
}

func TestEnclosuresLeaveTheInsideLit(t *testing.T) {
	for name, c := range map[string]struct {
		half   float64
		lights *Lights
	}{"a room": {3, nil}, "a sky dome": {100, nil}, "a sky dome under a sun": {100, &sun}} {
		s := yard(c.half)
		s.Nodes = append(s.Nodes, box(geom.V(-1, -1, -1).Scale(c.half), geom.V(1, 1, 1).Scale(c.half), nil))
		cam := camera.Camera{Eye: geom.V(1, 1.5, 2), FOV: 60}
		without, with := shadowed(NewModel(s), image.Pt(120, 90), cam, Options{Lights: c.lights, Samples: 3})
		if dark := differing(without, with, 20); dark < 50 || dark > 120*90/8 {
			t.Errorf("in %s, %d of %d pixels are in shadow", name, dark, 120*90)
		}
	}
}

func TestShadowsOfHalfStrengthLieBetween(t *testing.T) {
	opt := Options{Lights: &sun, Samples: 2, Shadows: 0.5}
	without, with := shadowed(NewModel(yard(1.2)), image.Pt(80, 60), overAYard, opt)
	half := draw(t, yard(1.2), 80, 60, overAYard, opt)
	between := count(half, func(at image.Point, c color.RGBA) bool {
		return with.RGBAAt(at.X, at.Y).G < c.G && c.G < without.RGBAAt(at.X, at.Y).G
	})
	if dark := differing(without, with, 20); between < dark || dark == 0 {
		t.Errorf("%d pixels lie between, and %d are in shadow", between, dark)
	}
}
