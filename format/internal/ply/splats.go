package ply

// Trainers of Gaussian splats write a property for each number, with scales as logarithms and opacity as a logit.

import (
	"slices"
	"strconv"

	"example.com/termrast/format/internal/splat"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// numbered returns the places of the properties that are named prefix0, prefix1 and so on, up to most of them.
func (e *element) numbered(prefix string, most int) (places []int) {
	for len(places) < most {
		i := e.find(false, prefix+strconv.Itoa(len(places)))
		if i < 0 {
			break
		}
		places = append(places, i)
	}
	return places
}

// harmonicPlaces returns the places of the harmonics that are drawn, in the order of a Gaussian's. The file has them channel by channel.
func (e *element) harmonicPlaces() (places []int, degree int) {
	all := e.numbered("f_rest_", 3*splat.Coefficients(8))
	each := len(all) / 3
	degree = min(splat.DegreeOf(each), scene.MaxHarmonicDegree)
	for k := range splat.Coefficients(degree) {
		places = append(places, all[k], all[each+k], all[2*each+k])
	}
	return places, degree
}

func (h *header) splatUp() geom.Axis {
	if h.saysZUp {
		return geom.Z
	}
	return splat.TrainedUp
}

// splatReader turns tables of a trainer's properties into splats.
type splatReader struct {
	model *model
	// These are the places of the properties. Flat splats have only two scales.
	position                            triple
	colors, scales, rotation, harmonics []int
	opacity                             int
	linearOpacity                       bool
	// plain is a colour as any PLY has it, which Nerfstudio can write in place of colors.
	plain triple

	positions, plainColors []geom.Vec3
	block                  *scene.Mesh
}

// findSplats returns nil unless the vertices are whole splats, and nothing connects them.
func (m *model) findSplats(e *element, plain triple) *splatReader {
	r := &splatReader{
		model: m, position: e.wantTriple([3]string{"x", "y", "z"}), plain: triple{-1},
		colors: e.numbered("f_dc_", 3), scales: e.numbered("scale_", 3), rotation: e.numbered("rot_", 4),
		opacity: e.find(false, "opacity_linear", "opacity"), linearOpacity: e.find(false, "opacity_linear") >= 0,
	}
	if len(r.colors) < 3 {
		r.colors, r.plain = nil, plain
	}
	hasColor := r.colors != nil || r.plain.found()
	connects := func(e *element) bool { return e.isFaces() || e.name == "edge" }
	if !hasColor || len(r.scales) < 2 || len(r.rotation) < 4 || r.opacity < 0 || slices.ContainsFunc(m.header.elements, connects) {
		return nil
	}
	return r
}

func (r *splatReader) plan(e *element) (func() consumer, error) {
	var degree int
	r.harmonics, degree = e.harmonicPlaces()
	for _, i := range slices.Concat(r.colors, r.scales, r.rotation, r.harmonics, []int{r.opacity}) {
		e.properties[i].wanted = true
	}
	room, err := splat.New(r.model.src, e.count, degree)
	if err != nil {
		return nil, err
	}
	r.model.vertices = scene.Mesh{
		Kind: scene.Points, Positions: room.Positions[:0], Colors: room.Colors[:0],
		Splats: room.Splats[:0], Harmonics: room.Harmonics[:0], HarmonicDegree: degree,
	}
	r.model.vertexFields = e.wantFields(true)
	return func() consumer { return new(*r) }, nil
}

func (r *splatReader) prepare(t *table) error {
	r.positions, r.plainColors = vectors(r.positions, t, r.position), vectors(r.plainColors, t, r.plain)
	if r.block == nil || r.block.Count() < t.rows {
		r.block = scene.NewSplats(t.rows, splat.DegreeOf(len(r.harmonics)/3))
	}
	var g scene.Gaussian
	for row := range t.rows {
		at := func(column int) float64 { return t.columns[column].values[row] }
		g.Scale = splat.Scale(at(r.scales[0]), at(r.scales[1]), at(r.scales[len(r.scales)-1]))
		if len(r.scales) < 3 {
			g.Scale.Z = 0
		}
		g.Opacity = float32(at(r.opacity))
		if !r.linearOpacity {
			g.Opacity = splat.Opacity(at(r.opacity))
		}
		for k, column := range r.colors {
			g.Color[k] = splat.Color(at(column))
		}
		for k, column := range r.rotation {
			g.Rotation[k] = float32(at(column))
		}
		g.Rotation = splat.FromWXYZ(g.Rotation)
		for k, column := range r.harmonics {
			g.Harmonics[k] = float32(at(column))
		}
		r.block.SetGaussian(row, &g)
	}
	return nil
}

func (r *splatReader) merge(t *table) error {
	all, block := &r.model.vertices, r.block
	all.Positions = r.model.origin.Narrow(all.Positions, r.positions)
	all.Splats, all.Colors = append(all.Splats, block.Splats[:t.rows]...), append(all.Colors, block.Colors[:t.rows]...)
	all.Harmonics = append(all.Harmonics, block.Harmonics[:t.rows*block.HarmonicsEach()]...)
	for _, rgb := range r.plainColors {
		r.model.colors.Add(rgb, 1)
	}
	r.model.vertexFields.add(t, nil)
	return nil
}
