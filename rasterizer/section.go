package rasterizer

// A section is a clip plane, and its cap is drawn first, as a surface at the plane's depth. Whether the plane lies
// inside a solid is told by the winding number along each sample's ray, which the same raster loop counts.

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// sectionCap is the face that a section cuts through a solid.
type sectionCap struct {
	// shows is whether the plane faces the eye.
	shows bool
	// depth gives the plane's depth from subpixels X and Y off the picture's centre, as Height.
	depth geom.Plane
	// eyeInside is whether the eye may be inside the solid.
	eyeInside bool
}

func (c *sectionCap) begin(f *frame, cam camera.Camera) {
	*c = sectionCap{}
	if f.section.Normal == (geom.Vec3{}) || f.opt.Mode != Fill {
		return
	}
	// In view space, the plane is where n·p + offset is 0.
	toWorld := f.view.Inverse()
	n, offset := f.view.Direction(f.section.Normal).Unit(), f.section.Height(toWorld.Column(3))*f.scale
	across := geom.V(n.X/f.focalX, -n.Y/f.focalY, 0)
	if cam.Ortho {
		slope := float64(f.terms.DepthSlope) / n.Z
		c.shows, c.depth = n.Z > 0, geom.Plane{Normal: across.Scale(slope), Offset: -float64(f.terms.DepthOffset) - slope*offset}
		return
	}
	c.shows, c.depth = offset > 0, geom.Plane{Normal: across.Scale(-1 / offset), Offset: -n.Z / offset}
	c.eyeInside = f.model.bounds.Contains(cam.Eye)
}

// capOwners holds, for each sample of a tile, what is known of the solids that the plane lies in.
type capOwners struct {
	// windings is the sum over all instances, as kernel.FillWinding counts.
	windings [kernel.TileSamples]uint32
	owners   [kernel.TileSamples]*instance
	// enclosed is whether the owner's own surface lies on both sides of the plane.
	enclosed [kernel.TileSamples]bool
}

// encloses reports whether surfaces wind around the plane both beyond it and before it.
func (c *sectionCap) encloses(windings uint32) bool {
	beyond := int16(windings)
	return beyond != 0 && (windings != uint32(beyond) || c.eyeInside)
}

// drawCap paints the samples where the plane lies inside a solid, which it finds by counting front and back
// faces, as a stencil buffer would. That holds for overlapping and inside-out shells, and leaves an open sheet uncapped.
func (t *tile) drawCap() {
	c, opaque := &t.frame.cap, &t.target.Opaque
	width := int(t.window.Width)
	for y := range int(t.window.Height) {
		first := c.depth.Height(geom.V(float64(t.window.Left), float64(t.window.Top)+float64(y*kernel.Subpixels), 0))
		row := opaque.Depth[y*width:][:width]
		for x := range row {
			row[x] = float32(first + float64(c.depth.Normal.X*kernel.Subpixels*float64(x)))
		}
	}
	found := t.countWindings()
	var (
		last  *instance
		shown uint32
	)
	for i, windings := range found.windings[:t.size()] {
		if !c.encloses(windings) || !(opaque.Depth[i] > 0) {
			opaque.Depth[i] = 0
			continue
		}
		if found.owners[i] != last {
			last = found.owners[i]
			shown = t.frame.capColor(last)
		}
		t.color[i] = shown
		if t.frame.identifies() {
			t.identities.ids[i] = last.id(-1)
		}
	}
}

// capColor returns the colour that the pose or its material gives the inside of an instance, or else the options' or one for its node.
func (f *frame) capColor(in *instance) uint32 {
	if in.recolored() {
		return pixel.Solid(in.source.Color)
	}
	if m := in.mesh.material; m.source.ColoredInside {
		return pixel.Solid(srgbOf(m.base.Color))
	}
	if f.opt.CapColor != (color.NRGBA{}) {
		return pixel.Solid(f.opt.CapColor)
	}
	first := f.models[in.model].Pose.Instances[0].Node
	return pixel.Solid(capColors[(in.source.Node-first+int(in.model))%len(capColors)])
}

// countWindings fills one instance at a time, so that it can tell which of them the plane lies in.
func (t *tile) countWindings() *capOwners {
	found := lazily(&t.capOwners)
	clear(found.windings[:t.size()])
	clear(found.owners[:t.size()])
	t.beginFill(kernel.FillWinding)
	t.traverse(trianglePasses, sectionedToo, func(t *tile, v *clusterRef) {
		// A ghost is seen through, and so has no cap.
		open := t.frame.opt.OpenVolumes && v.instance.mesh.source.Volume != nil
		if v.instance.opacity() == 255 && !open {
			t.clusters = append(t.clusters, *v)
		}
	})
	slices.SortFunc(t.clusters, func(a, b clusterRef) int { return cmp.Compare(a.instance.key(), b.instance.key()) })
	var drawn image.Rectangle
	clusters := t.clusters // staging adds to them
	for i := range clusters {
		v := &clusters[i]
		if t.spend(v.work()) {
			break
		}
		t.view, t.viewed = v.instance.view, nil
		t.view.Section = kernel.Linear{}
		t.beginCluster(v, kernel.Facing{FrontBias: 1})
		t.stageTriangles(v, v.indices())
		drawn = drawn.Union(v.bounds.rectangle())
		if i+1 == len(clusters) || clusters[i+1].instance.key() != v.instance.key() {
			t.flush()
			t.collectWindings(v.instance, drawn)
			drawn = image.Rectangle{}
		}
	}
	t.flush()
	clear(t.target.Opaque.ID[:t.size()])
	return found
}

// collectWindings moves an instance's counts from the opaque layer to the sums. Where several instances
// wind around a sample, its owner is one that encloses it alone, and of those the smallest.
func (t *tile) collectWindings(in *instance, drawn image.Rectangle) {
	found, counts := t.capOwners, &t.target.Opaque.ID
	for y := drawn.Min.Y; y < drawn.Max.Y; y++ {
		for at, end := y*int(t.window.Width)+drawn.Min.X, y*int(t.window.Width)+drawn.Max.X; at < end; at++ {
			windings := counts[at] * uint32(in.facing.Back) // a mirror reverses them
			counts[at] = 0
			found.windings[at] += windings
			if int16(windings) == 0 {
				continue
			}
			owner, encloses := found.owners[at], t.frame.cap.encloses(windings)
			if owner == nil || encloses && !found.enclosed[at] || encloses == found.enclosed[at] && in.diameter() < owner.diameter() {
				found.owners[at], found.enclosed[at] = in, encloses
			}
		}
	}
}
