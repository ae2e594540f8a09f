package rasterizer

// The ground's shadow is the sky light that the model hides from a level plane. A depth pass from below gives the height
// of the model over each texel of a small map. A surface shades the ground about as widely as it is high, so
// the map is blurred in steps that halve, and each step takes in what is low enough for it. What touches the ground is
// in all of them, which darkens the contact. The map does not depend on the view, and is kept until the model changes.
//
// The model stands above the ground, so the ground is put under the finished pixels, and needs no depth.

import (
	"image/color"
	"math"
	"slices"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

// Ground is a level plane that shows the model's shadow, and is otherwise clear. It fades out
// before the edges of the picture. It is not seen from below, and is in no Target.
type Ground struct {
	// Under bounds what stands on the ground, which is as high as its lowest corner.
	Under geom.Box
	// Up is the direction away from the ground. Zero means that there is none.
	Up geom.Vec3
	// Floor is a pool of light around the shadow, which lets it show on a dark backdrop. Zero means none.
	Floor color.NRGBA
	// Cutout gives the pool a hard edge and leaves out what lies beyond, for a picture whose pixels will be opaque or clear.
	Cutout bool
}

// Rim returns points on the ground around all that plainly shows of it, for a camera to frame.
func (g Ground) Rim() (points [16]geom.Vec3) {
	toWorld, _ := g.place()
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(points)))
		points[i] = toWorld.Point(geom.V(cos, sin, 0).Scale(0.7))
	}
	return points
}

// place returns the transform from the ground's map, which spans from −1 to 1 and has heights as its Z, and the widest blur.
func (g Ground) place() (toWorld geom.Matrix, blur float64) {
	right, top, back := camera.Camera{Eye: g.Up.Scale(-1), Up: g.Up}.Basis()
	axes := geom.FromColumns(right, top, back.Scale(-1), g.Under.Center())
	size := g.Under.Transformed(axes.Inverse()).Size()
	// A flat thing has a narrow shadow, and a tall one a wide shadow for its base.
	width := max(size.X, size.Y)
	blur = min(max(0.25*size.Z, 0.04*width), 0.12*max(width, size.Z))
	half := size.Scale(0.6).Add(geom.V(2*blur, 2*blur, 0))
	return axes.Mul(geom.Matrix{{0: half.X}, {1: half.Y}, {2: 1, 3: -size.Z / 2}}), blur
}

// groundMap is the shadow on the ground.
type groundMap struct {
	// on is whether the frame shows it.
	on bool
	// drawn and versions say what the map is of. There is a version for each model's pose.
	drawn    groundKey
	versions []uint64

	heights      Target
	shade, spare paddedMap
	quads        []uint32

	// toMap takes a pixel to homogeneous coordinates in the map.
	toMap geom.Matrix
	row   kernel.GroundRow
}

type groundKey struct {
	under   geom.Box
	up      geom.Vec3
	section geom.Plane
	texels  int
}

// draw brings the map up to date for a picture, and reports whether there is a ground to show.
func (g *groundMap) draw(r *Renderer, dst *framebuffer.Buffer, opt Options) bool {
	toWorld, blur := opt.Ground.place()
	if !(blur > 0 && toWorld.Column(3).Finite()) {
		return false
	}
	models := r.frame.models
	key := groundKey{opt.Ground.Under, opt.Ground.Up, opt.Section, 64}
	if dst.Height() > 200 {
		key.texels = 256
	}
	if key == g.drawn && slices.EqualFunc(g.versions, models, func(v uint64, m *Model) bool { return v == m.Pose.Version }) {
		return true
	}
	g.drawn, g.versions = key, g.versions[:0]

	across, along := 2*toWorld.Column(0).Len(), 2*toWorld.Column(1).Len()
	texel := max(across, along) / float64(key.texels)
	g.heights.Width, g.heights.Height = int(across/texel)+2, int(along/texel)+2
	g.heights.PixelAspect = across / along * float64(g.heights.Height) / float64(g.heights.Width)
	// The eye is on the ground and looks up, so depths are heights.
	middle := toWorld.Column(3)
	below := camera.Camera{Eye: middle, Target: middle.Add(toWorld.Column(2).Scale(along / 2)), Up: toWorld.Column(1), FOV: 90, Ortho: true}
	opt.Cull, opt.Mode = CullNone, Fill
	if !r.drawDepths(&g.heights, below, opt) {
		return false
	}
	g.blur(blur/texel, texel)
	for _, m := range models {
		g.versions = append(g.versions, m.Pose.Version)
	}
	return true
}

// blur turns the heights into shade. The widest step is in texels.
func (g *groundMap) blur(widest, texel float64) {
	width, height, passes := g.heights.Width, g.heights.Height, int(math.Log2(max(widest, 1))+1.5)
	g.shade.reset(width, height, int(widest)+1, 0)
	g.spare.reset(width, height, int(widest)+1, 0)
	clear(g.shade.values)
	// Where all passes find the model, they leave a tenth of the light.
	size, weight := width*height, float32(1-math.Pow(0.1, 1/float64(passes+1)))
	pass := func(step int, reach float64, weight float32) {
		around := g.shade.around(0, step)
		kernel.GroundOcclusion(g.spare.from(0), padded(&g.heights.Depth), &around, float32(reach*texel), weight, size)
		g.spare.endChunk(size)
		g.shade, g.spare = g.spare, g.shade
	}
	pass(0, 8*widest, weight)
	for k := range passes {
		step := widest / math.Exp2(float64(k))
		pass(max(int(step+0.5), 1), 1.5*step, weight)
	}
	pass(1, 1, 0)
	g.quads = grow.Reuse(g.quads, size)
	kernel.PackQuads(padded(&g.quads), g.shade.from(0), g.shade.from(1), g.shade.from(width), g.shade.from(width+1), size)
}

// begin finds where the frame's pixels meet the ground. The tiles then draw on a clear background.
func (g *groundMap) begin(f *frame) {
	if !g.on {
		return
	}
	toWorld, _ := f.opt.Ground.place()
	toView, pixels := f.view.Mul(toWorld), float64(f.grid.samples*kernel.Subpixels)
	w := toView.Row(2).Scale(-float64(f.terms.Perspective))
	w.Z = float64(f.terms.Ortho) - toView[2][3]*float64(f.terms.Perspective)
	// In the map's plane, a point (x, y, 1) goes to pixels from the picture's centre, times w.
	inPlane := func(row int, scale float64) geom.Vec3 {
		return geom.V(toView[row][0], toView[row][1], toView[row][3]).Scale(scale)
	}
	x, y := inPlane(0, f.focalX/pixels), inPlane(1, -f.focalY/pixels)
	toPicture := geom.Matrix{{x.X, x.Y, x.Z}, {y.X, y.Y, y.Z}, {w.X, w.Y, w.Z}}
	g.toMap = toPicture.Inverse().Mul(geom.Matrix{{1, 0, 0.5 - float64(f.grid.size.X)/2}, {0, 1, 0.5 - float64(f.grid.size.Y)/2}, {2: 1}})
	g.toMap[1] = [4]float64{-g.toMap[1][0], -g.toMap[1][1], -g.toMap[1][2]} // rows run down

	// The shadow fades as the eye sinks to the ground, where it would be a flickering line.
	sight := f.camera.Eye.Sub(toWorld.Column(3))
	if f.camera.Ortho {
		sight = f.camera.Eye.Sub(f.camera.Target)
	}
	shown := min(20*sight.Unit().Dot(toWorld.Column(2)), 1)
	g.on = shown > 1e-6
	if !g.on {
		return
	}
	floor := f.opt.Ground.Floor
	g.row = kernel.GroundRow{
		HalfX: float32(g.heights.Width) / 2, HalfY: float32(g.heights.Height) / 2, Stride: int32(g.heights.Width),
		EdgeStep: 2 / float32(f.grid.size.X), Rate: float32(vignetteRate * f.dst.Aspect()),
		Floor:      vec(geom.V(float64(floor.R), float64(floor.G), float64(floor.B)).Scale(1.0 / 255)),
		FloorAlpha: float32(shown) * float32(floor.A) / 255, Strength: float32(0.75 * shown), Background: pixel.Word(f.opt.Background),
	}
	if f.opt.Ground.Cutout {
		g.row.Cutout, g.row.FloorAlpha = true, float32(floor.A)/255
	}
	f.opt.Background = color.RGBA{}
}

// vignetteRate is the inverse of the share of half the picture's height in which the ground fades out.
const vignetteRate = 4

// drawGround puts the ground and the background under the tile's pixels.
func (t *tile) drawGround() {
	g, size := &t.frame.ground, t.frame.grid.size
	if !g.on {
		return
	}
	row, left := g.row, t.pixels.Min.X
	row.Step, row.Edge = vec(g.toMap.Column(0)), float32(2*left+1-size.X)/float32(size.X)
	for y := t.pixels.Min.Y; y < t.pixels.Max.Y; y++ {
		row.First = vec(g.toMap.Direction(geom.V(float64(left), float64(y), 1)))
		row.Vignette = vignetteRate * float32(2*min(y, size.Y-1-y)+1) / float32(size.Y)
		// The row ends where another worker's may begin, so the kernel works on a copy.
		n := copy(t.color[:], t.row(y))
		kernel.GroundUnder(t.color[:], g.quads, &row, n)
		copy(t.row(y), t.color[:n])
	}
}
