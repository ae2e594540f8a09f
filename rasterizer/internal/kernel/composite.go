package kernel

// Blended fragments are kept shaded and sorted at each sample, as in an A-buffer (Carpenter, 1984), and are
// composited front to back. A list ends at the fragment past which less than MinTransmittance of the light comes.

// SpanSamples is how many samples have their fragments sorted together.
const SpanSamples = 64

// MinTransmittance is the share of light below which what lies behind is left out.
const MinTransmittance = 1.0 / 512

// Fragments holds one fragment for each sample of a span. Both values are 0 where there is none.
type Fragments struct {
	Depth [SpanSamples]float32
	// Color is the sRGB code of the light that the fragment adds, which is premultiplied, and its alpha.
	Color [SpanSamples]uint32
}

// Insertion is a span's state while one more fragment goes into each of its lists.
type Insertion struct {
	Carried Fragments
	// Transmittance is that of the fragments passed so far.
	Transmittance [SpanSamples]float32
}

// writeFragments packs the colours of the first n samples as Fragments.Color.
//
//kernel:lanes
func writeFragments(b *Blocks, c *Colors, n int) {
	for i := range n {
		alpha := saturate(c[3][i])
		b.put(i, bitIf(alpha >= 0.5/255, encodeRGB(colorAt(c, i).scale(alpha))|level(alpha)<<24))
	}
}

// beginInsertion takes the first n fragments to insert, and clears their colours.
//
//kernel:lanes exact
func beginInsertion(s *Insertion, depths []float32, colors []uint32, n int) {
	for i := range n {
		depth, color := depths[i], colors[i]
		if color == 0 {
			depth = 0
		}
		s.Carried.Depth[i], s.Carried.Color[i], s.Transmittance[i], colors[i] = depth, color, 1, 0
	}
}

// insertFragments is one step of an insertion sort: held keeps the nearer fragment, and the other is carried on.
// Where the list becomes opaque, it drops all behind that, and moves the limit of what can show up to it.
//
//kernel:lanes exact
func insertFragments(held *Fragments, s *Insertion, limit []float32, n int) {
	for i := range n {
		depth, color, farDepth, farColor := held.Depth[i], held.Color[i], s.Carried.Depth[i], s.Carried.Color[i]
		if farDepth > depth {
			depth, color, farDepth, farColor = farDepth, farColor, depth, color
		}
		before := s.Transmittance[i]
		if before < MinTransmittance {
			depth, color = 0, 0
		}
		after, nearest := float32(before*(1-float32(fraction(color>>24)))), limit[i]
		if after < MinTransmittance {
			nearest, farDepth, farColor = greater(depth, nearest), 0, 0
		}
		held.Depth[i], held.Color[i], s.Carried.Depth[i], s.Carried.Color[i] = depth, color, farDepth, farColor
		s.Transmittance[i], limit[i] = after, nearest
	}
}

// compositeUnder adds fragments behind the first n premultiplied colours, and clears them.
//
//kernel:lanes
func compositeUnder(c *Colors, behind *Fragments, n int) {
	for i := range n {
		word, open := behind.Color[i], 1-c[3][i]
		setColor(c, i, colorAt(c, i).add(decodeRGB(word).scale(open)))
		c[3][i] += open * fraction(word>>24)
		behind.Depth[i], behind.Color[i] = 0, 0
	}
}

// compositeOver puts the first n premultiplied colours over what samples show, in linear light, and clears them.
//
//kernel:lanes
func compositeOver(samples []uint32, c *Colors, n int) {
	for i := range n {
		under, alpha := samples[i], saturate(c[3][i])
		behind := fraction(under >> 24)
		straight := 1 / (255*behind + 1e-9)
		shown := Vec{
			decode(level(float32(int32(under&255)) * straight)),
			decode(level(float32(int32(under>>8&255)) * straight)),
			decode(level(float32(int32(under>>16&255)) * straight)),
		}
		through := behind * (1 - alpha)
		if 1-alpha < MinTransmittance {
			through = 0 // what the samples show is not next in line
		}
		cover := alpha + through
		shown = colorAt(c, i).add(shown.scale(through)).scale(1 / (cover + 1e-9))
		result := scaleRGB(encodeRGB(shown), uint32(int32(cover*256+0.5))) | level(cover)<<24
		if alpha < 0.5/255 {
			result = under
		}
		samples[i] = result
		setColor(c, i, Vec{})
		c[3][i] = 0
	}
}
