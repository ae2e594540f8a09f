package rasterizer

// Shadows are percentage-closer soft shadows (Fernando, 2005): sharp at a contact, and wider with the distance from
// what casts them. The search for blockers is done once for each texel of the map, so a sample that is fully lit costs one
// read. The others are listed and filtered. The samples of a pixel share out one spiral of taps, the same for all pixels,
// so each takes only a few and there is no noise.
//
// Against acne, a sample moves along its normal, which opens no gap at a contact as a bias in depth would.

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
)

// goldenAngle spreads the points of a spiral evenly.
const goldenAngle = 2.399963229728653

// softness is the tangent of the key light's angular radius.
const softness = 0.07

// begin sets up the look-up of a frame's samples.
func (s *shadowMap) begin(f *frame) {
	if !s.on {
		return
	}
	light, v := s.target.Camera, &s.view
	toLight := light.View().Mul(f.view.Inverse())
	v.Projection, v.StepX, v.StepY = f.terms, float32(kernel.Subpixels/f.focalX), float32(-kernel.Subpixels/f.focalY)
	v.Lean, v.Key = f.lights.lean*f.terms.Perspective, f.lights.channels[0].Key.Direction

	// The offset outweighs the width of a texel, and the rounding of depths that span the whole model.
	const texels = 1.5
	offset, perTexel := texels*s.texel*f.scale, 1/s.texel
	if light.Ortho {
		v.Lamp, v.Position = 0, vec(toLight.Row(2).Unit())
		v.Offset, v.OffsetPerW = float32(offset+f.model.bounds.Size().Len()*f.scale*0x1p-21), 0
	} else {
		lamp := f.view.Point(light.Eye)
		// A sample's distance from the lamp is about its own from the eye, and then the lamp's.
		perW := offset / (light.Distance() * f.scale)
		v.Lamp, v.Position, v.Offset, v.OffsetPerW = 1, vec(lamp), float32(perW*lamp.Len()), float32(perW)
		perTexel *= light.Distance()
	}
	v.X, v.Y = linear(toLight.Row(0), toLight[0][3], perTexel), linear(toLight.Row(1), toLight[1][3], -perTexel)
	v.Distance = linear(toLight.Row(2), toLight[2][3], -1)
	v.CenterX, v.CenterY = float32(s.target.Width)/2, float32(s.target.Height)/2

	reach := s.reach.Transformed(geom.Matrix{{0: 1 / s.texel, 3: float64(v.CenterX)}, {1: -1 / s.texel, 3: float64(v.CenterY)}})
	v.Left, v.Top, v.Right, v.Bottom = float32(reach.Min.X), float32(reach.Min.Y), float32(reach.Max.X), float32(reach.Max.Y)
	v.Fade, v.Strength = float32(s.texel/s.fade), float32(min(f.opt.Shadows, 1))
	v.Lift, v.Softness, v.Widest = float32(s.lift*f.scale), softness, float32(s.widest)
	s.shareTaps(min(f.grid.samples, 4))
}

// shareTaps deals the points of Vogel's spiral to a square of samples.
func (s *shadowMap) shareTaps(period int) {
	if s.view.Period == float32(period) {
		return
	}
	phases := period * period
	s.view.Period, s.taps = float32(period), [...]int{1: 16, 2: 6, 3: 4, 4: 2}[period]
	for phase := range phases {
		sin, cos := math.Sincos(float64(phase) * goldenAngle)
		s.spiral.X[phase], s.spiral.Y[phase] = float32(cos), float32(sin)
		s.spiral.Square[phase] = (float32(phase) + 0.5) / float32(phases*s.taps)
	}
	sin, cos := math.Sincos(float64(phases) * goldenAngle)
	s.spiral.Cos, s.spiral.Sin, s.spiral.Share = float32(cos), float32(sin), 1/float32(s.taps)
}

// shadowRows is a tile's memory for the shadows of a batch.
type shadowRows struct {
	receivers kernel.Receivers
	penumbrae kernel.Penumbrae
	share     kernel.Row
}

// counting holds each number from 0 on, and repeating holds each of them for a whole block.
var counting, repeating = func() (a [kernel.TileWidth]float32, b [kernel.TileWidth][kernel.Lanes]float32) {
	for i := range a {
		a[i] = float32(i)
		fill(b[i][:], a[i])
	}
	return a, b
}()

// keyShare returns the share of the key light that reaches each sample of the batch, whose blocks are of a layer.
func (t *tile) keyShare(blocks []kernel.BlockRef, layer *kernel.Layer) *kernel.Row {
	f, s := t.frame, &t.frame.shadows
	if !s.on {
		return &unshadowed
	}
	type block = [kernel.Lanes]float32
	rows := lazily(&t.shadows)
	for i, at := range blocks {
		columns, row, depths := *(*block)(counting[at.X:]), repeating[at.Y], *(*block)(layer.Depth[at.Index:])
		to, first := &rows.receivers, i%kernel.MaxBlocks*kernel.Lanes
		*(*block)(to.X[first:]), *(*block)(to.Y[first:]), *(*block)(to.Depth[first:]) = columns, row, depths
	}
	view := s.view
	view.OriginX, view.OriginY = t.window.Left/float32(f.focalX), -t.window.Top/float32(f.focalY)
	view.PhaseX, view.PhaseY = float32(t.samples.Min.X), float32(t.samples.Min.Y)
	b, p := &t.batch, &rows.penumbrae
	n := kernel.FindPenumbrae(p, &rows.share, &rows.receivers, b.normals(), &b.blocks.ID, &view, &s.ShadowMap, len(blocks)*kernel.Lanes)
	kernel.FilterShadows(p, &s.ShadowMap, &s.spiral, s.taps, n)
	for i, sample := range p.Sample[:n] {
		rows.share[uint8(sample)] -= p.Strength[i]
	}
	return &rows.share
}
