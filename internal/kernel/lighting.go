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
	// dSlope is a term of GGX's distribution D, gProduct is one of its masking G, and dScale multiplies the highlight.
	dSlope, gProduct, dScale float32
	// sharp is how crisp the environment's mirror image is. image and blur weigh that image and the diffuse light that stands in for it.
	sharp, image, blur       float32
	fGrazing                 float32
	metal, diffuse, specular float32
	// fill and rim are those lights' directions times their intensities.
	fill, rim Vec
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
		(alpha*alpha - 1) / (2 + 2*lights.Key.Direction.Z), 2/alpha - 2, 0.5 * lights.Key.Intensity * alpha,
		1 / (0.06 + 1.5*alpha), image * lights.Environment, 0.65 * (1 - image) * lights.Environment,
		0.6 * (1 - f.Roughness),
		f.Metallic, (1 - f.Metallic) * (1 - dielectric), (1 - f.Metallic) * dielectric,
		lights.Fill.Direction.scale(lights.Fill.Intensity), lights.Rim.Direction.scale(lights.Rim.Intensity),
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

// incidence is how the lights fall on a surface.
type incidence struct {
	// key and eye are the cosines of the key light and the eye. others is the diffuse light but for the key's.
	key, eye, others float32
}

// incidenceOn leaves out Ambient, so that it is proportional to the length of the normal.
func (lights *Lights) incidenceOn(n Vec, g *brdfTerms) incidence {
	return incidence{n.dot(lights.Key.Direction), n.Z, lights.Sky*n.Y + greater(n.dot(g.fill), 0) + greater(n.dot(g.rim), 0)}
}

// brdf evaluates glTF's metallic-roughness model for an eye along +Z, with Hammon's form of the Smith term.
// image is the environment's share of what is mirrored, and keyShare the share of the key light that arrives.
// A matte surface has no image and no metal, which spares some steps.
func (lights *Lights) brdf(in incidence, g *brdfTerms, matte bool, image, keyShare float32) (tinted, white float32) {
	key, facing := greater(in.key, 0), greater(in.eye, 0.02)
	lit, lobe := key*keyShare, (in.key+in.eye)*(in.key+in.eye)*g.dSlope+1
	highlight := lit / (lobe * lobe * (key*(facing*g.gProduct+1) + facing))
	diffuse, slant := in.others+lit*lights.Key.Intensity, 1-facing
	fourth := (slant * slant) * (slant * slant)
	if matte {
		tinted = diffuse * (g.diffuse - fourth*(slant*(g.fGrazing*g.diffuse)))
		return tinted, highlight*(g.dScale*dielectric) + (diffuse-tinted)*g.blur
	}
	// entering is the share that Fresnel's term leaves.
	entering := 1 - fourth*(slant*g.fGrazing)
	environment := image + diffuse*g.blur
	mirrored := highlight*g.dScale + environment*entering
	return diffuse*entering*g.diffuse + mirrored*g.metal, mirrored*g.specular + (environment - environment*entering)
}

func normalAt(normals *[3]Row, i int) Vec { return Vec{normals[0][i], normals[1][i], normals[2][i]} }

// square returns a vector's length squared, and a little more so that it is not 0.
func (a Vec) square() float32 { return 1e-36 + a.X*a.X + a.Y*a.Y + a.Z*a.Z }

// normalize brings the first n normals to length 1.
//
//kernel:lanes
func normalize(normals *[3]Row, n int) {
	for i := range n {
		v := normalAt(normals, i)
		v = v.scale(inverseSqrt21(v.square()))
		normals[0][i], normals[1][i], normals[2][i] = v.X, v.Y, v.Z
	}
}

// lightMatte lights the first n samples of a surface that does not show the environment. Its highlight
// is broad, so a rough length of the normals will do, and they need not be unit vectors.
//
//kernel:lanes
func lightMatte(out *Lighting, normals *[3]Row, keyShare *Row, lights *Lights, surface *MetallicRoughness, n int) {
	g := lights.termsOf(*surface)
	for i := range n {
		normal := normalAt(normals, i)
		in, scale := lights.incidenceOn(normal, &g), inverseSqrt14(normal.square())
		in = incidence{float32(in.key * scale), float32(in.eye * scale), in.others*scale + lights.Ambient}
		nextStage()
		out.Tinted[i], out.Untinted[i] = lights.brdf(in, &g, true, 0, keyShare[i])
	}
}

// smoothBRDF is brdf for a unit normal of any surface.
func (lights *Lights) smoothBRDF(n Vec, g *brdfTerms, keyShare float32) (tinted, white float32) {
	in := lights.incidenceOn(n, g)
	in.others += lights.Ambient
	return lights.brdf(in, g, false, lights.environment(n, g.sharp)*g.image, keyShare)
}

// lightGlossy lights the first n samples of any one surface, whose normals are unit vectors.
//
//kernel:lanes
func lightGlossy(out *Lighting, normals *[3]Row, keyShare *Row, lights *Lights, surface *MetallicRoughness, n int) {
	g := lights.termsOf(*surface)
	for i := range n {
		out.Tinted[i], out.Untinted[i] = lights.smoothBRDF(normalAt(normals, i), &g, keyShare[i])
	}
}

// lightMapped is lightGlossy for a surface that the texels of a metallic-roughness map multiply.
//
//kernel:lanes
func lightMapped(out *Lighting, normals *[3]Row, keyShare *Row, texels *Words, lights *Lights, surface *MetallicRoughness, n int) {
	for i := range n {
		g := lights.termsOf(MetallicRoughness{surface.Metallic * fraction(texels[i]>>16), surface.Roughness * fraction(texels[i]>>8)})
		out.Tinted[i], out.Untinted[i] = lights.smoothBRDF(normalAt(normals, i), &g, keyShare[i])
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
