// Package draco decodes meshes and point clouds in the Draco bitstream, as glTF's
// KHR_draco_mesh_compression stores them. It follows the Draco Bitstream
// Specification, version 2.2, and numbers the points as Google's decoder does,
// so that accessors outside the stream still fit them.
package draco

import "example.com/termrast/format/internal/numeric"

// Mesh is a decoded mesh or point cloud.
type Mesh struct {
	// Indices holds three points for each triangle. It is empty for a point cloud.
	Indices []uint32
	// Points is the number of vertices. Every index is below it.
	Points     int
	Attributes []Attribute
}

// Attribute returns the attribute with the unique id, or nil.
func (m *Mesh) Attribute(id uint32) *Attribute {
	for i := range m.Attributes {
		if m.Attributes[i].ID == id {
			return &m.Attributes[i]
		}
	}
	return nil
}

// Attribute is one value for each point of a mesh.
type Attribute struct {
	// ID is the unique id, by which glTF names the attribute.
	ID uint32
	// Type is what each component was before it was encoded.
	Type numeric.Type
	// Normalized says that an integer type stands for the range 0 to 1, or −1 to 1.
	// Values holds the integers all the same.
	Normalized bool
	Components int
	// Values holds Components numbers for each point.
	Values []float32
}
