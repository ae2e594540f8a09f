package kernel

// DepthScale turns differences of depth into slopes. One step across the picture is as
// long as a change of Step×(Perspective×depth + Ortho) in depth.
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
	// Range is the slope from which what rises there stands too far off to occlude.
	Range float32
	// Weight scales the pair's share.
	Weight float32
}

// ambientOcclusion is one pair of taps of SSAO. It adds to the shade of the first n pixels how far the surface folds up around them.
//
//kernel:lanes
func ambientOcclusion(shade, depth, before, after []float32, p *TapPair, n int) {
	perRange := 2 / p.Range
	for i := range n {
		z := abs(depth[i])
		unit, a, b := p.DepthScale.Unit(z), abs(before[i])-z, abs(after[i])-z
		// For a slope x, which is a or b over the unit, x/(1+|x|) stands in for the sine.
		overA, overB := unit+abs(a), unit+abs(b)
		fold, steepest := (a*overB+b*overA)/(overA*overB), greater(a, b)/unit
		nextStage()
		shade[i] += saturate(fold-0.06) * saturate(2-steepest*perRange) * p.Weight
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

// bilateralBlur moves each of the first n blurred values towards two neighbours of its own value,
// by a fifth of the way to each that is on the same surface. scale.Step is the distance to them.
//
//kernel:lanes
func bilateralBlur(blurred, value, before, after, depth, depthBefore, depthAfter []float32, scale *DepthScale, n int) {
	const steepest = 5
	for i := range n {
		z, own := abs(depth[i]), value[i]
		limit := steepest * scale.Unit(z)
		var pull float32
		if abs(abs(depthBefore[i])-z) < limit && depthBefore[i] != 0 {
			pull += before[i] - own
		}
		if abs(abs(depthAfter[i])-z) < limit && depthAfter[i] != 0 {
			pull += after[i] - own
		}
		blurred[i] += 0.2 * pull
	}
}

// StepAxis is a direction in which to look for steps.
type StepAxis struct {
	// DepthScale.Step is a pixel.
	DepthScale DepthScale
	// The line of sight to pixel i leans along the axis by Lean + i×LeanStep, as a tangent.
	Lean, LeanStep float32
}

// depthSteps shades each of n pixels that makes a step with the one before it, between parallel faces. The
// first is at depths[at], along leads to the next on the axis, and across to the next at right angles to that.
//
// Three of the four slopes along the axis, beside the step, must agree, which the outline of a curved surface
// fails. The fourth may be another step, as in a narrow slot, but not a bend. The slopes across must agree too.
//
//kernel:lanes
func depthSteps(shade, depths []float32, at, along, across int, axis *StepAxis, n int) {
	for i := range n {
		before, z := abs(depths[i+(at-along)]), abs(depths[i+at])
		earlier, after := abs(depths[i+(at-2*along)]), abs(depths[i+(at+along)])
		a, b := earlier-abs(depths[i+(at-3*along)]), before-earlier
		c, d := after-z, abs(depths[i+(at+2*along)])-after
		least, most := lesser(lesser(a, b), lesser(c, d)), greater(greater(a, b), greater(c, d))
		middle1, middle2 := greater(lesser(a, b), lesser(c, d)), lesser(greater(a, b), greater(c, d))
		spread := lesser(greater(middle1, middle2)-least, most-lesser(middle1, middle2))
		slope, unit := 0.5*(middle1+middle2), axis.DepthScale.Unit(z)
		step, odd := z-before-slope, abs(least+most-2*slope)
		if odd < 0.7*unit {
			spread += lesser(odd, abs(odd-abs(step)))
		}
		// Of a pixel's two neighbours across, one may lie beyond the step.
		own1, own2 := z-abs(depths[i+(at-across)]), abs(depths[i+(at+across)])-z
		other1, other2 := before-abs(depths[i+(at-along-across)]), abs(depths[i+(at-along+across)])-before
		spread += lesser(lesser(abs(own1-other1), abs(own1-other2)), lesser(abs(own2-other1), abs(own2-other2)))
		// The light is above and to the left, so a step down from there is in shadow.
		strength := float32(0.3)
		if step < 0 {
			strength = 0.42
		}
		perUnit := 1 / unit
		found := saturate((lesser(abs(step)*perUnit, 3)-40*spread*perUnit)*12-0.5) * strength
		// A riser that faces the eye shows by its lighting. One narrower than a pixel would be found only in dashes.
		riser := step * perUnit * (axis.Lean + float32(i)*axis.LeanStep - slope*perUnit)
		found *= saturate(1.5 - 3*riser)
		if before == 0 || earlier == 0 || after == 0 {
			found = 0
		}
		shade[i] = greater(shade[i], found)
	}
}

func colorDistance(a, b uint32) float32 {
	return abs(fraction(a)-fraction(b)) + abs(fraction(a>>8)-fraction(b>>8)) + abs(fraction(a>>16)-fraction(b>>16))
}

// addUnseenSteps raises the shade of the first n pixels to what depthSteps found, where their colours do not show an edge
// already. colors and depths begin with the pixel to the left of the first. A neighbour without a depth does not count.
//
//kernel:lanes
func addUnseenSteps(shade, steps []float32, colors, above []uint32, depths, depthsAbove []float32, n int) {
	for i := range n {
		var contrast float32
		if depths[i] != 0 {
			contrast = colorDistance(colors[i+1], colors[i])
		}
		if depthsAbove[i] != 0 {
			contrast = greater(contrast, colorDistance(colors[i+1], above[i]))
		}
		shade[i] = greater(shade[i], steps[i]*saturate(2-16*contrast))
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
