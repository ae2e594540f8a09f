package viewport

import (
	"cmp"
	"image/color"

	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// coloring is what the model is coloured by. Each step is made on first use, and again once its key has changed.
type coloring struct {
	sourceKey sourceKey
	source    fields.Source
	// lacking reports that the model has no source of the name asked for.
	lacking bool
	// values is nil for no source, and while a measurement is under way.
	values      *fields.Values
	measurement *Measurement
	triangles   bool

	painterKey painterKey
	painter    *fields.Painter
}

type sourceKey struct {
	by      string
	up      geom.Axis
	extents *extents
}

type painterKey struct {
	values  *fields.Values
	choice  fields.Choice
	series  *fields.Series
	shading Shading
}

// Source returns what the model is coloured by: what the settings name or the series has, if the model has that too, or else its default.
func (vp *Viewport) Source() fields.Source {
	key := sourceKey{vp.Settings.Color.By, vp.Up(), vp.extents}
	if key.by == "" && vp.Series != nil {
		key.by = vp.Series.By
	}
	if key.by == "" && vp.Settings.PlainColor.A != 0 {
		key.by = fields.None
	}
	c, pose := &vp.coloring, vp.extents.pose
	if c.sourceKey == key {
		return c.source
	}
	source, err := fields.Find(pose, key.by)
	if err != nil || key.by == "" {
		source = fields.Default(pose, vp.Settings.Together && vp.Parts.Several())
	}
	if old := c.sourceKey; source.Name == c.source.Name && old.up == key.up && old.extents == key.extents {
		c.sourceKey, c.lacking = key, err != nil
		return c.source
	}
	*c = coloring{sourceKey: key, source: source, lacking: err != nil, triangles: fields.Shows(pose, scene.Triangles)}
	switch {
	case source.Printing():
		c.measurement = &Measurement{source: source, up: key.up, pose: pose.Clone()}
		c.measurement.pose.Set(vp.Moment().Clip, vp.Moment().Time)
	case !source.Is(fields.None):
		c.values = source.Measure(pose, key.up)
	}
	if source.Is(fields.Height) && !c.triangles { // strays that the framing leaves out must not take the colours
		low, high := vp.Subject().Min.Dot(key.up.Vec()), vp.Subject().Max.Dot(key.up.Vec())
		c.values.Favour(fields.Range{Low: min(low, high), High: max(low, high)})
	}
	return source
}

// Painter returns what colours the picture, or nil if the model has its own colours.
func (vp *Viewport) Painter() *fields.Painter {
	c, source := &vp.coloring, vp.Source()
	shading := vp.Settings.Shading
	if shading == Normals || shading == Checker || vp.Settings.Mode == rasterizer.Wire && c.triangles {
		return nil
	}
	if shading == Roughness || shading == Metalness {
		if key := (painterKey{shading: shading}); key != c.painterKey {
			c.painterKey, c.painter = key, fields.NewMaterialPainter(shading.String())
		}
		return c.painter
	}
	if result := c.measurement.result(); result != nil {
		c.values = result.values
	}
	if c.values == nil {
		return nil
	}
	key := painterKey{values: c.values, choice: vp.Settings.Color, series: vp.Series}
	if key.choice.By != "" && c.lacking { // the range is for a field that this model lacks
		key.choice.Range = fields.Range{}
	}
	if key != c.painterKey {
		c.painterKey, c.painter = key, fields.NewPainter(vp.File.Scene, vp.Up(), source, c.values, key.choice, key.series)
	}
	return c.painter
}

// Legend returns the legend that must go with the picture, or nil if it needs none.
func (vp *Viewport) Legend() *fields.Legend {
	if p := vp.Painter(); p != nil {
		return &p.Legend
	}
	return nil
}

// follow hides and colours the nodes of a stand-in's pose as those of the original's are. The others get the colour of their part.
func follow(pose, original *scene.Pose, partColor func(node int) color.NRGBA) {
	for node := range original.Scene.Nodes { // parents come first, so each node has the last word on itself
		if hidden := original.Hidden(node); pose.Hidden(node) != hidden {
			pose.SetHidden(node, hidden)
		}
	}
	last := scene.Root
	for i := range original.Instances {
		if in := &original.Instances[i]; in.Node != last {
			pose.SetColor(in.Node, cmp.Or(in.Color, partColor(in.Node)))
			last = in.Node
		}
	}
}

// standIn is a model that is drawn in place of the viewport's own, with a pose that follows it.
type standIn struct {
	of, model *rasterizer.Model
	painter   *fields.Painter
	version   uint64
}

// paintedModel returns the model for a painter: the measured one, one whose pose colours its parts, or else the viewport's own.
func (vp *Viewport) paintedModel(p *fields.Painter) *rasterizer.Model {
	s, of, pose := &vp.standIn, vp.Model, vp.Model.Pose
	if result := vp.coloring.measurement.result(); result != nil {
		of = result.model
	}
	switch {
	case of == vp.Model && !p.Source.Is(fields.Part):
		*s = standIn{}
		return vp.Model
	case s.of != of:
		s.of, s.model = of, of.WithPose(of.Pose.Clone())
	case s.version == pose.Version && s.painter == p:
		return s.model
	}
	s.version, s.painter = pose.Version, p
	s.model.Pose.Set(vp.Moment().Clip, vp.Moment().Time)
	follow(s.model.Pose, pose, p.PartColor)
	return s.model
}

// paint adds the colouring to a frame's options, and returns the models to draw.
func (vp *Viewport) paint(options *rasterizer.Options) []*rasterizer.Model {
	vp.models = append(vp.models[:0], vp.Model)
	p := vp.Painter()
	if vp.Settings.Shading == Checker {
		options.Shader = rasterizer.ShaderFunc(shadeChecker)
	}
	if p == nil {
		return vp.models
	}
	vp.models[0] = vp.paintedModel(p)
	if p.Source.Is(fields.Part) {
		return vp.models
	}
	p.Aim(vp.Camera, vp.coloring.triangles && options.Mode == rasterizer.Fill && vp.Settings.Shading < Unlit)
	// Shadows and darker hollows would pass for other values, and so would coloured caps.
	options.Shader, options.Occlusion, options.Shadows, options.Exposure, options.CapColor = p, false, 0, 0, plainCap
	if cut := vp.cutFaces(p.Source); cut != nil {
		vp.models, options.OpenVolumes = append(vp.models, cut), true
	}
	return vp.models
}

// holdColoring puts into settings the source and the range that a series has given the picture.
func (vp *Viewport) holdColoring(set *Settings) {
	if set.Color.By != "" || vp.Series != nil {
		set.Color.By = vp.Source().Word(vp.extents.pose)
	}
	if p := vp.Painter(); p != nil && vp.Settings.Shading < Roughness && (vp.Series != nil || set.Color.Range != fields.Range{}) {
		set.Color.Range = p.Range
	}
}
