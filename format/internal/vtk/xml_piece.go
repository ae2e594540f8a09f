package vtk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// readPiece reads one piece of any kind of dataset.
func (f *xmlFile) readPiece(piece *element) (*dataset, error) {
	d := newDataset()
	var err error
	switch kind := f.body.XMLName.Local; kind {
	case "ImageData", "RectilinearGrid", "StructuredGrid":
		err = f.readGrid(d, piece)
	case "PolyData", "UnstructuredGrid":
		err = f.readLists(d, piece)
	default:
		err = fmt.Errorf("VTK's %s is not read", kind)
	}
	if err != nil {
		return nil, err
	}
	for on, name := range [...]string{scene.OnVertices: "PointData", scene.OnFaces: "CellData"} {
		list := piece.child(name)
		// The arrays that the file marks as active come first.
		active := []string{list.attribute("Vectors"), list.attribute("Scalars")}
		arrays := slices.SortedStableFunc(slices.Values(list.all("DataArray")), func(a, b *element) int {
			return slices.Index(active, b.attribute("Name")) - slices.Index(active, a.attribute("Name"))
		})
		for _, array := range arrays {
			if strings.EqualFold(array.attribute("type"), "string") {
				continue
			}
			values, err := f.values(array, false)
			if err != nil {
				return nil, err
			}
			d.addField(array.attribute("Name"), scene.Domain(on), max(array.count("NumberOfComponents"), 1), values)
		}
		d.colors = cmp.Or(d.colors, active[1])
	}
	d.normals = piece.child("PointData").attribute("Normals")
	return d, nil
}

func (f *xmlFile) readPoints(d *dataset, piece *element) error {
	values, err := f.values(piece.child("Points").child("DataArray"), false)
	if err != nil {
		return err
	}
	return d.setPoints(values)
}

func (f *xmlFile) readGrid(d *dataset, piece *element) error {
	var extent [6]float64
	piece.numbers("Extent", extent[:])
	if err := d.setGrid(f.src, extentSize(extent)); err != nil {
		return err
	}
	switch f.body.XMLName.Local {
	case "StructuredGrid":
		return f.readPoints(d, piece)
	case "RectilinearGrid":
		var axes [3]scene.Values
		arrays := piece.child("Coordinates").all("DataArray")
		for axis, array := range arrays[:min(len(arrays), 3)] {
			var err error
			axes[axis], err = f.values(array, false)
			if err != nil {
				return err
			}
		}
		return d.setCoordinates(axes)
	}
	origin, spacing, m := [3]float64{}, [3]float64{1, 1, 1}, [9]float64{0: 1, 4: 1, 8: 1}
	f.body.numbers("Origin", origin[:])
	f.body.numbers("Spacing", spacing[:])
	f.body.numbers("Direction", m[:])
	d.setAxes(func(axis, i int) float64 { return spacing[axis] * (extent[2*axis] + float64(i)) })
	d.transform = geom.Matrix{{m[0], m[1], m[2], origin[0]}, {m[3], m[4], m[5], origin[1]}, {m[6], m[7], m[8], origin[2]}}.Mul(d.transform)
	return nil
}

func (f *xmlFile) readLists(d *dataset, piece *element) error {
	if piece.count("NumberOfPoints") == 0 {
		return nil
	}
	if err := f.readPoints(d, piece); err != nil {
		return err
	}
	for i, name := range [...]string{"Verts", "Lines", "Polys", "Strips", "Cells"} {
		if piece.count("NumberOf"+name) == 0 {
			continue
		}
		arrays := map[string][]uint32{}
		var types []uint8
		for _, array := range piece.child(name).all("DataArray") {
			key := array.attribute("Name")
			values, err := f.values(array, key != "types")
			if err != nil {
				return err
			}
			if key == "types" {
				types = cellTypes(values)
			} else {
				arrays[key] = indices(values)
			}
		}
		if name != "Cells" {
			types = slices.Repeat([]uint8{polyDataTypes[i]}, len(arrays["offsets"]))
		}
		if err := d.addCells(types, arrays["offsets"], arrays["connectivity"]); err != nil {
			return err
		}
		if slices.Contains(types, polyhedronType) {
			return d.setPolyhedra(arrays)
		}
	}
	return nil
}

// setPolyhedra gives polyhedra their faces. Older files list them for each cell, and newer ones in a table that cells share.
func (d *dataset) setPolyhedra(arrays map[string][]uint32) (err error) {
	// run returns item i of a list, given where each item ends.
	run := func(list, ends []uint32, start uint32, i int) []uint32 {
		if i > 0 && i <= len(ends) && start == 0 && ends[i-1] != 1<<32-1 {
			start = ends[i-1]
		}
		if i >= len(ends) || start > ends[i] || int(ends[i]) > len(list) {
			err = errors.New("the faces of its polyhedra are missing or damaged")
			return nil
		}
		return list[start:ends[i]]
	}
	used, room := uint32(0), 4*len(arrays["face_connectivity"])+len(arrays["faces"])+len(d.Nodes)+len(d.types)
	d.replaceCells(func(list []uint32, cell int, t uint8, _ []uint32) []uint32 {
		switch {
		case t != polyhedronType || err != nil:
			return list
		case arrays["faces"] != nil:
			faces := run(arrays["faces"], arrays["faceoffsets"], used, cell)
			used += uint32(len(faces))
			return append(list, faces...)
		}
		faces := run(arrays["polyhedron_to_faces"], arrays["polyhedron_offsets"], 0, cell)
		list = append(list, uint32(len(faces)))
		for _, face := range faces {
			if len(list) > room { // a face belongs to two cells at most
				err = errors.New("its polyhedra share their faces too often")
				break
			}
			corners := run(arrays["face_connectivity"], arrays["face_offsets"], 0, int(face))
			list = append(append(list, uint32(len(corners))), corners...)
		}
		return list
	})
	return err
}
