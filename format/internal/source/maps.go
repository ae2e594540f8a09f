package source

import "example.com/termrast/scene"

// WhenDecoded has [Source.FinishTextures] call settle, so that a reader that needs pixels does not wait for them one picture at a time.
// settle may change only materials that have a map, as a preview shares the others.
func (s *Source) WhenDecoded(settle func()) {
	s.textures.mutex.Lock()
	defer s.textures.mutex.Unlock()
	s.textures.settlers = append(s.textures.settlers, settle)
}

// FinishTextures awaits the textures, and takes off the scene's materials the
// maps that cannot be drawn. Package format calls it after every reader.
func (s *Source) FinishTextures(model *scene.Scene) error {
	if err := s.AwaitTextures(); err != nil {
		return err
	}
	for _, settle := range s.textures.settlers {
		settle()
		if err := s.ctx.Err(); err != nil {
			return err
		}
	}
	if budget := &s.textures.budget; budget.largest < budget.limit {
		s.Warnf("the textures are %v of %d pixels in all, so the largest are shown with less detail", scene.ErrLimit, budget.limit)
	}
	variants := map[materialKey]*scene.Material{}
	for _, m := range Meshes(model) {
		m.Material = withUsableMaps(m.Material, [2]bool{len(m.UVs[0]) > 0, len(m.UVs[1]) > 0}, variants)
	}
	return nil
}

// WithoutTextures returns a copy of each mesh, whose material has no maps. It does not touch the textures, which may still be decoding.
func WithoutTextures(meshes []*scene.Mesh) map[*scene.Mesh]*scene.Mesh {
	const grey = 0.5 // for the colour that a base map would give
	copies, variants := map[*scene.Mesh]*scene.Mesh{}, map[materialKey]*scene.Material{}
	for _, m := range meshes {
		bare := *m
		bare.Material = withUsableMaps(m.Material, [2]bool{}, variants)
		if m.Material != nil && m.Material.BaseColorMap != nil {
			for k, value := range m.Material.BaseColor[:3] {
				bare.Material.BaseColor[k] = grey * value
			}
		}
		copies[m] = &bare
	}
	return copies
}

// Meshes returns each of a scene's meshes once.
func Meshes(s *scene.Scene) (meshes []*scene.Mesh) {
	seen := make(map[*scene.Mesh]bool, len(s.Nodes))
	lists := map[**scene.Mesh]int{} // nodes share whole lists, which may be long
	for _, node := range s.Nodes {
		if len(node.Meshes) > 1 {
			if lists[&node.Meshes[0]] >= len(node.Meshes) {
				continue
			}
			lists[&node.Meshes[0]] = len(node.Meshes)
		}
		for _, m := range node.Meshes {
			if !seen[m] {
				seen[m], meshes = true, append(meshes, m)
			}
		}
	}
	return meshes
}

// materialKey is a material on meshes that have, or lack, each set of texture coordinates.
type materialKey struct {
	material *scene.Material
	hasUVs   [2]bool
}

// withUsableMaps returns a material without the maps whose picture is missing or damaged, or whose coordinates a mesh lacks.
func withUsableMaps(material *scene.Material, hasUVs [2]bool, variants map[materialKey]*scene.Material) *scene.Material {
	key := materialKey{material, hasUVs}
	if material == nil || variants[key] != nil {
		return variants[key]
	}
	c := material.Clone()
	variants[key] = material
	for _, slot := range c.MapSlots() {
		if t := *slot; t != nil && (t.UVSet >= len(hasUVs) || !hasUVs[t.UVSet] || t.Texture == nil || t.Texture.Image == nil) {
			*slot, variants[key] = nil, c
		}
	}
	// A lost map takes its factors with it, or all of the surface would glow, or be metal.
	if c.EmissiveMap != material.EmissiveMap {
		c.Emissive = [3]float32{}
	}
	if c.MetallicRoughnessMap != material.MetallicRoughnessMap {
		c.Metallic, c.Roughness = 0, 0.6*c.Roughness
	}
	return variants[key]
}

// Decoded waits for a map's picture. It returns the map, or nil if it has none.
func (s *Source) Decoded(m *scene.Map) *scene.Map {
	if m == nil || m.Texture == nil || s.AwaitTextures() != nil || m.Texture.Image == nil {
		return nil
	}
	return m
}
