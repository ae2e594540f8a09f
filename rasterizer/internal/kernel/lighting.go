package kernel

// Lighting is glTF's metallic-roughness BRDF (appendix B of its specification): Lambert's diffuse term, and
// a GGX highlight with Schlick's Fresnel term. The eye is along +Z, since TransformNormals has turned the normals
// with the line of sight. An analytic studio stands in for an environment map.

// Lights is the frame's lights, in view space. A light's Intensity is the
// brightness that it gives a white matte surface that faces it.
type Lights struct {
	// Key alone casts a highlight.
	Key, Fill, Rim DirectionalLight
	// Ambient is the brightness of a wall that no light lights. Sky is what a floor gains and a ceiling loses.
	Ambient, Sky float32
	// Environment scales the walls and soft boxes that smooth surfaces mirror.
	Environment float32
}

// DirectionalLight is a distant white light.
type DirectionalLight struct {
	Direction Vec
	Intensity float32
}

// MetallicRoughness is how a surface reflects.
type MetallicRoughness struct{ Metallic, Roughness float32 }

// Lighting holds the light at each sample, whose colour is its base colour × Tinted + Untinted.
type Lighting struct{ Tinted, Untinted Row }

// dielectric is the share of light that a non-metal mirrors head on.
const dielectric = 0.04

// brdfTerms is what lighting needs of a surface.
type brdfTerms struct {
	// alpha is GGX's. The next two are terms of its distribution D, and the third of its masking G.
	alpha, dSlope, dScale, gProduct float32
	// sharp is how crisp the environment's mirror image is. image and blur weigh that image and the diffuse light that stands in for it.
	sharp, image, blur       float32
	fGrazing                 float32
	metal, diffuse, specular float32
}

// ReflectsEnvironment reports whether a surface mirrors enough to show an image. A rough non-metal does not.
func (f MetallicRoughness) ReflectsEnvironment() bool { return f.clarity() > 0 }

func (f MetallicRoughness) clarity() float32 {
	return saturate(f.Metallic + greater(2-5*f.Roughness, 0))
}

func (lights *Lights) termsOf(f MetallicRoughness) brdfTerms {
	alpha := greater(f.Roughness*f.Roughness, 0.025)
	image := (1 - alpha) * f.clarity()
	// The halfway vector is (Key + Z) / √(2 + 2 Key.Z).
	return brdfTerms{
		alpha, (alpha*alpha - 1) / (2 + 2*lights.Key.Direction.Z), 0.5 * lights.Key.Intensity * alpha * alpha, 2 - 2*alpha,
		1 / (0.06 + 1.5*alpha), image * lights.Environment, 0.65 * (1 - image) * lights.Environment,
		0.6 * (1 - f.Roughness),
		f.Metallic, (1 - f.Metallic) * (1 - dielectric), (1 - f.Metallic) * dielectric,
	}
}

// environment returns the brightness that a unit normal mirrors: a floor that darkens towards
// the horizon, walls that brighten there, and a soft box at the key and the fill light.
func (lights *Lights) environment(n Vec, sharp float32) float32 {
	// The mirrored ray is 2 n.Z n − Z, so its product with a direction d is 2 n.Z (n·d) − d.Z.
	twice := 2 * greater(n.Z, 0)
	rise, mirror := twice*n.Y, twice*sharp
	ground, walls := 0.1+0.2*rise*rise, 0.82-0.45*rise-0.2*twice*n.Z
	return mix(ground, greater(walls, 0.12), saturate(rise*sharp+(0.5+0.15*sharp))) +
		1.3*saturate(mirror*n.dot(lights.Key.Direction)+(0.5-(lights.Key.Direction.Z+0.85)*sharp)) +
		0.7*saturate(mirror*n.dot(lights.Fill.Direction)+(0.5-(lights.Fill.Direction.Z+0.93)*sharp))
}

// brdf evaluates glTF's metallic-roughness model for a unit normal and an eye along +Z,
// with Hammon's form of the Smith term. image is the environment's share of what is mirrored,
// and keyShare the share of the key light that arrives.
func (lights *Lights) brdf(n Vec, g *brdfTerms, image, keyShare float32) (tinted, white float32) {
	facing, diffuse, highlight := greater(n.Z, 0.02), lights.Ambient+lights.Sky*n.Y, float32(0)
	diffuse += greater(n.dot(lights.Fill.Direction), 0) * lights.Fill.Intensity
	diffuse += greater(n.dot(lights.Rim.Direction), 0) * lights.Rim.Intensity
	if key := n.dot(lights.Key.Direction); key > 0 {
		lit := key * keyShare
		diffuse += lit * lights.Key.Intensity
		lobe := (key+n.Z)*(key+n.Z)*g.dSlope + 1
		highlight = g.dScale * lit / (lobe * lobe * (key*facing*g.gProduct + (key+facing)*g.alpha))
	}
	slant := 1 - facing
	fresnel := (slant * slant) * (slant * slant) * (slant * g.fGrazing)
	environment := image + diffuse*g.blur
	mirrored := highlight + environment - environment*fresnel
	return diffuse*(1-fresnel)*g.diffuse + mirrored*g.metal, mirrored*g.specular + environment*fresnel
}

func normalAt(normals *[3]Row, i int) Vec { return Vec{normals[0][i], normals[1][i], normals[2][i]} }

// normalize brings the first n normals to length 1. Lighting would stall on its
// square root and division, were they in the same loop.
//
//kernel:lanes
func normalize(normals *[3]Row, n int) {
	for i := range n {
		v := normalAt(normals, i)
		v = v.scale(inverseSqrt(v.dot(v) + 1e-36))
		normals[0][i], normals[1][i], normals[2][i] = v.X, v.Y, v.Z
	}
}

// lightMatte lights the first n samples of a surface that does not show the environment.
//
//kernel:lanes
func lightMatte(out *Lighting, normals *[3]Row, keyShare *Row, lights *Lights, surface *MetallicRoughness, n int) {
	g := lights.termsOf(*surface)
	for i := range n {
		out.Tinted[i], out.Untinted[i] = lights.brdf(normalAt(normals, i), &g, 0, keyShare[i])
	}
}

// lightGlossy lights the first n samples of any one surface.
//
//kernel:lanes
func lightGlossy(out *Lighting, normals *[3]Row, keyShare *Row, lights *Lights, surface *MetallicRoughness, n int) {
	g := lights.termsOf(*surface)
	for i := range n {
		normal := normalAt(normals, i)
		out.Tinted[i], out.Untinted[i] = lights.brdf(normal, &g, lights.environment(normal, g.sharp)*g.image, keyShare[i])
	}
}

// lightMapped lights the first n samples of a surface that the texels of a metallic-roughness map multiply.
//
//kernel:lanes
func lightMapped(out *Lighting, normals *[3]Row, keyShare *Row, texels *Words, lights *Lights, surface *MetallicRoughness, n int) {
	for i := range n {
		normal := normalAt(normals, i)
		g := lights.termsOf(MetallicRoughness{surface.Metallic * fraction(texels[i]>>16), surface.Roughness * fraction(texels[i]>>8)})
		out.Tinted[i], out.Untinted[i] = lights.brdf(normal, &g, lights.environment(normal, g.sharp)*g.image, keyShare[i])
	}
}

// readOcclusion sets the share of indirect light that reaches the first n samples, from the texels of an occlusion map.
// DimLighting later multiplies all light by that, so the key light's share is divided by it here.
//
//kernel:lanes
func readOcclusion(open, keyShare, before *Row, texels *Words, strength float32, n int) {
	for i := range n {
		share := greater(mix(1, fraction(texels[i]), strength), 1.0/1024)
		open[i], keyShare[i] = share, before[i]/share
	}
}

// dimLighting multiplies the light at the first n samples.
//
//kernel:lanes
func dimLighting(l *Lighting, open *Row, n int) {
	for i := range n {
		l.Tinted[i] *= open[i]
		l.Untinted[i] *= open[i]
	}
}

// applyNormalMap tilts the first n normals by the texels of a normal map. axes holds what Tangents found.
//
//kernel:lanes
func applyNormalMap(normals *[3]Row, axes *[6]Row, texels *Words, scale float32, n int) {
	for i := range n {
		up := normalAt(normals, i).unit()
		right, top := Vec{axes[0][i], axes[1][i], axes[2][i]}, Vec{axes[3][i], axes[4][i], axes[5][i]}
		right = right.sub(up.scale(up.dot(right))).unit().scale((2*fraction(texels[i]) - 1) * scale)
		top = top.sub(up.scale(up.dot(top))).unit().scale((2*fraction(texels[i]>>8) - 1) * scale)
		up = up.scale(2*fraction(texels[i]>>16) - 1).add(right).add(top)
		normals[0][i], normals[1][i], normals[2][i] = up.X, up.Y, up.Z
	}
}
