package scene_test

import (
	"fmt"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func ExamplePose_Inspect() {
	cube := scene.Cube(2)
	report := scene.NewPose(scene.New(cube)).Inspect()
	fmt.Printf("watertight %t, area %.0f, volume %.0f\n", report.Watertight, report.Area, *report.Volume)

	cube.Indices, cube.Diagonals = cube.Indices[3:], cube.Diagonals[1:]
	report = scene.NewPose(scene.New(cube)).Inspect()
	fmt.Printf("watertight %t, %d open edges\n", report.Watertight, report.OpenEdges)
	// Output:
	// watertight true, area 24, volume 8
	// watertight false, 3 open edges
}

func ExampleMesh_Weld() {
	a, b, c, d := geom.Vec3f{}, geom.Vec3f{X: 1}, geom.Vec3f{X: 1, Y: 1}, geom.Vec3f{Y: 1}
	square := &scene.Mesh{Positions: []geom.Vec3f{a, b, c, a, c, d}}
	square.Weld()
	square.Smooth(scene.CreaseDegrees)
	fmt.Println(square.Indices, square.Normals[0])
	// Output: [0 1 2 0 2 3] {0 0 1}
}

func ExamplePose_Move() {
	s := scene.New(scene.Cube(2))
	s.Nodes[0].Name = "crate"
	pose := scene.NewPose(s)
	crate, _ := pose.Find("crate")
	pose.Move(crate, geom.Translation(geom.V(10, 0, 0)))
	fmt.Println(pose.Bounds().Center())
	// Output: {10 0 0}
}
