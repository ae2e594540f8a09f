package vtk

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// dataset is one file's points, cells and values. Until [dataset.classify], its cells are in types, and not in Shapes.
type dataset struct {
	scene.Volume
	types []uint8
	// transform places the points, which are stored relative to an origin or along a grid's own directions.
	transform geom.Matrix
	// colors and normals name the fields that the file marks as those.
	colors, normals string
}

func newDataset() *dataset {
	return &dataset{Volume: scene.Volume{Offsets: []uint32{0}}, transform: geom.Identity()}
}

func (d *dataset) setPoints(values scene.Values) error {
	if values.Len()%3 != 0 {
		return errors.New("its points do not have three coordinates each")
	}
	count := values.Len() / 3
	if err := assemble.CheckLimits(0, count); err != nil {
		return err
	}
	at := func(i int) geom.Vec3 { return geom.V(values.At(3*i), values.At(3*i+1), values.At(3*i+2)) }
	d.Positions, d.transform = narrow(count, at)
	return nil
}

// narrow returns points relative to an origin, and the transform that puts them back.
func narrow(count int, at func(i int) geom.Vec3) ([]geom.Vec3f, geom.Matrix) {
	var (
		origin assemble.Origin
		sample []geom.Vec3
	)
	for i := 0; i < count; i += count/60 + 1 {
		sample = append(sample, at(i))
	}
	origin.Choose(sample)
	shift, positions := origin.Transform().Column(3), make([]geom.Vec3f, count)
	parallel.Spans(count, parallel.Grain, func(from, to int) {
		for i := from; i < to; i++ {
			positions[i] = at(i).Sub(shift).Narrow()
		}
	})
	return positions, origin.Transform()
}

// setGrid makes the dataset a grid of so many nodes along each direction.
func (d *dataset) setGrid(src *source.Source, size [3]float64) error {
	const maxNodes, bytesPerFace = 1 << 31, 100
	x, y, z := size[0], size[1], size[2]
	if !(min(x, y, z) >= 1) {
		return errors.New("nothing to draw: its grid has no points")
	}
	if x*y*z >= maxNodes {
		return fmt.Errorf("its grid is %w of %d points", scene.ErrLimit, maxNodes)
	}
	d.Grid = [3]int{int(x), int(y), int(z)}
	return src.Unpack(int64(bytesPerFace * (x*y + y*z + z*x)))
}

// setAxes places a grid's nodes by a coordinate along each axis.
func (d *dataset) setAxes(coordinate func(axis, i int) float64) {
	at := func(i int) geom.Vec3 {
		return geom.V(coordinate(0, min(i, d.Grid[0]-1)), coordinate(1, min(i, d.Grid[1]-1)), coordinate(2, min(i, d.Grid[2]-1)))
	}
	var diagonal []geom.Vec3f
	diagonal, d.transform = narrow(slices.Max(d.Grid[:]), at)
	for _, p := range diagonal {
		d.Axes = [3][]float32{append(d.Axes[0], p.X), append(d.Axes[1], p.Y), append(d.Axes[2], p.Z)}
	}
	for axis, nodes := range d.Grid {
		d.Axes[axis] = d.Axes[axis][:nodes]
	}
}

func (d *dataset) setCoordinates(axes [3]scene.Values) error {
	for axis, values := range axes {
		if values == nil || values.Len() != d.Grid[axis] || d.Grid[axis] == 0 {
			return errors.New("the grid's coordinates do not fit its size")
		}
	}
	d.setAxes(func(axis, i int) float64 { return axes[axis].At(i) })
	return nil
}

// addCells appends cells, given where the nodes of each end.
func (d *dataset) addCells(types []uint8, ends, nodes []uint32) error {
	if len(types) != len(ends) {
		return fmt.Errorf("it has %d cells and %d types of cell", len(ends), len(types))
	}
	if len(d.Nodes)+len(nodes) >= math.MaxInt32 {
		return fmt.Errorf("its cells are %w of %d corners", scene.ErrLimit, math.MaxInt32)
	}
	before, last := uint32(len(d.Nodes)), uint32(0)
	for i, end := range ends {
		if end < last || int(end) > len(nodes) {
			return fmt.Errorf("the offset of cell %d is out of order", i)
		}
		last = end
	}
	first := len(d.Offsets)
	d.Offsets = grow.By(d.Offsets, len(ends))[:first+len(ends)]
	parallel.Spans(len(ends), 8*parallel.Grain, func(from, to int) {
		offsets := d.Offsets[first+from : first+to]
		grow.Commit(offsets)
		for i, end := range ends[from:to] {
			offsets[i] = before + end
		}
	})
	if len(d.types) == 0 {
		d.types, d.Nodes = types, nodes[:last]
	} else {
		d.types, d.Nodes = append(d.types, types...), append(d.Nodes, nodes[:last]...)
	}
	return nil
}

func (d *dataset) addField(name string, on scene.Domain, components int, values scene.Values) {
	name = cmp.Or(name, fmt.Sprint("array ", len(d.Fields)+1))
	f := scene.Field{Name: name, On: on, Components: components, Values: values}
	f.Classes = numeric.NamesClasses(name) || name == "material" || name == "gmsh:physical" || name == "gmsh:geometrical"
	d.Fields = append(d.Fields, f)
}

// takeField removes a field and returns it, or returns nil.
func (d *dataset) takeField(name string, on scene.Domain) *scene.Field {
	i := slices.IndexFunc(d.Fields, func(f scene.Field) bool { return f.Name == name && f.On == on })
	if i < 0 {
		return nil
	}
	f := d.Fields[i]
	d.Fields = slices.Delete(d.Fields, i, i+1)
	return &f
}

// listCells turns a grid into a list of cells: hexahedra, or quadrilaterals, lines or a point if it is flat.
func (d *dataset) listCells(src *source.Source) error {
	if d.Grid[0] == 0 {
		return nil
	}
	const bytesPerCell = 50
	if err := src.Unpack(bytesPerCell * int64(d.NodeCount())); err != nil {
		return err
	}
	if d.Positions == nil {
		positions := make([]geom.Vec3f, d.NodeCount())
		for i := range positions {
			positions[i] = d.Position(uint32(i))
		}
		d.Positions = positions
	}
	// corners doubles for each direction in which the grid extends, which gives them in a voxel's order.
	corners, cells, stride := []uint32{0}, []uint32{0}, uint32(1)
	for _, nodes := range d.Grid {
		for i, n := 0, len(corners); nodes > 1 && i < n; i++ {
			corners = append(corners, corners[i]+stride)
		}
		for i, n := 0, len(cells); i < n*(nodes-2); i++ {
			cells = append(cells, cells[i]+stride)
		}
		stride *= uint32(nodes)
	}
	d.Grid, d.Axes = [3]int{}, [3][]float32{}
	d.types = slices.Repeat([]uint8{[...]uint8{1: vertexType, 2: lineType, 4: pixelType, 8: voxelType}[len(corners)]}, len(cells))
	for _, first := range cells {
		for _, corner := range corners {
			d.Nodes = append(d.Nodes, first+corner)
		}
		d.Offsets = append(d.Offsets, uint32(len(d.Nodes)))
	}
	return nil
}
