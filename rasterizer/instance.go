package rasterizer

import (
	"image/color"

	"example.com/termrast/rasterizer/internal/kernel"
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

func (f *frame) newInstance(model, index int) instance {
	source, mesh := &f.models[model].Pose.Instances[index], f.models[model].meshes[index]
	in := instance{
		source: source, mesh: mesh, model: int32(model), index: int32(index),
		view: f.viewOf(mesh.toWorld(source.World)), size: stretch(source.World) * f.scale,
		// In one plane, a transparent surface beats an opaque one, and a front beats a back.
		facing: kernel.Facing{Back: 1, FrontBias: 1, BackBias: 1 - 2*f.depthBias},
	}
	if source.World.Det() < 0 {
		in.facing.Back = -1
	}
	if f.opt.Cull == CullBack || f.opt.Cull == CullAuto && mesh.material.source.SingleSided {
		in.facing.Culled = in.facing.Back
	}
	in.pass = f.passOf(&in)
	switch in.pass {
	case pointPass:
		in.view.Margin += float32(f.widestPoint(&in)+1) * kernel.Subpixels / 2
	case linePass:
		in.view.Margin += float32(f.lineWidth+1) * kernel.Subpixels
	case maskPass, blendPass:
		in.facing.FrontBias += f.depthBias
		in.facing.BackBias += f.depthBias
	default:
		in.view.Margin += f.wires.margin
	}
	return in
}

// passOf returns the pass that draws an instance.
func (f *frame) passOf(in *instance) pass {
	kind, m := in.mesh.source.Kind, in.mesh.material
	switch {
	case kind == scene.Points || f.opt.Mode == Points:
		return pointPass
	case kind == scene.Lines:
		return linePass
	case f.opt.Mode != Fill || f.opt.Shading == Normals:
		return opaquePass
	case in.opacity() < 255:
		return blendPass
	case m.source.AlphaMode == scene.Opaque || !m.transparent() && f.opt.Shader == nil:
		return opaquePass
	case m.source.AlphaMode == scene.Mask:
		return maskPass
	}
	return blendPass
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
