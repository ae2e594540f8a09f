package source

import "example.com/termrast/scene"

// FinishTextures awaits the textures, and takes off the scene's materials the
// maps that cannot be drawn. Package format calls it after every reader.
func (s *Source) FinishTextures(model *scene.Scene) error {
	if err := s.AwaitTextures(); err != nil {
		return err
	}
	if budget := &s.textures.budget; budget.largest < budget.limit {
		s.Warnf("the textures are %v of %d pixels in all, so the largest are shown with less detail", scene.ErrLimit, budget.limit)
	}
	variants := map[materialKey]*scene.Material{}
	for _, m := range Meshes(model) {
		m.Material = withUsableMaps(m, variants)
	}
	return nil
}

// Meshes returns each of a scene's meshes once.
func Meshes(s *scene.Scene) (meshes []*scene.Mesh) {
	seen := map[*scene.Mesh]bool{}
	lists := map[**scene.Mesh]int{} // nodes share whole lists, which may be long
	for _, node := range s.Nodes {
		if len(node.Meshes) == 0 || lists[&node.Meshes[0]] >= len(node.Meshes) {
			continue
		}
		lists[&node.Meshes[0]] = len(node.Meshes)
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

// withUsableMaps returns a mesh's material without the maps whose picture is missing or damaged, or whose coordinates it lacks.
func withUsableMaps(m *scene.Mesh, variants map[materialKey]*scene.Material) *scene.Material {
	key := materialKey{m.Material, [2]bool{len(m.UVs[0]) > 0, len(m.UVs[1]) > 0}}
	if m.Material == nil || variants[key] != nil {
		return variants[key]
	}
	c := *m.Material
	for _, slot := range [...]**scene.Map{&c.BaseColorMap, &c.MetallicRoughnessMap, &c.NormalMap, &c.OcclusionMap, &c.EmissiveMap} {
		if t := *slot; t != nil && (t.Texture == nil || t.Texture.Image == nil || t.UVSet >= len(key.hasUVs) || !key.hasUVs[t.UVSet]) {
			*slot = nil
		}
	}
	// A lost map takes its factors with it, or all of the surface would glow, or be metal.
	if c.EmissiveMap != m.Material.EmissiveMap {
		c.Emissive = [3]float32{}
	}
	if c.MetallicRoughnessMap != m.Material.MetallicRoughnessMap {
		c.Metallic, c.Roughness = 0, 0.6*c.Roughness
	}
	variants[key] = m.Material
	if c != *m.Material {
		variants[key] = &c
	}
	return variants[key]
}
