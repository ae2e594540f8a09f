package viewport

// The subject of a model is what a person would frame. Three things are no part of it:
//
//   - Invisible geometry: transparent materials, points and splats.
//   - Stray points. They are found by Tukey's fences on a sample: the box between two quantiles
//     on each axis is the core, and a point more than the core's size outside it is a stray.
//     So is a triangle, if all those out there have next to no area, and the sky dome of a splat capture.
//   - A vast floor: the triangles that lie flat, if all the rest is far smaller.

import (
	"iter"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const (
	// samplePoints is about how many points of a cloud are looked at.
	samplePoints = 8192
	// strayShare is the most of a cloud that may be strays on one side, or fewStrays if that is more.
	strayShare = 0.02
	fewStrays  = 8
	// sampleTriangles is about how many triangles are looked at, and strayArea the most of their area that strays may have.
	sampleTriangles = 512
	strayArea       = 1e-3
	// floaterShare is strayShare for splats. Training leaves many far out, so their fences are also half as wide.
	floaterShare = 0.05
	// skyShare is strayShare for a sky dome, which must lie skyDistance times as far out as the fences that this gives.
	skyShare, skyDistance = 0.2, 4
	// leastAlpha is the opacity, of 255, from which a point or a splat counts as visible.
	leastAlpha = 8
	// vastFloor is how many times wider than the subject a floor must be, both ways.
	vastFloor = 3
	// flatness is the greatest thickness of a floor's triangle, as a share of its width.
	flatness = 1.5e-3
)

// findSubject returns points that frame the subject, over a whole clip or as the pose stands, given about the bounds of that.
// It returns nil if the subject is everything.
func findSubject(pose *scene.Pose, clip int, bounds geom.Box) []geom.Vec3 {
	const steps = 16
	subject := subjectOf(pose, bounds)
	if subject == nil || clip == scene.Stored {
		return subject
	}
	moving := pose.Clone()
	for step := range steps + 1 {
		moving.Set(clip, pose.Scene.Animations[clip].Duration()*float64(step)/steps)
		now := subjectOf(moving, bounds)
		if now == nil {
			return nil
		}
		corners := geom.BoxAbout(now).Corners()
		subject = append(subject, corners[:]...)
	}
	return subject
}

func subjectOf(pose *scene.Pose, bounds geom.Box) []geom.Vec3 {
	var clouds, meshes []*scene.Instance
	trimmed := false
	for i := range pose.Instances {
		in := &pose.Instances[i]
		switch {
		case in.Hidden:
		case transparent(in.Mesh.Material):
			trimmed = true
		case in.Mesh.Kind == scene.Points:
			clouds = append(clouds, in)
		default:
			meshes = append(meshes, in)
		}
	}
	subject, strays := cloudCore(clouds, bounds)
	box, narrowed := aboveFloor(meshes, geom.BoxAbout(subject), bounds)
	if !narrowed {
		box, narrowed = meshCore(meshes, bounds)
	}
	if !trimmed && !strays && !narrowed {
		return nil
	}
	if !narrowed {
		box = geom.EmptyBox()
		for corners := range primitives(meshes, 1) {
			box = box.Union(corners)
		}
	}
	if !box.Empty() {
		corners := box.Corners()
		subject = append(subject, corners[:]...)
	}
	return subject
}

func transparent(m *scene.Material) bool {
	return m != nil && m.AlphaMode != scene.Opaque && m.BaseColor[3] == 0
}

// cloudCore returns a sample of the clouds' visible points without the strays, and reports whether it leaves anything out.
func cloudCore(clouds []*scene.Instance, bounds geom.Box) (sample []geom.Vec3, trimmed bool) {
	total, share, width, splats := 0, strayShare, 1.0, false
	for _, in := range clouds {
		total += len(in.Positions)
		if len(in.Mesh.Splats) > 0 {
			share, width, splats, trimmed = floaterShare, 0.5, true, true
		}
	}
	var tips []geom.Vec3
	// An odd stride does not fall in step with a scanner's rows, which are mostly even.
	stride, next := (total/samplePoints)|1, 0
	for _, in := range clouds {
		m := in.Mesh
		blends := len(m.Splats) > 0 || len(m.Colors) > 0 && m.Material != nil && m.Material.AlphaMode != scene.Opaque
		for ; next < len(in.Positions); next += stride {
			if blends && m.Colors[next].A < leastAlpha {
				trimmed = true
			} else if p := in.World.Point(in.Positions[next].Wide()); p.Finite() {
				sample, tips = append(sample, p), appendTips(tips, in, next)
			}
		}
		next -= len(in.Positions)
	}
	if len(sample) == 0 {
		return nil, trimmed
	}

	// Scanners put every missed return in one place, so each place counts once.
	seen := make(map[geom.Vec3]bool, len(sample))
	sample = slices.DeleteFunc(sample, func(p geom.Vec3) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
	sorted := sortAxes(sample)
	if inner, found := sorted.underSky(); splats && found {
		sample = slices.DeleteFunc(sample, func(p geom.Vec3) bool { return !inner.Contains(p) })
		sorted = sortAxes(sample)
	}
	fence := sorted.fence(share, width)
	sample = append(sample, tips...)
	// The sample may have missed the strays.
	hasStray := func(in *scene.Instance) bool {
		return slices.ContainsFunc(in.Positions, func(p geom.Vec3f) bool { return !fence.Contains(in.World.Point(p.Wide())) })
	}
	if fence.Size().Len() == 0 || tips == nil && (fence.Union(bounds) == fence || !slices.ContainsFunc(clouds, hasStray)) {
		return sample, trimmed
	}
	return slices.DeleteFunc(sample, func(p geom.Vec3) bool { return !fence.Contains(p) }), true
}

// sortedAxes holds a sample's X, Y and Z, each in its own order.
type sortedAxes [3][]float64

func sortAxes(sample []geom.Vec3) (sorted sortedAxes) {
	for k, axis := range [...]geom.Axis{geom.X, geom.Y, geom.Z} {
		sorted[k] = make([]float64, len(sample))
		for i, p := range sample {
			sorted[k][i] = p.Dot(axis.Vec())
		}
		slices.Sort(sorted[k])
	}
	return sorted
}

// underSky returns a box about the splats that are no sky dome, if there is one. Its own are too many for strays, but lie far outside.
func (s sortedAxes) underSky() (inner geom.Box, found bool) {
	inner = s.fence(skyShare, 1)
	size := inner.Size().Len()
	return inner, size > 0 && skyDistance*size <= s.fence(floaterShare, 0).Size().Len()
}

// fence returns the core of a sample, which lacks a share of it on each side, grown by width times its size.
func (s sortedAxes) fence(share, width float64) geom.Box {
	n := len(s[0])
	cut := max(int(share*float64(n)), min(fewStrays, n/10))
	at := func(i int) geom.Vec3 { return geom.V(s[0][i], s[1][i], s[2][i]) }
	core := geom.Box{Min: at(cut), Max: at(n - 1 - cut)}
	size := core.Size()
	return core.Grown(geom.V(1, 1, 1).Scale(width * max(size.X, size.Y, size.Z)))
}

// meshCore returns the box about the meshes without their stray triangles, and reports whether that is far smaller than bounds.
func meshCore(meshes []*scene.Instance, bounds geom.Box) (box geom.Box, found bool) {
	total := 0
	for _, in := range meshes {
		total += in.Mesh.Count()
	}
	var sample []geom.Vec3
	stride, allowance := (total/sampleTriangles)|1, 0.0
	for corners, area := range primitives(meshes, stride) {
		if area > 0 {
			sample, allowance = append(sample, corners.Center()), allowance+strayArea*area*float64(stride)
		}
	}
	if len(sample) == 0 {
		return box, false
	}
	small := func(box geom.Box) bool { return 2*box.Size().Len() < bounds.Size().Len() }
	fence := sortAxes(sample).fence(strayShare, 1)
	if !small(fence) {
		return box, false
	}
	box = geom.EmptyBox()
	for corners, area := range primitives(meshes, 1) {
		// A line has no area to judge it by, so it stays.
		if area < 0 || fence.Grown(corners.Size()).Contains(corners.Center()) {
			box = box.Union(corners)
		} else {
			allowance -= area
		}
		if allowance < 0 || !box.Empty() && !small(box) {
			return box, false
		}
	}
	return box, true
}

// appendTips adds where a point fades out along each of its axes, if it is a splat that is a quarter opaque or more.
func appendTips(tips []geom.Vec3, in *scene.Instance, i int) []geom.Vec3 {
	const deviations = 1.5
	if len(in.Mesh.Splats) == 0 || in.Mesh.Colors[i].A < 64 {
		return tips
	}
	g := in.Mesh.Gaussian(i)
	own := in.World.Mul(geom.Compose(in.Positions[i].Wide(), geom.QuatOf(g.Rotation[:]), g.Scale.Wide().Scale(deviations)))
	for axis := range 3 {
		tips = append(tips, own.Column(3).Add(own.Column(axis)), own.Column(3).Sub(own.Column(axis)))
	}
	return tips
}

// aboveFloor grows a box by the meshes' primitives that do not lie flat, and reports whether the others are a vast floor about it.
func aboveFloor(meshes []*scene.Instance, box, bounds geom.Box) (geom.Box, bool) {
	size, normal := bounds.Size(), geom.GreatestAxis(bounds.Size().Scale(-1))
	// fits reports whether a box is small beside a floor.
	fits := func(box, floor geom.Box) bool {
		size, across := box.Size(), floor.Size()
		return vastFloor*max(size.X, size.Y, size.Z) < min(across.Dot(normal.Next().Vec()), across.Dot(normal.Next().Next().Vec()))
	}
	// What stands on a floor is about as tall as the whole, so most models need no look at their triangles.
	if !fits(geom.Box{Max: normal.Vec().Scale(size.Dot(normal.Vec()))}, bounds) {
		return box, false
	}
	floor := geom.EmptyBox()
	for corners := range primitives(meshes, 1) {
		if extent := corners.Size(); extent.Dot(normal.Vec()) <= flatness*extent.Len() {
			floor = floor.Union(corners)
			continue
		}
		box = box.Union(corners)
		if !fits(box, bounds) {
			return box, false
		}
	}
	return box, !box.Empty() && fits(box, floor)
}

// primitives yields the box, in the world, about one triangle or line in every stride, and its area. A line's is −1.
func primitives(meshes []*scene.Instance, stride int) iter.Seq2[geom.Box, float64] {
	return func(yield func(geom.Box, float64) bool) {
		next := 0
		for _, in := range meshes {
			sides, count := in.Mesh.Kind.Corners(), in.Mesh.Count()
			for ; next < count; next += stride {
				var p [3]geom.Vec3
				for k, index := range in.Mesh.Indices[sides*next:][:sides] {
					p[k] = in.World.Point(in.Positions[index].Wide())
				}
				box, area := geom.BoxAbout(p[:sides]), -1.0
				if sides == 3 {
					area = p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Len() / 2
				}
				if box.Size().Finite() && !yield(box, area) {
					return
				}
			}
			next -= count
		}
	}
}
