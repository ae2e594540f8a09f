package rasterizer

import (
	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/internal/pixel"
	"example.com/termrast/rasterizer/internal/kernel"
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

// drawCap paints the samples where the plane lies inside a solid, which is
// where surfaces wind around it both beyond the plane and before it. Counting
// so holds for overlapping and inside-out shells, and leaves an open sheet uncapped.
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
	t.beginFill(kernel.FillWinding)
	t.traverse(trianglePasses, sectionedToo, (*tile).windCluster)
	for i, windings := range opaque.ID[:t.size()] {
		beyond := int16(windings)
		if before := windings - uint32(beyond); beyond != 0 && (before != 0 || c.eyeInside) && opaque.Depth[i] > 0 {
			t.color[i] = pixel.Solid(capColor)
		} else {
			opaque.Depth[i] = 0
		}
	}
	clear(opaque.ID[:t.size()])
}

func (t *tile) windCluster(v clusterRef) {
	if t.fill = kernel.FillWinding; v.instance.facing.Back < 0 {
		t.fill = windMirrored
	}
	t.rasterize(&v, kernel.Facing{FrontBias: 1})
}

func windMirrored(target *kernel.Target, p *kernel.TriangleSetup, n int) {
	for i := range n {
		p.Winding[i] = -p.Winding[i]
	}
	kernel.FillWinding(target, p, n)
}
