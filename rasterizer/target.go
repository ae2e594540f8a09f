package rasterizer

import (
	"image"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
)

// ID says what a pixel or a fragment shows. All of its fields are −1 where that is nothing.
type ID struct {
	// Model is an index into the models of [Renderer.DrawAll], and 0 after Draw.
	Model int32
	// Instance is an index into that model's Pose.Instances, and Node one into its Scene.Nodes.
	Instance, Node int32
	// Primitive is the index of the triangle, line or point in the instance's mesh, or −1 on a section's cap.
	Primitive int32
}

var noID = ID{-1, -1, -1, -1}

// Target receives what a frame knows of each pixel besides its colour. The zero value
// is ready, and one that is used again allocates nothing.
//
// A pixel takes its values from the sample at its middle. Surfaces that are less than
// nine tenths opaque leave no trace, and nor do Options.Lines.
type Target struct {
	// Width, Height and PixelAspect are set to those of the picture. To draw with no picture, set them first.
	Width, Height int
	PixelAspect   float64
	// Identify asks for IDs as well as Depth.
	Identify bool

	// Depth holds, row by row, how far in front of the eye each pixel's surface lies, along the camera's
	// axis and in the world's units. It is +Inf where there is none, and may be negative in a parallel view.
	Depth []float32
	// IDs is laid out as Depth, or is empty.
	IDs []ID
	// Camera is the one that they were drawn with.
	Camera camera.Camera
}

// At returns what a pixel shows, and whether it shows anything. It needs Identify.
func (t *Target) At(x, y int) (ID, bool) {
	if !t.holds(x, y) || len(t.IDs) != len(t.Depth) {
		return noID, false
	}
	id := t.IDs[y*t.Width+x]
	return id, id != noID
}

// Point returns where in the world the surface at a pixel lies, and whether there is one.
func (t *Target) Point(x, y int) (geom.Vec3, bool) {
	if !t.holds(x, y) || t.Depth[y*t.Width+x] > math.MaxFloat32 {
		return geom.Vec3{}, false
	}
	distance, width, height := float64(t.Depth[y*t.Width+x]), float64(t.Width), float64(t.Height)
	pixel := 2 * t.Camera.Slope() / height
	if t.Camera.Ortho {
		pixel *= t.Camera.Distance()
	} else {
		pixel *= distance
	}
	right, up := (float64(x)+0.5-width/2)*pixel, (height/2-float64(y)-0.5)*pixel
	if t.PixelAspect > 0 {
		right *= t.PixelAspect
	}
	return t.Camera.View().Inverse().Point(geom.V(right, up, -distance)), true
}

func (t *Target) holds(x, y int) bool {
	return image.Pt(x, y).In(image.Rect(0, 0, t.Width, t.Height)) && len(t.Depth) == t.Width*t.Height
}

// begin fits the target to a picture. To be drawn over, it keeps what it holds at that size, and is otherwise empty.
func (t *Target) begin(dst *framebuffer.Buffer, cam camera.Camera, over bool) {
	width, height := dst.Width(), dst.Height()
	fits := t.Width == width && t.Height == height && len(t.Depth) == width*height
	hadIDs := len(t.IDs) == width*height
	t.Width, t.Height, t.PixelAspect, t.Camera = width, height, dst.PixelAspect, cam
	t.Depth, t.IDs = grow.Reuse(t.Depth, width*height), t.IDs[:0]
	if t.Identify {
		t.IDs = grow.Reuse(t.IDs, width*height)
	}
	if over && !fits {
		t.clear(image.Rect(0, 0, width, height))
	} else if over && !hadIDs {
		grow.Fill(t.IDs, noID)
	}
}

func (t *Target) clear(pixels image.Rectangle) {
	for y := pixels.Min.Y; y < pixels.Max.Y; y++ {
		first, end := y*t.Width+pixels.Min.X, y*t.Width+pixels.Max.X
		grow.Fill(t.Depth[first:end], float32(math.Inf(1)))
		if t.Identify {
			grow.Fill(t.IDs[first:end], noID)
		}
	}
}

// identifies reports whether the frame yields IDs.
func (f *frame) identifies() bool { return f.opt.Target != nil && f.opt.Target.Identify }

// identities holds what a tile's samples show. Only those at the middles of pixels are sure to be right.
type identities struct {
	ids [kernel.TileSamples]ID
	// lineDepth is that of meshes of lines, which hide nothing and so are not in the opaque layer.
	lineDepth [kernel.TileSamples]float32
}

func (ids *identities) clear(n int) {
	grow.Fill(ids.ids[:n], noID)
	clear(ids.lineDepth[:n])
}

// identify returns what a sample's ID in a layer stands for.
func (t *tile) identify(id uint32) ID {
	if id&pointID != 0 {
		v, vertex := t.pointAt(id)
		return v.instance.id(int32(v.primitiveAt(vertex)))
	}
	triangle := t.visible[id/kernel.PlanesSize]
	v := &t.clusters[triangle.cluster]
	return v.instance.id(int32(v.primitive(triangle.indices)))
}

func (t *tile) identifyOpaque() {
	last, shown, step := uint32(0), noID, t.frame.grid.samples
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		for at, end := t.middle(t.pixels.Min.X, y), t.middle(t.pixels.Max.X, y); at < end; at += step {
			id := t.target.Opaque.ID[at]
			if id == 0 {
				continue
			} else if id != last {
				last, shown = id, t.identify(id)
			}
			t.identities.ids[at] = shown
		}
	}
}

// loadUnderlay gives the tile's samples what is to be drawn over, but for where a cap is in front of it.
// The apron repeats the tile's own pixels, since other workers are writing the ones beyond.
func (t *tile) loadUnderlay() {
	f, opaque := t.frame, &t.target.Opaque
	pixelOf := func(sample, first, end int) int { return min(max(sample/f.grid.samples, first), end-1) }
	at := 0
	for row := t.samples.Min.Y; row < t.samples.Max.Y; row++ {
		y := pixelOf(row, t.pixels.Min.Y, t.pixels.Max.Y)
		for column := t.samples.Min.X; column < t.samples.Max.X; column, at = column+1, at+1 {
			x, depth := pixelOf(column, t.pixels.Min.X, t.pixels.Max.X), float32(0)
			if target := f.opt.Target; target != nil {
				depth = f.depthAt(target.Depth[y*target.Width+x])
			}
			if opaque.Depth[at] > depth {
				continue
			}
			opaque.Depth[at] = depth
			if !f.depthOnly {
				t.color[at] = f.dst.Row(y)[x]
			}
		}
	}
}

// resolveTarget writes the tile's part of the Target.
func (t *tile) resolveTarget() {
	f, target, opaque := t.frame, t.frame.opt.Target, &t.target.Opaque
	if f.depthOnly && !f.opt.Over && !target.Identify && t.passes&linePass == 0 {
		t.resolveDistances()
		return
	}
	over, lines, none := f.opt.Over, t.passes&linePass != 0, float32(math.Inf(1))
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		at := t.middle(t.pixels.Min.X, y)
		for i, end := y*target.Width+t.pixels.Min.X, y*target.Width+t.pixels.Max.X; i < end; i, at = i+1, at+f.grid.samples {
			depth := opaque.Depth[at]
			if lines {
				depth = max(depth, t.identities.lineDepth[at])
			}
			switch {
			case over && depth <= f.depthAt(target.Depth[i]):
				opaque.ID[at] = overlaid // the post-process has been applied to it before
			case depth > 0:
				target.Depth[i] = f.distanceAt(depth)
				if target.Identify {
					target.IDs[i] = t.identities.ids[at]
				}
			default:
				target.Depth[i] = none
				if target.Identify {
					target.IDs[i] = noID
				}
			}
		}
	}
}

// resolveDistances is resolveTarget for a shadow map, which has one sample a pixel and only depths. It overwrites the tile's.
func (t *tile) resolveDistances() {
	f, target, depths := t.frame, t.frame.opt.Target, t.target.Opaque.Depth[:]
	kernel.Distances(depths, &f.terms, float32(f.shift), float32(1/f.scale), t.size())
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		copy(target.Depth[y*target.Width:][t.pixels.Min.X:t.pixels.Max.X], depths[t.middle(t.pixels.Min.X, y):])
	}
}
