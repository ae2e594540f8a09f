package gltf

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"example.com/termrast/format/internal/meshopt"
	"github.com/go-json-experiment/json/jsontext"
)

// document is the part of the glTF schema that bears on the picture.
// A pointer marks a property whose default is not its zero value.
type document struct {
	Asset              asset    `json:"asset"`
	ExtensionsRequired []string `json:"extensionsRequired"`
	Scene              ref      `json:"scene"`
	Scenes             []struct {
		Nodes []ref `json:"nodes"`
	} `json:"scenes"`
	Nodes       []node       `json:"nodes"`
	Meshes      []mesh       `json:"meshes"`
	Skins       []skin       `json:"skins"`
	Animations  []animation  `json:"animations"`
	Accessors   []accessor   `json:"accessors"`
	BufferViews []bufferView `json:"bufferViews"`
	Buffers     []buffer     `json:"buffers"`
	Materials   []material   `json:"materials"`
	Textures    []texture    `json:"textures"`
	Samplers    []sampler    `json:"samplers"`
	Images      []picture    `json:"images"`
}

// asset takes any value for a version, as old exporters wrote numbers.
type asset struct {
	Version    jsontext.Value `json:"version"`
	MinVersion jsontext.Value `json:"minVersion"`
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

type mesh struct {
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
	} `json:"extensions"`
}

type node struct {
	Name        string       `json:"name"`
	Children    []ref        `json:"children"`
	Matrix      *[16]float64 `json:"matrix"`
	Translation [3]float64   `json:"translation"`
	Rotation    [4]float64   `json:"rotation"`
	Scale       *[3]float64  `json:"scale"`
	Mesh        ref          `json:"mesh"`
	Skin        ref          `json:"skin"`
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
	Name     string    `json:"name"`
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

// An integer is a count, size or code. JSON may spell it 3.0 or 3e0.
type integer int

// maxInteger is past every limit, and small enough to multiply by any size of an element.
const maxInteger = 1 << 40

var errInteger = errors.New("should be a whole number from 0 to 2^40")

// UnmarshalJSON implements json.Unmarshaler.
func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v < 0 || v > maxInteger || v != math.Trunc(v) {
		return errInteger
	}
	*n = integer(v)
	return nil
}

// A ref is an index into one of the document's lists, plus one, so that the zero value is none.
type ref int

const none ref = 0

func refTo(index int) ref { return ref(index + 1) }

func (r ref) index() int { return int(r) - 1 }

// String returns the index as the file has it.
func (r ref) String() string { return strconv.Itoa(r.index()) }

// UnmarshalJSON implements json.Unmarshaler. Some exporters write −1 or null for none.
func (r *ref) UnmarshalJSON(text []byte) error {
	if string(text) == "-1" || string(text) == "null" {
		return nil
	}
	var index integer
	err := index.UnmarshalJSON(text)
	*r = refTo(int(index))
	return err
}

// lookUp returns an item of a list of the named kind.
func lookUp[T any](list []T, kind string, at ref) (*T, error) {
	switch {
	case at == none:
		return nil, fmt.Errorf("it names no %s", kind)
	case at.index() >= len(list):
		return nil, fmt.Errorf("there is no %s %v: the file has %d", kind, at, len(list))
	}
	return &list[at.index()], nil
}

// within puts the place of a fault before it. It keeps nil.
func within(kind string, at ref, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %v: %w", kind, at, err)
}

// or returns a property, or its default if the file leaves it out.
func or[T any](property *T, byDefault T) T {
	if property == nil {
		return byDefault
	}
	return *property
}
