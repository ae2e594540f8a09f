package rasterizer

import (
	"image/color"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// pass is one traversal of what lies in a tile.
type pass uint8

const (
	opaquePass pass = 1 << iota
	pointPass
	maskPass
	blendPass
	linePass
	splatPass

	trianglePasses = opaquePass | maskPass | blendPass
)

// instance is a scene.Instance as one frame sees it. It does not change once it is made.
type instance struct {
	source *scene.Instance
	mesh   *clusteredMesh
	// model and index are as in ID.
	model, index int32
	view         kernel.View
	facing       kernel.Facing
	pass         pass
	// size is the length in view space of a unit of the mesh.
	size float64
}

func (in *instance) set(f *frame, model, index int) {
	source, mesh := &f.models[model].Pose.Instances[index], f.models[model].meshes[index]
	in.source, in.mesh, in.model, in.index = source, mesh, int32(model), int32(index)
	in.view, in.size = f.viewOf(mesh.toWorld(source.World)), stretch(source.World)*f.scale
	// In one plane, a transparent surface beats an opaque one, and a front beats a back.
	in.facing = kernel.Facing{Back: 1, FrontBias: 1, BackBias: 1 - 2*f.depthBias}
	if source.World.Det() < 0 {
		in.facing.Back = -1
	}
	if f.opt.Cull == CullBack || f.opt.Cull == CullAuto && mesh.material.source.SingleSided {
		in.facing.Culled = in.facing.Back
	}
	in.pass = f.passesFor(mesh.passesOf(source))
	if in.pass&opaquePass != 0 && in.pass != opaquePass {
		// Only a Shader can give such a material an alpha.
		in.pass &^= opaquePass
		if f.opt.Shader == nil {
			in.pass = opaquePass
		}
	}
	if in.pass == pointPass {
		in.view.Margin += float32(f.widestPoint(in)+1) * kernel.Subpixels / 2
	} else {
		in.view.Margin += f.marginOf(in.pass)
	}
	bias := float32(0)
	if in.pass&(maskPass|blendPass) != 0 {
		bias = f.depthBias
	} else if source.Mesh.Volume != nil { // a boundary patch beats the face of the volume that it lies on
		bias = -f.depthBias
	}
	in.facing.FrontBias += bias
	in.facing.BackBias += bias
}

// passesOf returns the pass that draws an instance of the mesh in a fill. A material that
// declares an alpha but is opaque all over gives both that pass and the opaque one.
func (m *clusteredMesh) passesOf(source *scene.Instance) pass {
	switch {
	case m.hasSplats():
		return splatPass
	case m.source.Kind == scene.Points:
		return pointPass
	case m.source.Kind == scene.Lines:
		return linePass
	case source.Color != color.NRGBA{} && source.Color.A < 255:
		return blendPass
	}
	declared := [...]pass{scene.Opaque: opaquePass, scene.Mask: maskPass, scene.Blend: blendPass}[m.material.source.AlphaMode]
	if m.material.source.Transmission != nil {
		declared = blendPass
	}
	if m.material.transparent() {
		return declared
	}
	return declared | opaquePass
}

// passesFor returns the passes of this frame that draw what these would in a fill.
func (f *frame) passesFor(inFill pass) pass {
	if f.opt.Mode == Wire && inFill&splatPass != 0 {
		inFill = inFill&^splatPass | pointPass
	}
	switch {
	case f.opt.trianglesOnly:
		return inFill & trianglePasses
	case f.opt.Mode == Points && inFill != 0:
		return pointPass
	case (f.opt.Mode != Fill || f.opt.Shading == Normals) && inFill&trianglePasses != 0:
		return inFill&^trianglePasses | opaquePass
	}
	return inFill
}

// marginOf returns the most that what the passes draw reaches past its vertices, in subpixels.
func (f *frame) marginOf(passes pass) float32 {
	margin := f.wires.margin
	if passes&linePass != 0 {
		margin = max(margin, float32(0.75*f.lineWidth+0.5)*kernel.Subpixels)
	}
	if passes&pointPass != 0 {
		_, widest := f.pointSizes()
		margin = max(margin, float32(widest+1)*kernel.Subpixels/2)
	}
	if passes&splatPass != 0 {
		margin = max(margin, splatMargin)
	}
	return margin
}

// recolored reports whether the pose gives the instance a colour.
func (in *instance) recolored() bool { return in.source.Color != color.NRGBA{} }

// opacity returns the alpha that the pose gives the instance.
func (in *instance) opacity() uint8 {
	if in.recolored() {
		return in.source.Color.A
	}
	return 255
}

// key orders the instances of a frame.
func (in *instance) key() int64 { return int64(in.model)<<32 | int64(in.index) }

// diameter returns the size of the instance's bounds in view space.
func (in *instance) diameter() float64 { return in.mesh.bounds.Size().Len() * in.size }

func (in *instance) id(primitive int32) ID {
	return ID{Model: in.model, Instance: in.index, Node: int32(in.source.Node), Primitive: primitive}
}
