package kernel

// LinearColor is a colour in linear light, with alpha.
type LinearColor struct {
	Color Vec
	Alpha float32
}

// Colors holds the red, green and blue of each sample in linear light, and its alpha.
type Colors = [4]Row

func (a Vec) times(b Vec) Vec { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

func (l *Lighting) on(base Vec, i int) Vec {
	tinted, white := l.Tinted[i], l.Untinted[i]
	return Vec{base.X*tinted + white, base.Y*tinted + white, base.Z*tinted + white}
}

func colorAt(c *Colors, i int) Vec { return Vec{c[0][i], c[1][i], c[2][i]} }

func setColor(c *Colors, i int, v Vec) { c[0][i], c[1][i], c[2][i] = v.X, v.Y, v.Z }

// rollOff returns a scale for a colour. It is white while the brightest channel is below a knee, and above that brings the
// channel near white. The curve is that of Khronos's PBR Neutral tone mapper, without its offset and desaturation.
func rollOff(c Vec, white float32) float32 {
	const knee, room = 0.8, 0.2
	peak := greater(greater(c.X, c.Y), greater(c.Z, knee))
	return (peak*white + (room-knee-room*room)*white) / ((peak + (room - knee)) * peak)
}

// toneMap multiplies the first n samples by an exposure, and rolls off their highlights.
//
//kernel:lanes
func toneMap(c *Colors, gain float32, n int) {
	for i := range n {
		light := colorAt(c, i).scale(gain)
		setColor(c, i, light.scale(rollOff(light, 1)))
	}
}

// put gives sample i a colour, unless it is to be left alone.
func (b *Blocks) put(i int, color uint32) {
	if b.ID[i] != 0 {
		b.Color[i] = color
	}
}

// show gives sample i the opaque colour of some light.
func (b *Blocks) show(i int, light Vec) {
	scale := rollOff(light, encodeWhite)
	nextStage()
	b.put(i, encodeTimes(light, scale, opaque))
}

// shadePlain is BaseColor, ApplyLighting, ToneMap and WriteOpaque in one, for the commonest surface.
//
//kernel:lanes
func shadePlain(b *Blocks, l *Lighting, base *LinearColor, n int) {
	for i := range n {
		b.show(i, l.on(base.Color, i))
	}
}

// shadeTextured is BaseColor, MultiplyTexels, ApplyLighting, ToneMap and WriteOpaque in one, for the next commonest.
//
//kernel:lanes
func shadeTextured(b *Blocks, l *Lighting, texels *Words, base *LinearColor, n int) {
	for i := range n {
		c := l.on(decodeTimes(texels[i], base.Color), i)
		nextStage()
		b.show(i, c)
	}
}

// baseColor gives the first n samples one colour.
//
//kernel:lanes
func baseColor(c *Colors, base *LinearColor, n int) {
	for i := range n {
		setColor(c, i, base.Color)
		c[3][i] = base.Alpha
	}
}

// multiplyTexels multiplies the first n samples by sRGB texels.
//
//kernel:lanes
func multiplyTexels(c *Colors, texels *Words, n int) {
	for i := range n {
		setColor(c, i, colorAt(c, i).times(decodeRGB(texels[i])))
		c[3][i] *= fraction(texels[i] >> 24)
	}
}

// multiplyVertexColors multiplies the first n samples by interpolated colours/w. q holds 1/w.
//
//kernel:lanes
func multiplyVertexColors(c, by *Colors, q *Row, n int) {
	for i := range n {
		w := 1 / q[i]
		for k := range 4 {
			c[k][i] *= greater(by[k][i]*w, 0)
		}
	}
}

// applyLighting turns the base colours of the first n samples into the light that they send.
//
//kernel:lanes
func applyLighting(c *Colors, l *Lighting, n int) {
	for i := range n {
		setColor(c, i, l.on(colorAt(c, i), i))
	}
}

// applyLightingToChannel is applyLighting for one of red, green and blue.
//
//kernel:lanes
func applyLightingToChannel(channel *Row, l *Lighting, n int) {
	for i := range n {
		channel[i] = channel[i]*l.Tinted[i] + l.Untinted[i]
	}
}

// recolor replaces the colour of the first n samples, and multiplies their alpha.
//
//kernel:lanes
func recolor(c *Colors, with *LinearColor, n int) {
	for i := range n {
		setColor(c, i, with.Color)
		c[3][i] *= with.Alpha
	}
}

// addEmission adds light, multiplied by sRGB texels, to the first n samples.
//
//kernel:lanes
func addEmission(c *Colors, texels *Words, emissive *Vec, n int) {
	for i := range n {
		setColor(c, i, colorAt(c, i).add(emissive.times(decodeRGB(texels[i]))))
	}
}

// alphaTest leaves alone, from here on, those of the first n samples whose alpha is below the cutoff.
//
//kernel:lanes
func alphaTest(b *Blocks, c *Colors, cutoff *float32, n int) {
	for i := range n {
		// The margin keeps the rounding of texels and vertex colours from cutting an alpha that equals the cutoff.
		b.ID[i] = bitIf(c[3][i] >= *cutoff-1e-4, b.ID[i])
	}
}

// writeOpaque shows the colours of the first n samples as opaque.
//
//kernel:lanes
func writeOpaque(b *Blocks, c *Colors, n int) {
	for i := range n {
		b.put(i, encodeRGB(colorAt(c, i), opaque))
	}
}

// turnNormals sets out to the first n normals, turned and brought to length 1.
//
//kernel:lanes
func turnNormals(out, normals *[3]Row, by *Basis, n int) {
	for i := range n {
		v := by.apply(normalAt(normals, i)).unit()
		out[0][i], out[1][i], out[2][i] = v.X, v.Y, v.Z
	}
}

// shadeNormals shows the first n unit normals as colours.
//
//kernel:lanes
func shadeNormals(b *Blocks, normals *[3]Row, n int) {
	for i := range n {
		v := normalAt(normals, i)
		b.put(i, level(v.X*0.5+0.5)|level(v.Y*0.5+0.5)<<8|level(v.Z*0.5+0.5)<<16|opaque)
	}
}
