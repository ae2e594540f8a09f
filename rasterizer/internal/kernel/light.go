package kernel

// Rig is the studio's lights, in view space. A light's Power is the
// brightness that it gives a white matte surface that faces it.
type Rig struct {
	// Key alone casts a highlight. Halfway lies between it and the eye.
	Key, Fill, Rim Lamp
	Halfway        Vec
	// Ambient is the brightness of a wall that no lamp lights. Sky is what a floor gains and a ceiling loses.
	Ambient, Sky float32
	// Room scales the walls and soft boxes that smooth surfaces mirror.
	Room float32
}

// Lamp is a distant white light.
type Lamp struct {
	Toward Vec
	Power  float32
}

// Finish is how a surface reflects.
type Finish struct{ Metallic, Roughness float32 }

// Lighting holds the light at each sample, whose colour is its base colour × Tinted + White.
type Lighting struct{ Tinted, White Row }

// dielectric is the share of light that a non-metal mirrors head on.
const dielectric = 0.04

// shine evaluates glTF's metallic-roughness model for an eye along +Z, with Hammon's
// form of the Smith term. The room stands in for an environment map: it is mirrored
// sharply by a smooth surface, and fades to the diffuse light on a rough one.
func (rig *Rig) shine(n Vec, metallic, roughness float32) (tinted, white float32) {
	toKey, toFill, facing := n.dot(rig.Key.Toward), n.dot(rig.Fill.Toward), greater(n.Z, 0.02)
	key := greater(toKey, 0)
	diffuse := rig.Ambient + rig.Sky*n.Y + key*rig.Key.Power +
		greater(toFill, 0)*rig.Fill.Power + greater(n.dot(rig.Rim.Toward), 0)*rig.Rim.Power

	alpha := greater(roughness*roughness, 0.025)
	half := n.dot(rig.Halfway)
	lobe := half*half*(alpha*alpha-1) + 1
	highlight := 0.5 * rig.Key.Power * alpha * alpha * key / (lobe * lobe * (key*facing*(2-2*alpha) + (key+facing)*alpha))

	// The mirrored ray is 2 n.Z n − Z, so its product with a direction d is 2 n.Z (n·d) − d.Z.
	sharp := 1 / (0.06 + 1.5*alpha)
	mirror := facing * (2 * sharp)
	room := 0.12 + 0.36*saturate(mirror*n.Y+(0.5+0.15*sharp)) +
		1.1*saturate(mirror*toKey+(0.5-(rig.Key.Toward.Z+0.82)*sharp)) +
		0.7*saturate(mirror*toFill+(0.5-(rig.Fill.Toward.Z+0.88)*sharp))
	room = (room*(1-alpha) + diffuse*(0.6*alpha)) * rig.Room

	grazing := (1 - facing) * (1 - facing)
	fresnel := grazing * grazing * (1 - facing) * (1 - roughness)
	mirrored := highlight + room*(1-fresnel)
	return diffuse*(1-fresnel)*((1-metallic)*(1-dielectric)) + mirrored*metallic,
		mirrored*((1-metallic)*dielectric) + room*fresnel
}

// normalize brings the first n normals to length 1. Lighting would stall on its
// square root and division, were they in the same loop.
//
//kernel:lanes
func normalize(normals *[3]Row, n int) {
	for i := range n {
		v := Vec{normals[0][i], normals[1][i], normals[2][i]}.unit()
		normals[0][i], normals[1][i], normals[2][i] = v.X, v.Y, v.Z
	}
}

// light lights the first n samples of a surface that has one finish.
//
//kernel:lanes
func light(out *Lighting, normals *[3]Row, rig *Rig, finish *Finish, n int) {
	for i := range n {
		out.Tinted[i], out.White[i] = rig.shine(Vec{normals[0][i], normals[1][i], normals[2][i]}, finish.Metallic, finish.Roughness)
	}
}

// lightMapped is Light for a finish that texels of a metallic-roughness map multiply.
//
//kernel:lanes
func lightMapped(out *Lighting, normals *[3]Row, texels *Words, rig *Rig, finish *Finish, n int) {
	for i := range n {
		metallic, roughness := finish.Metallic*fraction(texels[i]>>16), finish.Roughness*fraction(texels[i]>>8)
		out.Tinted[i], out.White[i] = rig.shine(Vec{normals[0][i], normals[1][i], normals[2][i]}, metallic, roughness)
	}
}

// occlude dims the first n samples by the texels of an occlusion map.
//
//kernel:lanes
func occlude(l *Lighting, texels *Words, strength *float32, n int) {
	for i := range n {
		open := mix(1, fraction(texels[i]), *strength)
		l.Tinted[i] *= open
		l.White[i] *= open
	}
}

// bump tilts the first n normals by the texels of a normal map. axes holds what Tangents found.
//
//kernel:lanes
func bump(normals *[3]Row, axes *[6]Row, texels *Words, scale *float32, n int) {
	for i := range n {
		up := Vec{normals[0][i], normals[1][i], normals[2][i]}.unit()
		right, top := Vec{axes[0][i], axes[1][i], axes[2][i]}, Vec{axes[3][i], axes[4][i], axes[5][i]}
		right = right.sub(up.scale(up.dot(right))).unit().scale((2*fraction(texels[i]) - 1) * *scale)
		top = top.sub(up.scale(up.dot(top))).unit().scale((2*fraction(texels[i]>>8) - 1) * *scale)
		up = up.scale(2*fraction(texels[i]>>16) - 1).add(right).add(top)
		normals[0][i], normals[1][i], normals[2][i] = up.X, up.Y, up.Z
	}
}
