package las

import (
	"cmp"
	"fmt"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/numeric"
)

// layouts holds the size of each point format, and the offsets of the items that only some have. 0 stands for none.
var layouts = [...]struct{ size, time, color, infrared int }{
	{size: 20}, {size: 28, time: 20}, {size: 26, color: 20}, {size: 34, time: 20, color: 28},
	{size: 57, time: 20}, {size: 63, time: 20, color: 28},
	{size: 30, time: 22}, {size: 36, time: 22, color: 30}, {size: 38, time: 22, color: 30, infrared: 36},
	{size: 59, time: 22}, {size: 67, time: 22, color: 30, infrared: 36},
}

// What follows the intensity in formats 0 to 5, and in formats 6 to 10.
var (
	legacyAttributes = []cloud.Attribute{
		{Name: "classification", Type: numeric.Uint8, Offset: 15, Mask: 0x1f},
		{Name: "return_number", Type: numeric.Uint8, Offset: 14, Mask: 0x07, Classes: true},
		{Name: "number_of_returns", Type: numeric.Uint8, Offset: 14, Mask: 0x38, Classes: true},
		{Name: "scan_angle", Type: numeric.Int8, Offset: 16},
		{Name: "user_data", Type: numeric.Uint8, Offset: 17},
		{Name: "point_source_id", Type: numeric.Uint16, Offset: 18},
		{Name: "classification_flags", Type: numeric.Uint8, Offset: 15, Mask: 0xe0, Classes: true},
		{Name: "scan_direction_flag", Type: numeric.Uint8, Offset: 14, Mask: 0x40, Classes: true},
		{Name: "edge_of_flight_line", Type: numeric.Uint8, Offset: 14, Mask: 0x80, Classes: true},
	}
	extendedAttributes = []cloud.Attribute{
		{Name: "classification", Type: numeric.Uint8, Offset: 16},
		{Name: "return_number", Type: numeric.Uint8, Offset: 14, Mask: 0x0f, Classes: true},
		{Name: "number_of_returns", Type: numeric.Uint8, Offset: 14, Mask: 0xf0, Classes: true},
		{Name: "scan_angle", Type: numeric.Int16, Offset: 18, Scale: 0.006},
		{Name: "user_data", Type: numeric.Uint8, Offset: 17},
		{Name: "point_source_id", Type: numeric.Uint16, Offset: 20},
		{Name: "classification_flags", Type: numeric.Uint8, Offset: 15, Mask: 0x0f, Classes: true},
		{Name: "scanner_channel", Type: numeric.Uint8, Offset: 15, Mask: 0x30, Classes: true},
		{Name: "scan_direction_flag", Type: numeric.Uint8, Offset: 15, Mask: 0x40, Classes: true},
		{Name: "edge_of_flight_line", Type: numeric.Uint8, Offset: 15, Mask: 0x80, Classes: true},
	}
)

// attributes describes a record. The references to waveforms are left out.
func (h *header) attributes() []cloud.Attribute {
	var list []cloud.Attribute
	for axis, name := range [...]string{"x", "y", "z"} {
		list = append(list, cloud.Attribute{Name: name, Type: numeric.Int32, Offset: 4 * axis, Scale: h.scale[axis], Bias: h.offset[axis]})
	}
	list = append(list, cloud.Attribute{Name: "intensity", Type: numeric.Uint16, Offset: 12})
	if h.format < 6 {
		list = append(list, legacyAttributes...)
	} else {
		list = append(list, extendedAttributes...)
	}
	layout := layouts[h.format]
	if layout.time > 0 {
		list = append(list, cloud.Attribute{Name: "gps_time", Type: numeric.Float64, Offset: layout.time})
	}
	for i := 0; layout.color > 0 && i < 3; i++ {
		list = append(list, cloud.Attribute{Name: [...]string{"red", "green", "blue"}[i], Type: numeric.Uint16, Offset: layout.color + 2*i})
	}
	if layout.infrared > 0 {
		list = append(list, cloud.Attribute{Name: "nir", Type: numeric.Uint16, Offset: layout.infrared})
	}
	list = append(list, h.extraAttributes(layout.size)...)
	for i := range list {
		list[i].Stride = h.recordSize
	}
	return list
}

// extraAttributes returns those that the Extra Bytes record describes, which begin at offset.
func (h *header) extraAttributes(offset int) (list []cloud.Attribute) {
	const descriptorSize, hasMissing, hasScale, hasOffset = 192, 1, 8, 16
	types := [...]numeric.Type{
		numeric.Uint8, numeric.Int8, numeric.Uint16, numeric.Int16, numeric.Uint32, numeric.Int32,
		numeric.Uint64, numeric.Int64, numeric.Float32, numeric.Float64,
	}
	for d := h.extraBytes; len(d) >= descriptorSize; d = d[descriptorSize:] {
		code, options := int(d[2]), d[3]
		if code == 0 { // bytes of no stated meaning
			offset += int(options)
			continue
		}
		// Codes above 10 are for pairs and triples.
		a := cloud.Attribute{Name: cString(d[4:36]), Type: types[(code-1)%10], Count: (code + 9) / 10, Offset: offset}
		offset += a.Count * a.Type.Size()
		if a.Count > 3 || offset > h.recordSize {
			break
		}
		a.Name = cmp.Or(a.Name, fmt.Sprint("extra_", len(list)+1))
		if options&hasMissing != 0 { // it is stored in the widest type of its class
			widest := [...]numeric.Type{numeric.Uint64, numeric.Int64}[(code-1)%2]
			if a.Type.IsFloat() {
				widest = numeric.Float64
			}
			a.Missing = new(widest.At(d[40:]))
		}
		if options&hasOffset != 0 {
			a.Scale, a.Bias = 1, numeric.Float64.At(d[136:])
		}
		if options&hasScale != 0 {
			a.Scale = numeric.Float64.At(d[112:])
		}
		list = append(list, a)
	}
	return list
}
