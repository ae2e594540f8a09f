package scene

import (
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/geom"
)

// everything returns a valid scene that uses each feature.
func everything() (*Scene, *Mesh) {
	m := Cube(1)
	m.Material = NewMaterial()
	m.Material.NormalMap = &Map{Texture: &Texture{Image: image.NewNRGBA(image.Rect(0, 0, 2, 2))}}
	m.Targets = []MorphTarget{{Positions: slices.Clone(m.Normals)}}
	s := bentArm(m)
	s.Nodes[0].Weights = []float32{1}
	return s, m
}

func TestValidateNamesEachFault(t *testing.T) {
	s, m := everything()
	mustValidate(t, s)
	channel := func() *Channel { return &s.Animations[0].Channels[0] }
	copies := func(n int) { s.Nodes[0].Copies = slices.Repeat([]geom.Matrix{geom.Identity()}, n) }
	for want, spoil := range map[string]func(){
		"up axis":                      func() { s.Up = 6 },
		"does not come before":         func() { s.Nodes[1].Parent = 1 },
		"node 1: a transform is":       func() { s.Nodes[1].Transform[0][3] = math.NaN() },
		"node 2: a transform is":       func() { s.Nodes[2].Rest.Scale.X = math.Inf(1) },
		"copy 1":                       func() { copies(2); s.Nodes[0].Copies[1][1][1] = math.NaN() },
		"morph weight":                 func() { s.Nodes[0].Weights[0] = nan },
		"inverse bind":                 func() { s.Nodes[0].Skin.InverseBind = nil },
		"joint 1 is node 3":            func() { s.Nodes[0].Skin.Joints[1] = 3 },
		"needs 3 joints":               func() { m.Influences[0][0].Joints[0] = 2 },
		"joint weight is not":          func() { m.Influences[0][0].Weights[3] = nan },
		"all zeros":                    func() { s.Nodes = append(s.Nodes, Node{}) },
		"unknown role":                 func() { s.Nodes[0].Role = 3 },
		"camera 0: node 3":             func() { s.Cameras = []Camera{{Node: 3}} },
		"field of view":                func() { s.Cameras = []Camera{{FieldOfView: math.NaN()}} },
		"plate 0: one of its":          func() { s.Plates = []Plate{{Nodes: []int{3}}} },
		"its bed":                      func() { s.Plates = []Plate{{Bed: []geom.Vec3{{X: math.NaN()}}}} },
		"1 tangents":                   func() { m.Tangents = make([]Tangent, 1) },
		"1 vertex IDs":                 func() { m.VertexIDs = make([]uint32, 1) },
		"11 diagonal masks for 12":     func() { m.Diagonals = m.Diagonals[1:] },
		"field 0 has no values":        func() { m.Fields = []Field{{}} },
		"24 field values for 12":       func() { m.Fields = []Field{{On: OnFaces, Values: make(Array[int8], 24)}} },
		"73 field values for 24":       func() { m.Fields = []Field{{Components: 3, Values: make(Array[int8], 73)}} },
		"nil":                          func() { s.Nodes[0].Meshes[0] = nil },
		"unknown kind":                 func() { m.Kind = 3 },
		"points have indices":          func() { m.Kind = Points },
		"multiple of 3":                func() { m.Indices = m.Indices[1:] },
		"index 24":                     func() { m.Indices[7] = 24 },
		"position is not finite":       func() { m.Positions[3].Y = nan },
		"offset is not finite":         func() { m.Targets[0].Positions[3].Y = nan },
		"23 normals":                   func() { m.Normals = m.Normals[1:] },
		"1 colours":                    func() { m.Colors = make([]color.NRGBA, 1) },
		"1 texture coordinates":        func() { m.UVs[1] = make([]UV, 1) },
		"23 joint weights":             func() { m.Influences[0] = m.Influences[0][1:] },
		"1 morph normals":              func() { m.Targets[0].Normals = m.Normals[:1] },
		"alpha mode":                   func() { m.Material.AlphaMode = 3 },
		"factor":                       func() { m.Material.Roughness = nan },
		"no picture":                   func() { m.Material.NormalMap.Texture.Image = &image.NRGBA{} },
		"fewer pixels":                 func() { m.Material.NormalMap.Texture.Image.Pix = nil },
		"set 1":                        func() { m.Material.NormalMap.UVSet = 1 },
		"wrap":                         func() { m.Material.NormalMap.WrapV = 3 },
		"map's transform":              func() { m.Material.NormalMap.Transform = &[2][3]float32{{nan}} },
		"node -1 does not exist":       func() { channel().Node = -1 },
		"unknown property":             func() { channel().Property = 4 },
		"no translation":               func() { channel().Node = 0 },
		"no keys":                      func() { channel().Times = nil },
		"8 numbers for 2 keys":         func() { channel().Interpolation = Cubic },
		"key is not finite":            func() { channel().Values[0] = nan },
		"earlier":                      func() { channel().Times[0] = 2 },
		"past the limit of 1e+30":      func() { s.Nodes[1].Transform, s.Nodes[2].Transform = scaling(1e20, 1, 1), scaling(1e20, 1, 1) },
		"instances are past the limit": func() { copies(2001); s.Nodes[0].Meshes = slices.Repeat([]*Mesh{m}, 1000) },
		"lines are past the limit":     func() { copies(2001); s.Nodes[0].Meshes[0] = Torus(2, 1, 320) },
		"points are past the limit":    func() { copies(2001); *m = Mesh{Kind: Points, Positions: make([]geom.Vec3f, 1e5)} },
		"vertices are past the limit":  func() { copies(1251); s.Nodes[0].Meshes = slices.Repeat([]*Mesh{m}, 1000) },
		"sets are past the limit": func() {
			m.Targets = make([]MorphTarget,
				50_000)
			s.Nodes[0].Meshes = slices.Repeat([]*Mesh{m}, 1000)
		},
		"weights are past the limit": func() {
			s.Nodes[0].Weights = make([]float32, 30_001)
			s.Nodes[0].Meshes = slices.Repeat([]*Mesh{m}, 1000)
		},
		"nodes is past the limit of 4096": func() {
			for range MaxNodeDepth - 1 {
				s.Nodes = append(s.Nodes, restNode(len(s.Nodes)-1))
			}
		},
	} {
		s, m = everything()
		spoil()
		err := s.Validate()
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrLimit) != strings.Contains(want, "limit") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
