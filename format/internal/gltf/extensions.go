package gltf

import (
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/format/internal/source"
)

// honoured lists the extensions that are read, or that warn where they are used.
var honoured = []string{
	"EXT_mesh_gpu_instancing",
	"EXT_meshopt_compression",
	"EXT_texture_webp",
	"KHR_draco_mesh_compression",
	"KHR_gaussian_splatting",
	"KHR_gaussian_splatting_compression_spz_2",
	"KHR_materials_emissive_strength",
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_transmission",
	"KHR_materials_unlit",
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_node_visibility",
	"KHR_texture_basisu",
	"KHR_texture_transform",
}

// dispensable lists how the names begin of extensions without which the model's shape is still right.
var dispensable = []string{
	"KHR_materials_", "EXT_materials_", "ADOBE_materials_", "NV_materials_", "KHR_techniques_", "KHR_blend",
	"KHR_texture_", "EXT_texture_", "MSFT_texture_", "MSFT_packing_",
	"KHR_lights_", "EXT_lights_", "KHR_audio", "KHR_xmp", "EXT_structural_metadata", "EXT_mesh_features", "EXT_instance_features",
	"KHR_animation_pointer", "KHR_interactivity", "KHR_node_hoverability", "KHR_node_selectability",
	"EXT_mesh_manifold", "MSFT_lod", "GODOT_single_root", "CESIUM_RTC", "CESIUM_primitive_outline",
}

// checkExtensions refuses a file whose geometry may depend on an unknown extension.
func (r *reader) checkExtensions() error {
	for _, name := range r.doc.ExtensionsRequired {
		begins := func(start string) bool { return strings.HasPrefix(name, start) }
		switch {
		case slices.Contains(honoured, name):
		case !strings.Contains(name, "compression") && slices.ContainsFunc(dispensable, begins):
			r.src.Warnf("drawn without the required extension %s", source.Quote(name))
		default:
			return fmt.Errorf("it requires the extension %s, which is not supported", source.Quote(name))
		}
	}
	return nil
}
