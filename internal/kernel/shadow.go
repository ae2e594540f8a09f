package kernel

import "math"

// ShadowMap is what a light sees. Its depths grow away from the light, in units of a texel's width.
type ShadowMap struct {
	// Depths holds the nearest surface in each texel. Blockers holds the least of them nearby: see SpreadBlockers.
	Depths, Blockers []float32
	// Stride is the length of a row, and LastX and LastY the last column and row.
	Stride       int32
	LastX, LastY float32
}

// index returns the place of the texel that is nearest to a point. NaN gives the first.
func (m *ShadowMap) index(x, y float32) int32 {
	return int32(lesser(greater(y, 0), m.LastY))*m.Stride + int32(lesser(greater(x, 0), m.LastX))
}

// distance is the inverse of Depth.
func (p *Projection) distance(depth float32) float32 {
	return (p.DepthOffset - float32(depth*p.Ortho)) / (float32(depth*p.Perspective) - p.DepthSlope)
}

// distances turns the first n depths into their distances less shift, times scale. Where there is none, it is +Inf.
//
//kernel:lanes
func distances(depths []float32, p *Projection, shift, scale float32, n int) {
	for i := range n {
		distance := (p.distance(depths[i]) - shift) * scale
		if !(depths[i] > 0) {
			distance = math.Float32frombits(0x7f800000)
		}
		depths[i] = distance
	}
}

// ShadowDepth turns a distance from the light into a depth of its map.
// Texels widen with the distance from a lamp, so its depths are logarithms.
type ShadowDepth struct{ Linear, Logarithmic float32 }

func (s *ShadowDepth) of(distance float32) float32 {
	const far = 1e30
	return lesser(distance*s.Linear+log2(lesser(greater(distance, 1/far), far))*s.Logarithmic, far)
}

// shadowDepths converts the first n distances. It keeps the infinite ones of empty texels far away.
//
//kernel:lanes
func shadowDepths(depths, from []float32, s *ShadowDepth, n int) {
	for i := range n {
		depths[i] = s.of(lesser(from[i], math.MaxFloat32))
	}
}

// Neighbours holds a row of a map, and the eight that lie a step from it.
type Neighbours struct {
	Middle         []float32
	Sides, Corners [4][]float32
}

// spreadBlockers sets each of the first n values to the least of its neighbours, which count as rise deeper for each step away.
//
//kernel:lanes
func spreadBlockers(out []float32, in *Neighbours, rise float32, n int) {
	for i := range n {
		sides := lesser(lesser(in.Sides[0][i], in.Sides[1][i]), lesser(in.Sides[2][i], in.Sides[3][i]))
		corners := lesser(lesser(in.Corners[0][i], in.Corners[1][i]), lesser(in.Corners[2][i], in.Corners[3][i]))
		out[i] = lesser(in.Middle[i], lesser(sides, corners+0.414*rise)+rise)
	}
}

// ShadowView takes a frame's samples into a shadow map.
type ShadowView struct {
	// Projection is the frame's. A sample lies at Origin + Step × its column and row, times w, in view space.
	Projection                     Projection
	OriginX, OriginY, StepX, StepY float32
	// Lean is NormalTransform's, and 0 in a parallel view. Key is the direction that lighting uses.
	Lean float32
	Key  Vec

	// Lamp is 1 for a light at Position, and 0 for one that is infinitely far in that direction.
	Lamp     float32
	Position Vec
	// X, Y and Distance place a point of view space before the light. X and Y are texels from the centre, times w.
	X, Y, Distance   Linear
	CenterX, CenterY float32
	Depth            ShadowDepth

	// A sample moves along its normal by Offset + OffsetPerW × its distance from the eye, and by up to Lift more where light grazes.
	Offset, OffsetPerW, Lift float32
	// Bias is how far towards the light it then moves, in texels.
	Bias float32
	// A penumbra's radius is Softness times the depth behind the blocker, and at most Widest.
	Softness, Widest float32
	// Strength is the share of the light that a shadow takes. It fades out at the rate Fade, towards the edges of a rectangle of texels.
	Strength, Fade           float32
	Left, Top, Right, Bottom float32
	// The pattern of taps repeats after Period rows.
	Period float32
}

// Receivers lists the samples of a window that are looked up.
type Receivers struct {
	// Place holds a sample's column in its low byte, and its row above that. They count from Left and Top in the picture.
	Place [len(Row{})]int32
	Depth Row
	// Normals are as they were interpolated.
	Normals   [3]Row
	Left, Top int32
	// PlaceReceivers sets where each is in the shadow map, the Cosine of the light there, and Facing, which is below 1 where it faces away.
	X, Y, MapDepth, Cosine, Facing Row
	// FindPenumbrae sets the Share of the light at each.
	Share Row
}

// Penumbrae lists the receivers that may be in shadow.
type Penumbrae struct {
	// X, Y and Depth are in the shadow map, and Slope is how fast the surface's own depth changes there.
	X, Y, Depth, Slope Row
	Radius             Row
	// Strength is the share of the light that a full shadow takes. FilterShadows replaces it with the share that is taken.
	Strength Row
	// Receiver is an index into those, and Phase the row's place in the pattern of taps.
	Receiver, Phase [len(Row{})]int32
}

// placeReceivers takes the first n receivers to the shadow map.
//
//kernel:lanes
func placeReceivers(at *Receivers, v *ShadowView, n int) {
	for i := range n {
		column, row, depth := float32(at.Left+at.Place[i]&255), float32(at.Top+at.Place[i]>>8), at.Depth[i]
		x, y := v.OriginX+column*v.StepX, v.OriginY+row*v.StepY
		distance := v.Projection.distance(depth)
		w := v.Projection.W(distance)
		p := Vec{x * w, y * w, -distance}

		// This undoes towardViewRay, but for a factor.
		leaning, leanX, leanY := normalAt(&at.Normals, i), x*v.Lean, y*v.Lean
		z, factor := leaning.Z+leanX*leaning.X+leanY*leaning.Y, 1+leanX*leanX+leanY*leanY
		normal := Vec{factor*leaning.X - leanX*z, factor*leaning.Y - leanY*z, z}
		perLength := 1 / sqrt(normal.dot(normal)+1e-36)
		towardKey := 5 * factor * leaning.dot(v.Key)
		nextStage()
		at.Facing[i] = saturate(1 + towardKey*perLength)
		cosine := normal.dot(v.Position.sub(p.scale(v.Lamp)).unit()) * perLength

		p = p.add(normal.scale((v.Offset + v.OffsetPerW*distance + v.Lift*saturate(1-2*cosine)) * perLength))
		at.Cosine[i] = cosine
		nextStage()
		away := v.Distance.At(p.X, p.Y, p.Z)
		q := 1 / greater(1+(away-1)*v.Lamp, 1e-9)
		at.X[i], at.Y[i], at.MapDepth[i] = v.X.At(p.X, p.Y, p.Z)*q+v.CenterX, v.Y.At(p.X, p.Y, p.Z)*q+v.CenterY, v.Depth.of(away)-v.Bias
	}
}

// findPenumbrae lists those of the first n receivers that have a blocker near them. It sets each one's share of the light
// as if none had, which is low where it faces away from the light. It returns how many it listed, and the least share.
//
//kernel:lanes
func findPenumbrae(out *Penumbrae, at *Receivers, v *ShadowView, m *ShadowMap, n int) (int, float32) {
	count, least := 0, float32(1)
	for i := range n {
		u, t, deep, cosine, facing, row := at.X[i], at.Y[i], at.MapDepth[i], at.Cosine[i], at.Facing[i], float32(at.Top+at.Place[i]>>8)
		behind := deep - m.Blockers[m.index(u, t)]
		inside := saturate(v.Fade * lesser(lesser(u-v.Left, v.Right-u), lesser(t-v.Top, v.Bottom-t)))

		own := 1 - v.Strength*(1-facing)
		at.Share[i], least = own, lesser(own, least)
		if behind > 0 && facing*inside > 0 {
			out.X[count], out.Y[count], out.Depth[count] = u, t, deep
			out.Slope[count] = 0.3 + sqrt(greater(1-cosine*cosine, 0))/greater(cosine, 0.1)
			out.Radius[count] = lesser(0.8+behind*v.Softness, v.Widest)
			out.Strength[count], out.Receiver[count] = v.Strength*facing*inside, int32(i)
			out.Phase[count] = int32(row - v.Period*floor((row+0.5)*(1/v.Period)))
			count++
		}
	}
	return count, least
}

// ShadowTaps is a spiral of points in the unit disc, which the rows of a pixel share out.
type ShadowTaps struct {
	// X, Y and Square hold, for each phase, the direction of its first tap and the square of its radius.
	X, Y, Square [16]float32
	// From one of a sample's taps to the next, the direction turns by Cos and Sin, and the square grows by Share.
	Cos, Sin, Share float32
}

// filterShadows is percentage-closer filtering for the first n of the penumbrae, with the given number of taps each.
//
//kernel:lanes
func filterShadows(p *Penumbrae, m *ShadowMap, spiral *ShadowTaps, taps, n int) {
	for i := range n {
		phase := p.Phase[i] & 15
		x, y, square := spiral.X[phase], spiral.Y[phase], spiral.Square[phase]
		var blocked float32
		for range taps {
			radius := p.Radius[i] * sqrt(square)
			nearest := m.Depths[m.index(p.X[i]+x*radius, p.Y[i]+y*radius)]
			// The offset along the normal clears the nearest texels. A bias for those too would open a gap at a contact.
			blocked += saturate(3 * (p.Depth[i] - p.Slope[i]*greater(radius-0.6, 0) - nearest))
			x, y, square = x*spiral.Cos-y*spiral.Sin, x*spiral.Sin+y*spiral.Cos, square+spiral.Share
		}
		p.Strength[i] *= blocked * spiral.Share
	}
}
