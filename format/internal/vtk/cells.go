package vtk

import (
	"errors"
	"math"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/internal/printable"
	"example.com/termrast/internal/volume"
	"example.com/termrast/scene"
)

// VTK's numbers for the types of cell that need handling of their own.
const (
	emptyType            = 0
	vertexType           = 1
	polyVertexType       = 2
	lineType             = 3
	polyLineType         = 4
	stripType            = 6
	polygonType          = 7
	pixelType            = 8
	voxelType            = 11
	pentagonalPrismType  = 15
	hexagonalPrismType   = 16
	quadraticPolygonType = 36
	polyhedronType       = 42
)

// polyDataTypes holds the types of vertices, lines, polygons and strips, which are numbered in that order.
var polyDataTypes = [...]uint8{polyVertexType, polyLineType, polygonType, stripType}

// Cells of a higher order list their corners first, so each is read as its linear kind.
var (
	shapes = [256]scene.CellShape{
		10: scene.Tetrahedron, 24: scene.Tetrahedron, 71: scene.Tetrahedron, 78: scene.Tetrahedron,
		14: scene.Pyramid, 27: scene.Pyramid, 37: scene.Pyramid, 74: scene.Pyramid, 81: scene.Pyramid,
		13: scene.Wedge, 26: scene.Wedge, 31: scene.Wedge, 32: scene.Wedge, 73: scene.Wedge, 80: scene.Wedge,
		12: scene.Hexahedron, 25: scene.Hexahedron, 29: scene.Hexahedron, 33: scene.Hexahedron, 72: scene.Hexahedron, 79: scene.Hexahedron,
		42: scene.Polyhedron,
	}
	// flatCorners holds the corners of lines, triangles and quadrilaterals.
	flatCorners = [256]uint8{
		3: 2, 21: 2, 35: 2, 68: 2, 75: 2,
		5: 3, 22: 3, 34: 3, 69: 3, 76: 3,
		9: 4, 23: 4, 28: 4, 30: 4, 70: 4, 77: 4,
	}
)

// maxBlankedGrid is the largest grid whose cells are listed, at about 110 bytes each, just to leave out blanked points.
const maxBlankedGrid = 4_000_000

// classify gives each cell its shape, leaves out those that are blanked or that belong to another piece, and checks the dataset.
func (d *dataset) classify(src *source.Source) error {
	const duplicateCell, hiddenCell, hiddenPoint = 1, 32, 2
	goneCells, goneNodes := d.takeGhosts(scene.OnFaces, duplicateCell|hiddenCell), d.takeGhosts(scene.OnVertices, hiddenPoint)
	nodes := d.Grid[0] * d.Grid[1] * d.Grid[2]
	if goneNodes != nil && goneCells == nil && nodes > maxBlankedGrid {
		src.Warnf("its blanked points are drawn, as the grid has more than %s", printable.Count(maxBlankedGrid, "point"))
		goneNodes = nil
	}
	someGone := goneCells != nil || goneNodes != nil
	if d.Grid[0] > 0 && (d.Positions == nil && d.Axes[0] == nil || d.Positions != nil && len(d.Positions) != nodes) {
		return errors.New("the grid's points do not fit its size")
	}
	if someGone || slices.Contains(d.Grid[:], 1) {
		if err := d.listCells(src); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(d.types, func(t uint8) bool { return t == pentagonalPrismType || t == hexagonalPrismType }) {
		d.replaceCells(prismFaces)
	}
	d.Shapes = make([]scene.CellShape, len(d.types))
	parallel.Spans(len(d.types), 4*parallel.Grain, d.setShapes)
	err := d.Validate()
	if err == nil && someGone {
		d.leaveOut(goneCells, goneNodes)
	}
	return err
}

// takeGhosts removes the flags of the nodes or the cells. It returns which of them have a bit of the mask, or nil if none has.
func (d *dataset) takeGhosts(on scene.Domain, mask int) (marked []bool) {
	flags := d.takeField("vtkGhostType", on)
	if flags == nil {
		return nil
	}
	marked = make([]bool, flags.Len())
	for i := range marked {
		marked[i] = int(flags.At(i))&mask != 0
	}
	if !slices.Contains(marked, true) {
		return nil
	}
	return marked
}

// leaveOut removes from a valid list the marked cells, those with a marked node, and then the nodes that no cell has.
// A cloud, which has no cells or cells of many points, loses only the marked nodes.
// Their values go too, since they are often fill values or stale.
func (d *dataset) leaveOut(goneCells, goneNodes []bool) {
	var cells, nodes []uint32
	used := make([]bool, len(d.Positions))
	isGone := func(node uint32) bool { return int(node) < len(goneNodes) && goneNodes[node] }
	for cell := range d.Shapes {
		gone := cell < len(goneCells) && goneCells[cell]
		if goneNodes != nil && d.types[cell] != polyVertexType {
			d.eachNode(cell, func(node *uint32) { gone = gone || isGone(*node) })
		}
		if !gone {
			cells = append(cells, uint32(cell))
			d.eachNode(cell, func(node *uint32) { used[*node] = !isGone(*node) })
		}
	}
	if len(d.types) == 0 {
		for node := range used {
			used[node] = !isGone(uint32(node))
		}
	}
	const noPlace = math.MaxUint32
	places := slices.Repeat([]uint32{noPlace}, len(used))
	for node := range used {
		if used[node] {
			places[node], d.Positions[len(nodes)] = uint32(len(nodes)), d.Positions[node]
			nodes = append(nodes, uint32(node))
		}
	}
	list, offsets := d.Nodes[:0], make([]uint32, 1, len(cells)+1)
	for i, cell := range cells {
		d.eachNode(int(cell), func(node *uint32) { *node = places[*node] })
		list = append(list, slices.DeleteFunc(d.Nodes[d.Offsets[cell]:d.Offsets[cell+1]], func(node uint32) bool { return node == noPlace })...)
		offsets, d.types[i], d.Shapes[i] = append(offsets, uint32(len(list))), d.types[cell], d.Shapes[cell]
	}
	d.Positions, d.Nodes, d.Offsets = d.Positions[:len(nodes)], list, offsets
	d.types, d.Shapes = d.types[:len(cells)], d.Shapes[:len(cells)]
	for i, f := range d.Fields {
		d.Fields[i] = f.Select([...][]uint32{scene.OnVertices: nodes, scene.OnFaces: cells}[f.On])
	}
}

// eachNode visits the places where a classified cell names a node.
func (d *dataset) eachNode(cell int, visit func(node *uint32)) {
	// nextCount is where a polyhedron's next count of corners stands.
	nodes, nextCount := d.Nodes[d.Offsets[cell]:d.Offsets[cell+1]], -1
	if d.Shapes[cell] == scene.Polyhedron {
		nodes, nextCount = nodes[1:], 0
	}
	for i, node := range nodes {
		if i == nextCount {
			nextCount += 1 + int(node)
		} else if int(node) < len(d.Positions) {
			visit(&nodes[i])
		}
	}
}

// setShapes classifies a range of cells.
func (d *dataset) setShapes(from, to int) {
	for i := from; i < to; i++ {
		t := d.types[i]
		// A pixel and a voxel list their corners row by row, not round each face.
		for k, end := d.Offsets[i], d.Offsets[i+1]; (t == pixelType || t == voxelType) && k+4 <= end; k += 4 {
			d.Nodes[k+2], d.Nodes[k+3] = d.Nodes[k+3], d.Nodes[k+2]
		}
		if t == pixelType || t == voxelType {
			t++ // a quadrilateral, a hexahedron
		}
		d.types[i], d.Shapes[i] = t, shapes[t]
	}
}

// replaceCells makes a polyhedron of each cell for which faces appends some.
func (d *dataset) replaceCells(faces func(list []uint32, cell int, t uint8, nodes []uint32) []uint32) {
	list, start := make([]uint32, 0, len(d.Nodes)), uint32(0)
	for cell, t := range d.types {
		nodes, before := d.Nodes[start:d.Offsets[cell+1]], len(list)
		list = faces(list, cell, t, nodes)
		if len(list) > before {
			d.types[cell] = polyhedronType
		} else {
			list = append(list, nodes...)
		}
		start, d.Offsets[cell+1] = d.Offsets[cell+1], uint32(len(list))
	}
	d.Nodes = list
}

func prismFaces(list []uint32, _ int, t uint8, nodes []uint32) []uint32 {
	if t != pentagonalPrismType && t != hexagonalPrismType {
		return list
	}
	n := len(nodes) / 2
	list = append(append(list, uint32(n+2), uint32(n)), nodes[:n]...)
	list = append(append(list, uint32(n)), nodes[n:2*n]...)
	for i := range n {
		list = append(list, 4, nodes[i], nodes[(i+1)%n], nodes[n+(i+1)%n], nodes[n+i])
	}
	return list
}

// flatCells returns the cells that are not volumes: polygons, and segments and points as faces of two corners and of one.
func (d *dataset) flatCells(src *source.Source) (byKind [scene.Points + 1]volume.Polygons) {
	for cell, t := range d.types {
		if shapes[t] != scene.NoCell || t == emptyType {
			continue
		}
		nodes, corners := d.Nodes[d.Offsets[cell]:d.Offsets[cell+1]], int(flatCorners[t])
		switch {
		case t == vertexType || t == polyVertexType:
			for _, node := range nodes {
				byKind[scene.Points].Add(cell, node)
			}
		case t == polyLineType || corners == 2 && len(nodes) >= 2:
			for i := 1; i < len(nodes) && (i == 1 || t == polyLineType); i++ {
				byKind[scene.Lines].Add(cell, nodes[i-1], nodes[i])
			}
		case t == stripType:
			for i := 2; i < len(nodes); i++ {
				byKind[scene.Triangles].Add(cell, nodes[i-2+i%2], nodes[i-1-i%2], nodes[i])
			}
		case t == polygonType && len(nodes) >= 3:
			byKind[scene.Triangles].Add(cell, nodes...)
		case t == quadraticPolygonType && len(nodes) >= 6:
			byKind[scene.Triangles].Add(cell, nodes[:len(nodes)/2]...)
		case corners > 2 && len(nodes) >= corners:
			byKind[scene.Triangles].Add(cell, nodes[:corners]...)
		default:
			src.Warnf("left out cells of type %d, which is not read or lacks corners", t)
		}
	}
	return byKind
}
