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
	"example.com/termrast/internal/kernel"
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
	const texels = 1.25
	offset, perTexel := texels*s.texel*f.scale, 1/s.texel
	if light.Ortho {
		v.Lamp, v.Bias, v.Position = 0, 0, vec(toLight.Row(2).Unit())
		v.Offset, v.OffsetPerW = float32(offset+f.model.bounds.Size().Len()*f.scale*0x1p-21), 0
	} else {
		lamp := f.view.Point(light.Eye)
		// A sample's distance from the lamp is about its own from the eye, and then the lamp's.
		perW := offset / (light.Distance() * f.scale)
		v.Lamp, v.Position, v.Offset, v.OffsetPerW = 1, vec(lamp), float32(perW*lamp.Len()), float32(perW)
		// Off its axis a lamp's map has steeper slopes. Contacts lie behind what casts, as the lamp is near the eye.
		v.Bias = 3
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
	apart := 2.4 * float64(f.picture.Height) / s.across
	s.grid = [...]uint{0xff, 0x55, 0x11, 0x01}[min(bits.Len(uint(apart/2)), 3)]
	s.continuity = f.depthScale(kernel.Lanes)
}

// shareTaps deals the points of Vogel's spiral to some rows of samples.
func (s *shadowMap) shareTaps(rows int) {
	total := min(12+2*int(s.widest), 40)
	s.taps = min((total+rows-1)/rows, 16)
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
	// share is that of the light at each sample.
	share [len(kernel.Row{}) + kernel.Lanes]float32
	// samples holds each receiver's place in the batch, and joined whether the samples up to the next one lie between the two.
	samples [len(kernel.Row{})]uint16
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
	kernel.PlaceReceivers(&rows.receivers, &s.view, n)
	count, least := kernel.FindPenumbrae(p, &rows.receivers, &s.view, &s.ShadowMap, n)
	if count == 0 && least == 1 {
		return &unshadowed
	}
	kernel.FilterShadows(p, &s.ShadowMap, &s.spiral, s.taps, count)
	for i, receiver := range p.Receiver[:count] {
		rows.receivers.Share[receiver] -= p.Strength[i]
	}
	rows.interpolate(n)
	return (*kernel.Row)(rows.share[:])
}

// chooseReceivers lists the samples to look up, and returns how many there are. They are the two
// ends of each run of the batch's samples along a row, and those between that lie on a grid.
func (t *tile) chooseReceivers(blocks []kernel.BlockRef, layer *kernel.Layer) (n int) {
	const all, everyOther, last = 1<<kernel.Lanes - 1, 0x55, kernel.Lanes - 1
	rows, b, grid, continuity := t.shadows, &t.batch, t.frame.shadows.grid, t.frame.shadows.continuity
	to, normals, ids := &rows.receivers, b.normals(), b.blocks.ID
	var before uint // 1 if a run goes on from the block before
	for i, at := range blocks {
		// These have a bit for each sample of the block. A gap between two receivers does no harm.
		first, shown, after := uint(i*kernel.Lanes)%maxFragments, uint(all), uint(0)
		if grid != 1 || ids[first] == 0 || ids[first+last] == 0 {
			shown = 0
			for lane, id := range ids[first:][:kernel.Lanes] {
				shown |= uint(min(id, 1)) << lane
			}
		}
		if i+1 < len(blocks) && blocks[i+1].Index == at.Index+kernel.Lanes && blocks[i+1].X != 0 && ids[first+kernel.Lanes] != 0 {
			after = 1 << last
		}
		// Depth is linear across a plane. Where it is far from that, the block shows several surfaces, and needs more receivers.
		goesOn, wanted, half := shown>>1|after, grid, 3+after>>last
		if depths := layer.Depth[at.Index:]; shown == all {
			bend, limit := depths[0]+depths[2*half]-2*depths[half], continuity.Unit(depths[0])
			if bend*bend > limit*limit {
				wanted |= everyOther
			}
		}
		for chosen := shown & (wanted | ^goesOn | ^(shown<<1 | before)); chosen != 0; chosen &= chosen - 1 {
			lane := uint8(bits.TrailingZeros(chosen))
			sample, k := (first+uint(lane))%maxFragments, uint(n)%maxFragments
			to.Place[k], to.Depth[k] = int32(at.X+lane)|int32(at.Y)<<8, layer.Depth[(at.Index+uint16(lane))%kernel.TileSamples]
			to.Normals[0][k], to.Normals[1][k], to.Normals[2][k] = normals[0][sample], normals[1][sample], normals[2][sample]
			rows.samples[k], rows.joined[k] = uint16(sample), goesOn>>(lane%kernel.Lanes)&1 != 0
			n++
		}
		before = shown & after >> last
	}
	to.Left, to.Top = int32(t.samples.Min.X), int32(t.samples.Min.Y)
	return n
}

// interpolate gives the samples their shares from the first n receivers. Each
// writes a whole block's worth, of which the next ones overwrite what is theirs.
func (rows *shadowRows) interpolate(n int) {
	type block = [kernel.Lanes]float32
	at := &rows.receivers
	for k, from := range at.Share[:n] {
		first, next := int(rows.samples[k]), uint(k+1)%maxFragments
		out, change := (*block)(rows.share[first:]), at.Share[next]-from
		if !rows.joined[k] {
			change = 0
		} else if lit := at.Facing[k] == 1; change != 0 && lit != (at.Facing[next] == 1) {
			// Lighting leaves dark what faces away. Its share must not spill over a crease, so the other's holds for both.
			if !lit {
				from += change
			}
			change = 0
		}
		if change == 0 {
			out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = from, from, from, from, from, from, from, from
			continue
		}
		d := change / float32(rows.samples[next]-rows.samples[k])
		out[0], out[1], out[2], out[3] = from, from+d, from+2*d, from+3*d
		out[4], out[5], out[6], out[7] = from+4*d, from+5*d, from+6*d, from+7*d
	}
}
