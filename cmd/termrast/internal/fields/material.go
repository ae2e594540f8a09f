package fields

import "example.com/termrast/rasterizer"

// NewMaterialPainter returns a painter of the "roughness" or the "metalness" of materials, with their maps.
func NewMaterialPainter(name string) *Painter {
	p := &Painter{Source: Source{Name: name}, Values: &Values{most: 1}, Map: Grey, property: (*rasterizer.Fragments).Metallic}
	if name == "roughness" {
		p.property = (*rasterizer.Fragments).Roughness
	}
	p.Legend.Title = name
	p.setBar(Range{0, 1}, ramps[Grey]())
	return p
}
