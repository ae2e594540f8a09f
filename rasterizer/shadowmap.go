package rasterizer

// The key light's shadows come from a shadow map (Williams, 1978), which the depth-only pass draws before the frame.
// This file places and draws the map, and shadow.go looks samples up in it.
//
// The map covers only what is in view. Of a large model, a depth pass of 144 pixels finds that, as in Lauritzen's sample
// distribution shadow maps. So its texels follow the picture's pixels at any scale and zoom. Where the view reaches far
// beyond its subject, as over a vast floor, the map ends and shadows fade out.
//
// A distant light would not reach into a room or a sky dome. If a second small pass finds that the eye is
// enclosed, the map is drawn from a lamp inside, halfway from the eye to what is in the light's way.

import (
	"math"
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
)

// shadowMap is the key light's view of a frame.
type shadowMap struct {
	// on is whether the frame has shadows. The rest is valid only then.
	on bool
	// target is the map as it is drawn, and probe serves the small passes.
	target, probe Target
	distances     []float32
	// texel is the width of one at the Target of the light's camera, and lift is kernel.ShadowView.Lift. Both are in the world's units.
	texel, lift float64
	// reach holds what takes shadows, as X and Y from that Target. It may be larger than the map.
	reach geom.Box
	// fade is the width of its border, in which they fade out.
	fade float64
	// across is the height of the view, and widest the largest radius of a penumbra, in texels.
	across, widest float64

	depths, blockers, spare paddedMap
	kernel.ShadowMap
	view   kernel.ShadowView
	spiral kernel.ShadowTaps
	// taps is how many of the spiral each row of a pixel takes.
	taps int
	// grid has a bit for each sample of a block that is a receiver. continuity is how far depth may bend between two.
	grid       uint
	continuity kernel.DepthScale
	job        mapJob
}

// slab is the part of a view that takes shadows.
type slab struct {
	// focus is the distance of the subject, and height that of the view there.
	focus, height float64
	corners       [8]geom.Vec3
}

// wantsShadows reports whether anything in the frame can take the key light's shadows.
func (f *frame) wantsShadows() bool {
	opt, lit := &f.opt, slices.ContainsFunc(f.models, func(m *Model) bool { return m.hasLit })
	key := opt.lights().Key
	return opt.Shadows > 0 && lit && opt.Mode == Fill && (opt.Shading == Smooth || opt.Shading == Flat) &&
		key.Intensity > 0 && key.Direction.Len() > 0
}

// draw draws the map for a picture. It returns false if nothing is in view, or the frame is interrupted.
func (s *shadowMap) draw(r *Renderer, dst *framebuffer.Buffer, cam camera.Camera, opt Options) bool {
	opt.trianglesOnly = true
	bounds := geom.EmptyBox()
	for _, m := range r.frame.models {
		bounds = unionIfFinite(bounds, m.bounds)
	}
	seen, ok := s.findSlab(r, bounds, dst.Aspect(), cam, opt)
	if !ok {
		return false
	}
	lights := opt.lights()
	toward := lights.Key.Direction.Unit()
	if !lights.InWorld {
		toward = cam.View().Inverse().Direction(toward)
	}
	_, up, back := cam.Basis()
	light := camera.Camera{Target: cam.Eye.Sub(back.Scale(seen.focus)), Up: up, Ortho: true}
	light.Eye = light.Target.Add(toward.Scale(seen.height))
	if !cam.Ortho && bounds.Contains(cam.Eye) {
		// A sun that is fixed in the world does leave rooms in shade. It only passes a sky dome.
		share, room := s.cover(r, cam.Eye, toward, seen.focus, opt)
		if share > 0.75 && !lights.InWorld || share == 1 && room > 2*seen.focus {
			light.Eye, light.Ortho = cam.Eye.Add(toward.Scale(min(room/2, 100*seen.focus))), false
		}
	}
	light = s.fit(light, &seen, bounds, dst)
	if s.target.Width == 0 || !r.drawDepths(&s.target, light, opt) {
		return false
	}
	s.findBlockers(r)
	return true
}

// findSlab returns the part of the view that holds surfaces, within two heights of the subject. It also sets the lift.
func (s *shadowMap) findSlab(r *Renderer, bounds geom.Box, aspect float64, cam camera.Camera, opt Options) (seen slab, ok bool) {
	toView := cam.View()
	all := bounds.Transformed(toView)
	near, far := -all.Max.Z, -all.Min.Z
	heightAt := func(distance float64) float64 {
		if cam.Ortho {
			distance = cam.Distance()
		}
		return 2 * cam.Slope() * max(distance, 0)
	}
	seen.focus = min(max(cam.Distance(), near), far)

	// The bounds will do for a model that is about as large as the view, or smaller.
	const side = 12
	s.distances, s.probe.IDs = s.distances[:0], s.probe.IDs[:0]
	if !cam.Ortho && near <= 0 || bounds.Size().Len() > 2*max(aspect, 1)*heightAt(seen.focus) {
		s.probe.Width, s.probe.Height, s.probe.PixelAspect, s.probe.Identify = side, side, aspect, true
		if !r.drawDepths(&s.probe, cam, opt) || r.frame.covered.Empty() {
			return seen, false
		}
		s.distances = slices.DeleteFunc(append(s.distances, s.probe.Depth...), func(d float32) bool { return d > math.MaxFloat32 })
		slices.Sort(s.distances)
	}
	if n := len(s.distances); n >= side {
		// The subject is at the camera's target, unless most of what is seen lies nearer, or all of it much farther.
		first, median, last := float64(s.distances[0]), float64(s.distances[n/2]), float64(s.distances[n-1])
		seen.focus = max(min(seen.focus, median), min(first, median-2*heightAt(first)))
		// The margin is for what lies between the probe's pixels.
		near, far = max(near, min(first, seen.focus)-heightAt(first)/3), min(far, last+heightAt(last)/3)
	}
	seen.height = heightAt(seen.focus)
	near, far = max(near, seen.focus-2*seen.height), min(far, seen.focus+2*seen.height)
	if !cam.Ortho {
		near = max(near, 0)
	}
	toWorld := toView.Inverse()
	for i, corner := range (geom.Box{Min: geom.V(-aspect, -1, near), Max: geom.V(aspect, 1, far)}).Corners() {
		half := heightAt(corner.Z) / 2
		seen.corners[i] = toWorld.Point(geom.V(corner.X*half, corner.Y*half, -corner.Z))
	}
	s.lift = 0.015 * seen.height
	if opt.Shading == Smooth {
		s.lift += min(s.sagitta(r.frame.models), 0.1*seen.height)
	}
	return seen, seen.height > 0
}

// sagitta returns how far the surfaces that smooth normals stand for bulge from the triangles in the probe. A sample that
// is lifted so far is not in the shadow of the next facet. It is a root mean square, which leans to the coarser meshes.
func (s *shadowMap) sagitta(models []*Model) float64 {
	const every = 3
	var sum, count float64
	for i := 0; i < len(s.probe.IDs); i += every {
		id := s.probe.IDs[i]
		if id.Primitive < 0 {
			continue
		}
		in := &models[id.Model].Pose.Instances[id.Instance]
		if len(in.Normals) == 0 {
			continue
		}
		corners, most := in.Mesh.Indices[3*id.Primitive:][:3], 0.0
		for k, from := range corners {
			to := corners[(k+1)%3]
			// The product is chord²/radius.
			most = max(most, float64(in.Positions[to].Sub(in.Positions[from]).Dot(in.Normals[to].Sub(in.Normals[from])))/8)
		}
		most *= stretch(in.World)
		if most > 0 && most <= math.MaxFloat64 {
			sum, count = math.Hypot(sum, most), count+1
		}
	}
	return sum / math.Sqrt(max(count, 1))
}

// cover returns the share of the sky around the light that is hidden from the eye, and how far off the nearest such surface is.
func (s *shadowMap) cover(r *Renderer, eye, toward geom.Vec3, scale float64, opt Options) (share, room float64) {
	const side = 8
	s.probe.Width, s.probe.Height, s.probe.PixelAspect, s.probe.Identify = side, side, 1, false
	if !r.drawDepths(&s.probe, camera.Camera{Eye: eye, Target: eye.Add(toward.Scale(scale)), FOV: 70}, opt) {
		return 0, 0
	}
	for _, distance := range s.probe.Depth {
		if distance <= math.MaxFloat32 {
			share += 1.0 / (side * side)
		}
	}
	return share, float64(slices.Min(s.probe.Depth))
}

// fit sizes the map, and returns the light's camera framed on what is both in the slab and in the bounds.
func (s *shadowMap) fit(light camera.Camera, seen *slab, bounds geom.Box, dst *framebuffer.Buffer) camera.Camera {
	// A small picture needs texels finer than its pixels. In a large one, penumbrae hide coarser ones.
	rows := float64(dst.Height())
	across := min(2.6*math.Pow(rows, 0.77), 1200)
	s.across = across
	s.widest, s.fade = min(max(0.025*across, 1.5), 31), 0.1*seen.height

	toLight, distance := light.View(), light.Distance()
	outline := func(corners [8]geom.Vec3) geom.Box {
		box := geom.EmptyBox()
		for _, corner := range corners {
			p := toLight.Point(corner)
			if !light.Ortho {
				// A lamp's map is centred on its axis, and spans at most 120 degrees.
				const widestSlope = 1.7
				depth := max(-p.Z, 1e-9*distance)
				p = geom.V(min(math.Abs(p.X)/depth, widestSlope), min(math.Abs(p.Y)/depth, widestSlope), 0).Scale(distance)
				box = box.With(p.Scale(-1))
			}
			box = box.With(p)
		}
		return box
	}
	grown := func(b geom.Box, by float64) geom.Box {
		return geom.Box{Min: b.Min.Sub(geom.V(by, by, 0)), Max: b.Max.Add(geom.V(by, by, 0))}
	}
	reach, model := grown(outline(seen.corners), s.fade), grown(outline(bounds.Corners()), 2*seen.height/across)
	low := geom.V(max(reach.Min.X, model.Min.X), max(reach.Min.Y, model.Min.Y), 0)
	size := geom.V(min(reach.Max.X, model.Max.X), min(reach.Max.Y, model.Max.Y), 0).Sub(low)
	s.target.Width = 0
	if !(size.X > 0 && size.Y > 0 && size.Finite()) {
		return light
	}
	// The map has at most three times the texels that would cover the picture.
	most := across * math.Sqrt(3*max(dst.Aspect(), 1))
	s.texel = max(seen.height/across, math.Sqrt(size.X)*math.Sqrt(size.Y)/most, max(size.X, size.Y)/(4*most))
	s.target.Width, s.target.Height = int(size.X/s.texel)+1, int(size.Y/s.texel)+1

	center := low.Add(size.Scale(0.5))
	s.reach = reach.Transformed(geom.Translation(center.Scale(-1)))
	shift := toLight.Inverse().Direction(center)
	light.Eye, light.Target = light.Eye.Add(shift), light.Target.Add(shift)
	light.FOV = math.Atan(float64(s.target.Height)*s.texel/(2*distance)) * 360 / math.Pi
	return light
}

// findBlockers converts the map's depths, and spreads them as far as a penumbra reaches, in steps that triple.
func (s *shadowMap) findBlockers(r *Renderer) {
	width, height := s.target.Width, s.target.Height
	s.view.Depth = kernel.ShadowDepth{Linear: float32(1 / s.texel)}
	if light := s.target.Camera; !light.Ortho {
		s.view.Depth = kernel.ShadowDepth{Logarithmic: float32(math.Ln2 * light.Distance() / s.texel)}
	}
	for _, m := range [...]*paddedMap{&s.depths, &s.blockers, &s.spare} {
		m.reset(width, height, int(s.widest), math.MaxFloat32)
	}
	s.job = mapJob{distances: padded(&s.target.Depth), depth: s.view.Depth, out: &s.depths}
	r.pool.Run(s.depths.chunks(), &s.job)
	for reach := 0; reach < int(s.widest); {
		step := min(2*reach+1, int(s.widest)-reach)
		s.job = mapJob{in: &s.blockers, out: &s.spare, step: step}
		if reach == 0 {
			s.job.in = &s.depths
		}
		r.pool.Run(s.depths.chunks(), &s.job)
		s.blockers, s.spare = s.spare, s.blockers
		reach += step
	}
	s.ShadowMap = kernel.ShadowMap{
		Depths: s.depths.from(0), Blockers: s.blockers.from(0),
		Stride: int32(width), LastX: float32(width - 1), LastY: float32(height - 1),
	}
}

// mapJob converts the map's depths if step is 0, and otherwise spreads them.
type mapJob struct {
	distances []float32
	depth     kernel.ShadowDepth
	in, out   *paddedMap
	step      int
}

func (j *mapJob) Do(_, chunk int) {
	first, n := j.out.chunk(chunk)
	if j.step == 0 {
		kernel.ShadowDepths(j.out.from(first), j.distances[first:], &j.depth, n)
	} else {
		// A surface is not its own blocker unless it is steeper than this.
		const steepest = 2.5
		around := j.in.around(first, j.step)
		kernel.SpreadBlockers(j.out.from(first), &around, steepest*float32(j.step-1)+1, n)
	}
	j.out.endChunk(first + n)
}
