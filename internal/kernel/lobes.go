package kernel

// The kernels for glTF's further lobes. Each weighs a Lighting that the usual kernels have made for a stand-in
// surface: a white metal for a reflection, and a matte one for the light that arrives. Most work on one colour channel.

// readChannel sets the first n values to a factor times the byte of each texel that lies at shift.
//
//kernel:lanes
func readChannel(out *Row, texels *Words, factor float32, shift uint32, n int) {
	for i := range n {
		out[i] = factor * fraction(texels[i]>>shift)
	}
}

// applySpecular is applyLightingToChannel for a non-metal whose reflectance is not the usual. It takes away what
// is below that, and leaves in reflectance what is above it, for AddReflection.
//
//kernel:lanes
func applySpecular(channel, reflectance, strength, metallic *Row, l *Lighting, n int) {
	for i := range n {
		wanted := lesser(reflectance[i], 1) * strength[i]
		excess := greater(wanted-dielectric, 0) * (1 - metallic[i])
		usual := mix(lesser(wanted*(1/dielectric), 1), 1, metallic[i])
		channel[i], reflectance[i] = channel[i]*l.Tinted[i]*(1-excess)+l.Untinted[i]*usual, excess
	}
}

// addReflection adds a share of what a white metal mirrors.
//
//kernel:lanes
func addReflection(channel, share *Row, metal *Lighting, n int) {
	for i := range n {
		channel[i] += share[i] * metal.Tinted[i]
	}
}

// addSheen mixes in the light that fibres scatter. Their albedo has the shape of the Charlie distribution's
// (Estevez and Kulla, 2017): low head on, high at a slant, and the more even the rougher they are.
//
//kernel:lanes
func addSheen(channel, sheen, roughness, facing *Row, matte *Lighting, n int) {
	for i := range n {
		slant, r := saturate(1-facing[i]), roughness[i]
		rise := mix(slant*slant, slant, r)
		albedo := sheen[i] * mix(0.02+0.18*r*r, 0.9, rise)
		// Fibres stand out from the surface, and so catch light that it turns away from.
		channel[i] = channel[i]*greater(1-albedo, 0) + albedo*(matte.Tinted[i]*(1+0.5*rise)+matte.Untinted[i])
	}
}

// addClearcoat puts a varnish of a strength over the first n samples.
//
//kernel:lanes
func addClearcoat(channel, strength, facing *Row, metal *Lighting, n int) {
	for i := range n {
		slant := saturate(1 - facing[i])
		mirrored := dielectric + 0.6*(slant*slant)*(slant*slant)*slant
		channel[i] = mix(channel[i], channel[i]*(1-mirrored)+dielectric*metal.Tinted[i]+metal.Untinted[i], strength[i])
	}
}

// splitTransmission moves the share of the first n base colours that light passes through from c to through.
// Frosted glass cannot blur what is behind it here, so it scatters its share as a matte surface does.
// Even clear glass keeps a little, so that it shows on a background that is not known.
//
//kernel:lanes
func splitTransmission(c, through *Colors, strength, metallic, roughness *Row, tint *Vec, n int) {
	for i := range n {
		entering, r := strength[i]*(1-metallic[i]), roughness[i]
		passing := entering * (0.94 - 0.7*r*r)
		base := colorAt(c, i)
		tinted := base.times(*tint)
		setColor(through, i, tinted.scale(passing))
		setColor(c, i, base.scale(1-entering).add(tinted.scale(entering-passing)))
	}
}

// addTransmission turns the first n colours into fragments of glass. Blending can let through only the share that all
// channels pass. The rest of what each passes is added as light, from what the sample shows so far, or else from a grey.
//
//kernel:lanes
func addTransmission(c, through *Colors, b *Blocks, n int) {
	const unknown = 0.6
	for i := range n {
		passed, open := colorAt(through, i), 1-fraction(b.Color[i]>>24)
		common := lesser(lesser(passed.X, passed.Y), passed.Z)
		behind := decodeRGB(b.Color[i]).add(Vec{unknown, unknown, unknown}.scale(open))
		light := colorAt(c, i).add(passed.sub(Vec{common, common, common}).times(behind))
		// A highlight needs alpha to show where nothing is behind it.
		alpha := greater(1-common, saturate(open*greater(greater(light.X, light.Y), light.Z)))
		setColor(c, i, light.scale(1/alpha))
		c[3][i] *= alpha
	}
}
