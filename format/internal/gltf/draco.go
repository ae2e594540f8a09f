package gltf

import (
	"errors"
	"fmt"

	"example.com/termrast/format/internal/draco"
	"example.com/termrast/format/internal/numeric"
)

// origin returns where a primitive's attribute comes from, and whether it has it.
func (p *primitive) origin(attribute string) (origin, bool) {
	from := origin{accessor: p.Attributes[attribute]}
	if compressed := p.Extensions.Draco; compressed != nil {
		if id, ok := compressed.Attributes[attribute]; ok {
			from.stream, from.id = compressed.BufferView, id
		}
	}
	return from, from.accessor != none
}

// decodeDraco decodes a primitive's stream. Encoders split vertices without telling the accessors, whose counts it ignores.
func (r *reader) decodeDraco(p *primitive) (*draco.Mesh, error) {
	at := p.Extensions.Draco.BufferView
	return r.streams.get(at, func() (*draco.Mesh, error) {
		data, err := r.load(r.view(at))
		if err != nil {
			return nil, err
		}
		decoded, err := draco.Decode(data, r.src.Unpack)
		return decoded, within("buffer view", at, err)
	})
}

// attachDraco points an array at an attribute of a stream that decodeDraco has decoded.
func (r *reader) attachDraco(a *array, from origin) error {
	decoded, err := r.streams.get(from.stream, func() (*draco.Mesh, error) { return nil, errors.New("no primitive holds its Draco data") })
	if err != nil {
		return err
	}
	attribute := decoded.Attribute(uint32(from.id))
	switch {
	case attribute == nil:
		return fmt.Errorf("the Draco data has no attribute %d", from.id)
	case attribute.Components != a.width:
		return fmt.Errorf("it has %d components, and Draco attribute %d has %d", a.width, from.id, attribute.Components)
	}
	a.count, a.values = decoded.Points, attribute.Values
	// The stream's own type says what the values mean, should the accessor disagree.
	switch attribute.Type {
	case numeric.Float32, numeric.Float64:
		a.componentType = float
	case numeric.Uint8:
		a.componentType = unsignedByte
	case numeric.Uint16:
		a.componentType = unsignedShort
	}
	return nil
}
