package gltf

import (
	"github.com/go-json-experiment/json/jsontext"

	"example.com/termrast/format/internal/meshopt"
)

// document is the part of the glTF schema that bears on the picture.
// A pointer marks a property whose default is not its zero value.
type document struct {
	Asset              asset    `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed"`
	ExtensionsRequired []string `json:"extensionsRequired"`
	Scene              ref      `json:"scene"`
	Scenes             []struct {
		Nodes []ref `json:"nodes"`
	} `json:"scenes"`
	Nodes       []node       `json:"nodes"`
	Meshes      []meshSpec   `json:"meshes"`
	Skins       []skin       `json:"skins"`
	Animations  []animation  `json:"animations"`
	Accessors   []accessor   `json:"accessors"`
	BufferViews []bufferView `json:"bufferViews"`
	Buffers     []buffer     `json:"buffers"`
	Materials   []material   `json:"materials"`
	Textures    []texture    `json:"textures"`
	Samplers    []sampler    `json:"samplers"`
	Images      []picture    `json:"images"`
	Cameras     []camera     `json:"cameras"`
	Extensions  struct {
		// VRM is version 0.x. Version 1.0 is VRMC_vrm, and faces the usual way.
		VRM *struct{} `json:"VRM"`
	} `json:"extensions"`
}

// asset takes any value for a version, as old exporters wrote numbers.
type asset struct {
	Version    jsontext.Value `json:"version"`
	MinVersion jsontext.Value `json:"minVersion"`
	Generator  label          `json:"generator"`
}

type buffer struct {
	URI string `json:"uri"`
}

type bufferView struct {
	Buffer     ref     `json:"buffer"`
	ByteOffset integer `json:"byteOffset"`
	ByteLength integer `json:"byteLength"`
	ByteStride integer `json:"byteStride"`
	Extensions struct {
		KHR *compressedView `json:"KHR_meshopt_compression"`
		EXT *compressedView `json:"EXT_meshopt_compression"`
	} `json:"extensions"`
}

type compressedView struct {
	Buffer     ref            `json:"buffer"`
	ByteOffset integer        `json:"byteOffset"`
	ByteLength integer        `json:"byteLength"`
	ByteStride integer        `json:"byteStride"`
	Count      integer        `json:"count"`
	Mode       meshopt.Mode   `json:"mode"`
	Filter     meshopt.Filter `json:"filter"`
}

type accessor struct {
	storage
	Type       string  `json:"type"`
	Count      integer `json:"count"`
	Normalized bool    `json:"normalized"`
	Sparse     *struct {
		Count   integer `json:"count"`
		Indices storage `json:"indices"`
		Values  storage `json:"values"`
	} `json:"sparse"`
}

type storage struct {
	BufferView    ref     `json:"bufferView"`
	ByteOffset    integer `json:"byteOffset"`
	ComponentType integer `json:"componentType"`
}

type meshSpec struct {
	Name       label       `json:"name"`
	Primitives []primitive `json:"primitives"`
	Weights    []float32   `json:"weights"`
}

type primitive struct {
	Attributes map[string]ref `json:"attributes"`
	Indices    ref            `json:"indices"`
	Material   ref            `json:"material"`
	Mode       *integer       `json:"mode"`
	Targets    []struct {
		Position ref `json:"POSITION"`
		Normal   ref `json:"NORMAL"`
	} `json:"targets"`
	Extensions struct {
		Draco *struct {
			BufferView ref                `json:"bufferView"`
			Attributes map[string]integer `json:"attributes"`
		} `json:"KHR_draco_mesh_compression"`
		Splatting *splatting `json:"KHR_gaussian_splatting"`
	} `json:"extensions"`
}

type node struct {
	Name        label        `json:"name"`
	Children    []ref        `json:"children"`
	Matrix      *[16]float64 `json:"matrix"`
	Translation [3]float64   `json:"translation"`
	Rotation    [4]float64   `json:"rotation"`
	Scale       *[3]float64  `json:"scale"`
	Mesh        ref          `json:"mesh"`
	Skin        ref          `json:"skin"`
	Camera      ref          `json:"camera"`
	Weights     []float32    `json:"weights"`
	Extensions  struct {
		Instancing struct {
			Attributes instanceAttributes `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
		Visibility struct {
			Visible *bool `json:"visible"`
		} `json:"KHR_node_visibility"`
	} `json:"extensions"`
}

type instanceAttributes struct {
	Translation ref `json:"TRANSLATION"`
	Rotation    ref `json:"ROTATION"`
	Scale       ref `json:"SCALE"`
}

type skin struct {
	Joints              []ref `json:"joints"`
	InverseBindMatrices ref   `json:"inverseBindMatrices"`
}

type animation struct {
	Name     label     `json:"name"`
	Channels []channel `json:"channels"`
	Samplers []struct {
		Input         ref    `json:"input"`
		Output        ref    `json:"output"`
		Interpolation string `json:"interpolation"`
	} `json:"samplers"`
}

type channel struct {
	Sampler ref `json:"sampler"`
	Target  struct {
		Node       ref    `json:"node"`
		Path       string `json:"path"`
		Extensions struct {
			Pointer struct {
				Pointer string `json:"pointer"`
			} `json:"KHR_animation_pointer"`
		} `json:"extensions"`
	} `json:"target"`
}
