package kernel

// DepthScale turns differences of depth into slopes. One step across the picture is as
// long as a change of Step×(Taper×depth + Flat) in depth.
type DepthScale struct{ Step, Perspective, Ortho float32 }

// Unit returns the change in depth that is as long as one step across the picture.
func (r *DepthScale) Unit(depth float32) float32 { return r.Step * (r.Perspective*depth + r.Ortho) }

// OutlineStyle draws silhouettes.
type OutlineStyle struct {
	// DepthScale.Step is how far the surface must fall away.
	DepthScale DepthScale
	// Ink and Share are as for Blend.
	Ink, Share uint32
}

// outline inks each of the first n samples that stands far in front of its
// neighbours. Depth is linear across a plane, so no slope alone counts.
//
//kernel:lanes
func outline(color []uint32, depth, left, right, above, below []float32, c *OutlineStyle, n int) {
	for i := range n {
		z, shown := depth[i], color[i]
		if z > 0 && 2*z-lesser(left[i]+right[i], above[i]+below[i]) > c.DepthScale.Unit(z) {
			shown = Blend(shown, c.Ink, c.Share)
		}
		color[i] = shown
	}
}

// TapPair looks at two pixels on opposite sides of another.
type TapPair struct {
	// DepthScale.Step is the distance to them.
	DepthScale DepthScale
	// Range is the slope from which what rises there stands too far off to cast shade.
	Range float32
	// Weight scales the probe's share.
	Weight float32
}

// ambientOcclusion adds to the shade of the first n pixels how far the surface folds up around them.
//
//kernel:lanes
func ambientOcclusion(shade, depth, before, after []float32, p *TapPair, n int) {
	for i := range n {
		z := abs(depth[i])
		perDepth := 1 / p.DepthScale.Unit(z)
		a, b := (abs(before[i])-z)*perDepth, (abs(after[i])-z)*perDepth
		// x/(1+|x|) stands in for the sine of each slope.
		fold := (a*(1+abs(b)) + b*(1+abs(a))) / ((1 + abs(a)) * (1 + abs(b)))
		shade[i] += saturate(fold-0.06) * saturate(2-2*greater(a, b)/p.Range) * p.Weight
	}
}

// eyeDome adds to the shade of the first n pixels how far their neighbours rise
// above them: Boucheny's eye-dome lighting.
//
//kernel:lanes
func eyeDome(shade, depth, before, after []float32, p *TapPair, n int) {
	for i := range n {
		z := abs(depth[i])
		rise := (greater(abs(before[i])-z, 0) + greater(abs(after[i])-z, 0)) / p.DepthScale.Unit(z)
		shade[i] += rise / (rise + p.Range) * p.Weight
	}
}

// boxBlur averages the first n values of three rows.
//
//kernel:lanes
func boxBlur(mean, a, b, c []float32, n int) {
	for i := range n {
		mean[i] = (a[i] + b[i] + c[i]) * (1.0 / 3)
	}
}

// darken dims by their shade those of the first n pixels whose depth is positive.
//
//kernel:lanes
func darken(color []uint32, shade, depth []float32, n int) {
	for i := range n {
		shown := color[i]
		if depth[i] > 0 {
			shown = scaleRGB(shown, uint32(int32(256.5-256*saturate(shade[i])))) | shown&opaque
		}
		color[i] = shown
	}
}
