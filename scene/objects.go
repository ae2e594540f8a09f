package scene

import (
	"encoding/binary"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/solid"
)

// objects returns one for each copy of each node that has triangles and is not hidden, with
// its node as its part. They come depth first, so that the objects below a node are a range.
func (p *Pose) objects() (objects []solid.Object) {
	rigid := map[string]*solid.Shape{}
	objects = make([]solid.Object, 0, len(p.Instances))
	var visit func(n int)
	// cut gives the range that starts at first to the negative objects in it that have none yet.
	var uncut []int
	cut := func(first, waiting int) {
		for _, i := range uncut[waiting:] {
			objects[i].Cuts = [2]int{first, len(objects)}
		}
		uncut = uncut[:waiting]
	}
	visit = func(n int) {
		first := len(objects)
		objects = p.appendObjects(objects, n, rigid)
		for i := first; i < len(objects) && objects[i].Negative; i++ {
			uncut = append(uncut, i)
		}
		waiting := len(uncut)
		for child := p.nodes[n].firstChild; child != 0; child = p.nodes[child].nextSibling {
			visit(child)
		}
		cut(first, waiting)
	}
	for n := range p.nodes {
		if p.Scene.Nodes[n].Parent == Root {
			visit(n)
		}
	}
	cut(0, 0)
	return objects
}

// appendObjects appends those of one node. Nodes with the same rigid meshes share a shape.
func (p *Pose) appendObjects(objects []solid.Object, n int, rigid map[string]*solid.Shape) []solid.Object {
	node, posed := &p.Scene.Nodes[n], &p.nodes[n]
	var key []byte
	for _, m := range node.Meshes {
		if m.hasTriangles() {
			key = binary.AppendUvarint(key, uint64(p.meshes[m].number))
		}
	}
	if len(key) == 0 || posed.hidden {
		return objects
	}
	for rest := posed.instances; len(rest) > 0; rest = rest[len(node.Meshes):] {
		instances := rest[:len(node.Meshes)]
		o := solid.Object{World: rest[0].World, Part: n, Support: node.Role == Support, Negative: node.Role == Negative}
		switch {
		case !allInRange(instances):
			continue
		case posed.deformers != nil:
			o.World = geom.Translation(o.World.Column(3))
			o.World[0][0] = math.Copysign(1, rest[0].World.Det())
			o.Shape = shapeOf(instances, new(o.World.Inverse()))
		default:
			if rigid[string(key)] == nil {
				rigid[string(key)] = shapeOf(instances, nil)
			}
			o.Shape = rigid[string(key)]
		}
		objects = append(objects, o)
	}
	return objects
}

func (m *Mesh) hasTriangles() bool { return m.Kind == Triangles && len(m.Indices) > 0 }

// shapeOf returns the triangles of instances. If fromWorld is set, they are posed in the space that it leads to.
func shapeOf(instances []Instance, fromWorld *geom.Matrix) *solid.Shape {
	shape := &solid.Shape{}
	for i := range instances {
		if in := &instances[i]; in.Mesh.hasTriangles() {
			piece := solid.Piece{Triangles: in.Mesh.triangles(), IDs: in.Mesh.VertexIDs}
			if fromWorld != nil {
				piece.Posed = mesh.Transformed(in.Positions, fromWorld.Mul(in.World))
			}
			shape.Pieces = append(shape.Pieces, piece)
		}
	}
	return shape
}
