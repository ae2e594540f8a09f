package scene

import "example.com/termrast/geom"

// Stored is the animation index that stands for the pose that the file stores.
const Stored = -1

// Instance is one mesh at one place in the world.
type Instance struct {
	Mesh *Mesh
	// World takes Positions to the world.
	World geom.Matrix
	// Positions and Normals are the mesh's own unless Deformed.
	Positions, Normals []geom.Vec3f
	// Deformed reports whether a skin or morph targets move the vertices.
	Deformed bool
}

// Pose is a scene at one moment, flattened to what is drawn.
type Pose struct {
	Scene *Scene
	// Instances keeps its length, order, meshes and Deformed flags from one Set to the next.
	Instances []Instance
	// Version changes whenever Set moves anything.
	Version uint64
}

// NewPose returns the stored pose of a valid scene.
func NewPose(s *Scene) *Pose {
	p := &Pose{Scene: s}
	world := make([]geom.Matrix, len(s.Nodes))
	for i, node := range s.Nodes {
		if world[i] = node.Transform; node.Parent != Root {
			world[i] = world[node.Parent].Mul(node.Transform)
		}
		for _, mesh := range node.Meshes {
			p.Instances = append(p.Instances, Instance{Mesh: mesh, World: world[i], Positions: mesh.Positions, Normals: mesh.Normals})
		}
	}
	return p
}
