package viewport

import (
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// showsSplats reports whether an instance is drawn as Gaussian splats.
func (vp *Viewport) showsSplats(in scene.Instance) bool {
	return len(in.Mesh.Splats) > 0 && vp.Settings.Mode == rasterizer.Fill
}

// strikeSplats returns where splats have hidden half of what lies along a ray, unless something else comes first.
// Their centres say little of where they show, so it draws a picture of one narrow pixel.
func (vp *Viewport) strikeSplats(ray geom.Ray) (scene.Hit, bool) {
	instances := vp.Model.Pose.Instances
	if !slices.ContainsFunc(instances, vp.showsSplats) {
		return scene.Hit{}, false
	}
	along := camera.Camera{Eye: ray.Origin, Target: ray.At(vp.Camera.Distance()), FOV: 0.01, Ortho: ray.Radius > 0}
	target := rasterizer.Target{Width: 1, Height: 1, Identify: true}
	new(rasterizer.Renderer).Draw(nil, vp.Model, along, rasterizer.Options{Target: &target, Section: vp.Plane(), Workers: 1})
	id, found := target.At(0, 0)
	if !found || !vp.showsSplats(instances[id.Instance]) {
		return scene.Hit{}, false
	}
	distance := float64(target.Depth[0])
	return scene.Hit{Point: ray.At(distance), Distance: distance, Instance: int(id.Instance), Face: int(id.Primitive)}, true
}

// strike returns what shows first along a ray.
func (vp *Viewport) strike(pose *scene.Pose, ray geom.Ray) (scene.Hit, bool) {
	if hit, struck := vp.strikeSplats(ray); struck {
		return hit, true
	}
	return pose.Pick(ray, vp.Plane())
}

func isPoints(in scene.Instance) bool { return in.Mesh.Kind == scene.Points }

// drawsOnly reports whether all instances are of a kind.
func (vp *Viewport) drawsOnly(kind func(scene.Instance) bool) bool {
	return !slices.ContainsFunc(vp.Model.Pose.Instances, func(in scene.Instance) bool { return !kind(in) })
}
