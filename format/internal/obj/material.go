package obj

import (
	"math"
	"strings"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// variant is a definition with its maps on one UDIM tile, or 0 if they have no tiles, for meshes with or without texture coordinates.
type variant struct {
	*definition
	tile   int
	hasUVs bool
}

// apply gives a mesh the material of a use. It returns the mesh, or one for each UDIM tile.
func (l *library) apply(number int, mesh *scene.Mesh) (meshes []*scene.Mesh) {
	d, known := l.byUse[number]
	if !known && number != 0 {
		d = l.find(l.uses.keys[number])
		l.byUse[number] = d
	}
	if d == nil {
		mesh.Material = l.plain
		return []*scene.Mesh{mesh}
	}
	for _, tile := range d.splitByTile(mesh) {
		v := variant{d, tile.Group, len(d.maps) > 0 && len(tile.UVs[0]) > 0}
		if l.materials[v] == nil {
			l.materials[v] = l.convert(d.onTile(tile.Group), v.hasUVs)
		}
		tile.Material = l.materials[v]
		// Scans carry the same colours twice, and their product is too dark.
		if base := tile.Material.BaseColorMap; base != nil && base.Texture != nil && v.hasUVs {
			tile.Colors = nil
		}
		meshes = append(meshes, tile.Mesh)
	}
	return meshes
}

// convert maps Phong's model, and the PBR extension of it, onto a scene's material.
func (l *library) convert(d *definition, hasUVs bool) *scene.Material {
	m := scene.NewMaterial()
	m.Name = d.name
	*(*[3]float32)(m.BaseColor[:]) = l.diffuse(d)
	m.Emissive = d.emission()
	m.Roughness, m.Metallic = d.roughness(l.blenderNs), d.metallic()
	m.BaseColor[3] = d.opacity()
	if m.BaseColor[3] < 1 {
		m.AlphaMode = scene.Blend
	}
	if len(d.maps) > 0 {
		l.addMaps(m, d, hasUVs)
	}
	return m
}

// diffuse returns the base colour where no texture shows. A black Kd beside a texture is an exporter's default.
func (l *library) diffuse(d *definition) [3]float32 {
	kd, stated := d.values["kd"]
	_, textured := d.maps["map_kd"]
	switch {
	case stated && (!textured || kd != geom.Vec3{}):
		return d.linear(kd.Scale(1 / d.fullColor()))
	case l.plain == nil: // no vertex has a colour
		base := srgb.DecodeColor(assemble.Unpainted)
		return [3]float32(base[:])
	}
	return [3]float32{1, 1, 1}
}

// tintsTexture reports whether Kd multiplies map_Kd. Exporters write a black
// or grey Kd, and Blender any colour, where they mean the texture alone.
func (d *definition) tintsTexture() bool {
	kd := d.values["kd"]
	return !d.byBlender && max(kd.X, kd.Y, kd.Z)-min(kd.X, kd.Y, kd.Z) >= 0.01
}

// fullColor returns the value of full brightness: 255 if Kd lies far above 1, as for vertex colours.
func (d *definition) fullColor() float64 {
	if kd := d.values["kd"]; !d.byBlender && max(kd.X, kd.Y, kd.Z) > 4 {
		return 255
	}
	return 1
}

// emission takes a Ke above 1 for a colour times a strength.
func (d *definition) emission() [3]float32 {
	const brightest = 1e6 // which keeps the light finite
	ke := d.values["ke"].Scale(1 / d.fullColor())
	strength := max(ke.X, ke.Y, ke.Z, 1)
	light := d.linear(ke.Scale(1 / strength))
	for i := range light {
		light[i] *= float32(min(strength, brightest))
	}
	return light
}

// linear returns one of the definition's colours in linear light.
func (d *definition) linear(c geom.Vec3) (light [3]float32) {
	for i, v := range [...]float64{c.X, c.Y, c.Z} {
		light[i] = float32(source.Unit(v))
		if !d.byBlender {
			light[i] = srgb.Decode(source.Byte(v))
		}
	}
	return light
}

// blenderNs returns the Ns that Blender writes for roughness 0, by the version in the first
// line of its OBJ file. It returns 0 for versions before 2.80, whose Ns is Phong's exponent.
func blenderNs(head []byte) float64 {
	version, _ := strings.CutPrefix(string(head), "# Blender")
	switch {
	case strings.HasPrefix(version, " v2.8"), strings.HasPrefix(version, " v2.9"):
		return 900
	case strings.HasPrefix(version, " v2"), strings.HasPrefix(version, "3D"):
		return 0
	}
	return 1000
}

// metallic returns Pm. Without that, Blender from 2.80 on writes metalness as Ka, and marks it with an illum that reflects.
func (d *definition) metallic() float32 {
	value, stated := d.values["pm"]
	if illum := d.values["illum"].X; !stated && d.principled && (illum == 3 || illum == 6) {
		value = d.values["ka"]
	}
	return float32(source.Unit(value.X))
}

// roughness undoes Blender's Ns = smoothest·(1 − r)². Otherwise it matches the width of Phong's highlight (Walter
// et al., "Microfacet Models for Refraction through Rough Surfaces", 2007). It dulls a weak highlight.
func (d *definition) roughness(smoothest float64) float32 {
	if pr, ok := d.values["pr"]; ok {
		return float32(source.Unit(pr.X))
	}
	roughness := 0.5
	if ns, ok := d.values["ns"]; ok && d.byBlender && smoothest > 0 {
		roughness = 1 - math.Sqrt(source.Unit(ns.X/smoothest))
	} else if ok {
		roughness = math.Pow(2/(max(ns.X, 0)+2), 0.25)
	}
	if ks, ok := d.values["ks"]; ok {
		gloss := source.Unit(2 * max(ks.X, ks.Y, ks.Z))
		roughness += (1 - roughness) * (1 - gloss)
	}
	return float32(roughness)
}

// opacity prefers d to Tr. No one exports an invisible material: d 0 and Tr 1
// come from writers that have the two the wrong way round.
func (d *definition) opacity() float32 {
	opacity := 1 - d.values["tr"].X
	if dissolve, ok := d.values["d"]; ok {
		opacity = dissolve.X
	}
	if opacity <= 0 {
		return 1
	}
	return float32(source.Unit(opacity))
}
