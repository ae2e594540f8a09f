package scene

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/parallel"
)

// CellShape is the shape of a cell of a [Volume]. Corners come in the order that VTK gives them.
type CellShape uint8

// The shapes.
const (
	NoCell      CellShape = iota // a cell that only has values, such as a line, or one that is blanked
	Tetrahedron                  // a base of three corners, counter-clockwise seen from the fourth
	Pyramid                      // a base of four, counter-clockwise seen from the fifth
	Wedge                        // two triangles, corner over corner
	Hexahedron                   // two quadrilaterals, corner over corner
	Polyhedron                   // a count of faces, and then for each a count of corners and those corners
)

// Corners returns how many corners a shape has, or 0 if that varies.
func (s CellShape) Corners() int { return int([...]uint8{0, 4, 5, 6, 8, 0}[s]) }

// Volume is the cells that fill a mesh, as a simulation has them. It is a structured grid, or else a list of cells.
type Volume struct {
	// Positions holds the nodes, in the mesh's space. A grid may have Axes instead: the coordinates of its planes along x, y and z.
	Positions []geom.Vec3f
	Axes      [3][]float32
	// Grid is zero, or the nodes along each direction of a grid of hexahedra: at least 2. The first direction varies fastest.
	Grid [3]int
	// Shapes has an entry for each cell of a list. Cell i has Nodes[Offsets[i]:Offsets[i+1]], with its corners first.
	Shapes         []CellShape
	Offsets, Nodes []uint32
	// Fields that are OnVertices have a value for each node, and those OnFaces one for each cell.
	Fields []Field
}

// NodeCount returns the number of nodes.
func (v *Volume) NodeCount() int { return max(len(v.Positions), v.Grid[0]*v.Grid[1]*v.Grid[2]) }

// CellCount returns the number of cells.
func (v *Volume) CellCount() int {
	if v.Grid[0] > 0 {
		return (v.Grid[0] - 1) * (v.Grid[1] - 1) * (v.Grid[2] - 1)
	}
	return len(v.Shapes)
}

// Position returns where a node is.
func (v *Volume) Position(node uint32) geom.Vec3f {
	if v.Positions != nil {
		return v.Positions[node]
	}
	across, deep := uint32(v.Grid[0]), uint32(v.Grid[1])
	return geom.Vec3f{X: v.Axes[0][node%across], Y: v.Axes[1][node/across%deep], Z: v.Axes[2][node/across/deep]}
}

// Cell returns a cell's shape and its nodes, which may lie in scratch.
func (v *Volume) Cell(i int, scratch *[8]uint32) (CellShape, []uint32) {
	if v.Grid[0] == 0 {
		return v.Shapes[i], v.Nodes[v.Offsets[i]:v.Offsets[i+1]]
	}
	row, layer := uint32(v.Grid[0]), uint32(v.Grid[0]*v.Grid[1])
	rows := uint32(i) / (row - 1)
	n := uint32(i) + rows + rows/uint32(v.Grid[1]-1)*row
	*scratch = [8]uint32{n, n + 1, n + row + 1, n + row, n + layer, n + layer + 1, n + layer + row + 1, n + layer + row}
	return Hexahedron, scratch[:]
}

// Validate returns nil if the volume keeps the rules above.
func (v *Volume) Validate() error {
	if v.Grid != [3]int{} {
		for axis, nodes := range v.Grid {
			if nodes < 2 || v.Positions == nil && len(v.Axes[axis]) != nodes {
				return errors.New("the grid's coordinates do not fit its size")
			}
		}
		if v.Positions != nil && len(v.Positions) != v.Grid[0]*v.Grid[1]*v.Grid[2] {
			return errors.New("the grid's points do not fit its size")
		}
	} else if err := v.validateCells(); err != nil {
		return err
	}
	for i := range v.Fields {
		f, want := &v.Fields[i], v.NodeCount()
		if f.On == OnFaces {
			want = v.CellCount()
		}
		if f.Values == nil || f.Values.Len() != want*f.width() {
			return fmt.Errorf("field %q should have %d values", f.Name, want)
		}
	}
	return nil
}

func (v *Volume) validateCells() error {
	if len(v.Offsets) != len(v.Shapes)+1 {
		return fmt.Errorf("there are %d cells and %d offsets", len(v.Shapes), len(v.Offsets))
	}
	return cmp.Or(parallel.Map(len(v.Shapes), func(from, to int) error {
		first, last := v.Offsets[from], v.Offsets[to]
		inRange := first <= last && int(last) <= len(v.Nodes) && allBelow(v.Nodes[first:last], len(v.Positions))
		for i := from; i < to; i++ {
			start, end, shape := v.Offsets[i], v.Offsets[i+1], v.Shapes[i]
			if inRange && shape < Polyhedron && int(end)-int(start) >= shape.Corners() {
				continue // a later offset that goes back is found in its turn
			}
			if start > end || int(end) > len(v.Nodes) || shape > Polyhedron || !v.validCell(shape, v.Nodes[start:end]) {
				return fmt.Errorf("cell %d lacks corners, or names a point that is not among the %d", i, len(v.Positions))
			}
		}
		return nil
	})...)
}

func (v *Volume) validCell(shape CellShape, nodes []uint32) bool {
	if shape != Polyhedron {
		return len(nodes) >= shape.Corners() && (len(nodes) == 0 || int(kernel.GreatestIndex(nodes)) < len(v.Positions))
	}
	if len(nodes) == 0 {
		return false
	}
	for faces, rest := nodes[0], nodes[1:]; faces > 0; faces-- {
		if len(rest) == 0 || int(rest[0]) >= len(rest) || !v.validCell(NoCell, rest[1:1+rest[0]]) {
			return false
		}
		rest = rest[1+rest[0]:]
	}
	return true
}
