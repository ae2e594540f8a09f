package format

import (
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// A preview is worth its cost if the pictures have this many pixels, in all and for each primitive.
const (
	previewPixels             = 4 << 20
	previewPixelsPerPrimitive = 8
)

// offerPreview gives show a copy of a scene without its textures, if those will take a while yet. The copy shares the vertices.
func offerPreview(src *source.Source, s *scene.Scene, show func(*scene.Scene)) {
	meshes, primitives := source.Meshes(s), 0
	for _, m := range meshes {
		primitives += m.Count()
	}
	if show == nil || src.PendingPixels() < max(previewPixels, previewPixelsPerPrimitive*int64(primitives)) {
		return
	}
	bare := source.WithoutTextures(meshes)
	preview := *s
	preview.Nodes = slices.Clone(s.Nodes)
	lists := map[**scene.Mesh][]*scene.Mesh{} // nodes share whole lists, which may be long
	for i := range preview.Nodes {
		own := preview.Nodes[i].Meshes
		if len(own) == 0 {
			continue
		}
		for _, m := range own[min(len(lists[&own[0]]), len(own)):] {
			lists[&own[0]] = append(lists[&own[0]], bare[m])
		}
		preview.Nodes[i].Meshes = lists[&own[0]][:len(own)]
	}
	if validate(&preview) == nil {
		show(&preview)
	}
}
