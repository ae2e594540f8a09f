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
	"KHR_materials_clearcoat",
	"KHR_materials_emissive_strength",
	"KHR_materials_ior",
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_sheen",
	"KHR_materials_specular",
	"KHR_materials_transmission",
	"KHR_materials_unlit",
	"KHR_materials_variants", // the default one is drawn, as it would be anyway
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_node_visibility",
	"KHR_texture_basisu",
	"KHR_texture_transform",
}

// visible lists how the names begin of extensions that change only the look, and invisible of those that change nothing that is drawn.
var (
	visible = []string{
		"KHR_materials_", "EXT_materials_", "ADOBE_materials_", "NV_materials_", "KHR_techniques_", "KHR_blend",
		"KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_", "EXT_lights_", "KHR_animation_pointer", "CESIUM_primitive_outline",
	}
	invisible = []string{
		"MSFT_packing_", "KHR_audio", "KHR_xmp", "EXT_structural_metadata", "EXT_mesh_features", "EXT_instance_features",
		"KHR_interactivity", "KHR_node_hoverability", "KHR_node_selectability",
		"EXT_mesh_manifold", "MSFT_lod", "GODOT_single_root", "CESIUM_RTC",
	}
)

// checkExtensions names those that would change the look, and refuses a file whose geometry may depend on an unknown one.
func (r *reader) checkExtensions() error {
	var missed []string
	for i, name := range slices.Concat(r.doc.ExtensionsRequired, r.doc.ExtensionsUsed) {
		among := func(starts []string) bool {
			begins := func(start string) bool { return strings.HasPrefix(name, start) }
			return !strings.Contains(name, "compression") && slices.ContainsFunc(starts, begins)
		}
		switch {
		case slices.Contains(honoured, name) || among(invisible):
		case name == "KHR_materials_volume" && !slices.ContainsFunc(r.doc.Materials, isThick): // assimp lists it in every file
		case among(visible):
			missed = append(missed, source.Quote(name))
		case i < len(r.doc.ExtensionsRequired):
			return fmt.Errorf("it requires the extension %s, which is not supported", source.Quote(name))
		}
	}
	if len(missed) > 0 {
		slices.Sort(missed)
		r.src.Warnf("drawn without %s", strings.Join(slices.Compact(missed), ", "))
	}
	return nil
}

// isThick reports whether light would bend in a material.
func isThick(m material) bool { return m.Extensions.Volume.Thickness > 0 }
