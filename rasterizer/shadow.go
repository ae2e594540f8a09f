package rasterizer

// Shadows are percentage-closer soft shadows (Fernando, 2005): sharp at a contact, and wider with the distance from
// what casts them. The search for blockers is done once for each texel of the map, so a sample that is fully lit costs one
// read. The others are listed and filtered. The rows of a pixel share out one spiral of taps, the same for all pixels,
// so there is no noise. Along a row, only some samples are looked up, the receivers, and the rest are interpolated.
//
// Against acne, a sample moves along its normal, which opens no gap at a contact as a bias in depth would.

import (
	"math"
	"math/bits"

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
	v.OriginX, v.OriginY = f.picture.Left/float32(f.focalX), -f.picture.Top/float32(f.focalY)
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
	s.shareTaps(f.grid.samples)

	// Receivers lie as far apart as a sharp shadow's edge is wide.
	apart := 2.5 * float64(f.picture.Height) / s.across
	s.grid = [...]uint{0xff, 0x55, 0x11, 0x01}[min(bits.Len(uint(apart/2)), 3)]
	s.continuity = f.depthScale(kernel.Lanes)
}

// shareTaps deals the points of Vogel's spiral to some rows of samples.
func (s *shadowMap) shareTaps(rows int) {
	s.taps = min(24/rows, 16)
	for row := range rows {
		sin, cos := math.Sincos(float64(row) * goldenAngle)
		s.spiral.X[row], s.spiral.Y[row] = float32(cos), float32(sin)
		s.spiral.Square[row] = (float32(row) + 0.5) / float32(rows*s.taps)
	}
	sin, cos := math.Sincos(float64(rows) * goldenAngle)
	s.spiral.Cos, s.spiral.Sin, s.spiral.Share, s.view.Period = float32(cos), float32(sin), 1/float32(s.taps), float32(rows)
}

// shadowRows is a tile's memory for the shadows of a batch.
type shadowRows struct {
	receivers kernel.Receivers
	penumbrae kernel.Penumbrae
	// found has the share of the light at each receiver, and share that at each sample.
	found, share kernel.Row
	// samples holds each receiver's place in the batch, and joined whether the samples up to the next one lie between the two.
	samples [len(kernel.Row{})]uint8
	joined  [len(kernel.Row{})]bool
}

// keyShare returns the share of the key light that reaches each sample of the batch, whose blocks are of a layer.
func (t *tile) keyShare(blocks []kernel.BlockRef, layer *kernel.Layer) *kernel.Row {
	s := &t.frame.shadows
	if !s.on {
		return &unshadowed
	}
	rows := lazily(&t.shadows)
	n, p := t.chooseReceivers(blocks, layer), &rows.penumbrae
	count, least := kernel.FindPenumbrae(p, &rows.found, &rows.receivers, &s.view, &s.ShadowMap, n)
	if count == 0 && least == 1 {
		return &unshadowed
	}
	kernel.FilterShadows(p, &s.ShadowMap, &s.spiral, s.taps, count)
	for i, receiver := range p.Receiver[:count] {
		rows.found[uint8(receiver)] -= p.Strength[i]
	}
	rows.interpolate(n, blocks, layer, &s.continuity)
	return &rows.share
}

// chooseReceivers lists the samples to look up, and returns how many there are. They are the two
// ends of each run of the batch's samples along a row, and those between that lie on a grid.
func (t *tile) chooseReceivers(blocks []kernel.BlockRef, layer *kernel.Layer) (n int) {
	rows, b, grid := t.shadows, &t.batch, t.frame.shadows.grid
	to, normals := &rows.receivers, b.normals()
	var before, shown, after uint = 0, b.shown(0), 0 // a bit for each sample of a block
	for i, at := range blocks {
		next := uint(0)
		if i+1 < len(blocks) {
			next = b.shown(i + 1)
			if blocks[i+1].Y == at.Y && blocks[i+1].X == at.X+kernel.Lanes {
				after = next
			}
		}
		goesOn := (shown | after<<kernel.Lanes) >> 1
		x, y := float32(t.samples.Min.X+int(at.X)), float32(t.samples.Min.Y+int(at.Y))
		for chosen := shown & (grid | ^goesOn | ^(shown<<1 | before)); chosen != 0; chosen &= chosen - 1 {
			lane := bits.TrailingZeros(chosen)
			sample, k := uint8(i*kernel.Lanes+lane), uint8(n)
			to.X[k], to.Y[k], to.Depth[k] = x+float32(lane), y, layer.Depth[int(at.Index)+lane]
			to.Normals[0][k], to.Normals[1][k], to.Normals[2][k] = normals[0][sample], normals[1][sample], normals[2][sample]
			rows.samples[k], rows.joined[k] = sample, goesOn>>lane&1 != 0
			n++
		}
		before, shown, after = shown>>(kernel.Lanes-1)&after, next, 0
	}
	return n
}

// shown returns a bit for each sample of a block that is to be shaded.
func (b *batch) shown(block int) (mask uint) {
	ids := (*[kernel.Lanes]uint32)(b.blocks.ID[block*kernel.Lanes:])
	if min(ids[0], ids[1], ids[2], ids[3], ids[4], ids[5], ids[6], ids[7]) != 0 {
		return 1<<kernel.Lanes - 1
	}
	for lane, id := range ids {
		mask |= uint(min(id, 1)) << lane
	}
	return mask
}

// interpolate gives the samples their shares from the first n receivers. Where two
// of those are far apart in depth, a sample between them follows the one that it is near.
func (rows *shadowRows) interpolate(n int, blocks []kernel.BlockRef, layer *kernel.Layer, continuity *kernel.DepthScale) {
	rows.share = unshadowed
	for k, from := range rows.found[:n] {
		first := int(rows.samples[k])
		rows.share[first] = from
		if !rows.joined[k] || from == 1 && rows.found[k+1] == 1 {
			continue
		}
		between, change := rows.share[first:rows.samples[k+1]], rows.found[k+1]-from
		if change == 0 {
			fill(between, from)
			continue
		}
		depths := layer.Depth[int(blocks[first/kernel.Lanes].Index)+first%kernel.Lanes:][:len(between)]
		near, step := depths[0], rows.receivers.Depth[k+1]-depths[0]
		unit := continuity.Unit(near)
		byDepth := step / (step*step + unit*unit)
		byPlace := (1 - byDepth*step) / float32(len(between))
		for i, depth := range depths {
			between[i] = from + change*min(max(byPlace*float32(i)+byDepth*(depth-near), 0), 1)
		}
	}
}
