package camera_test

import (
	"fmt"

	"example.com/termrast/camera"
	"example.com/termrast/geom"
)

func ExampleCamera_Frame() {
	corners := geom.Box{Max: geom.V(4, 1, 1)}.Corners()
	const aspect = 2

	cam := camera.Camera{}.From(camera.Front, geom.Z).Frame(corners[:], aspect)
	left, _, _ := cam.Project(geom.V(0, 0, 0), aspect)
	right, _, _ := cam.Project(geom.V(4, 0, 0), aspect)
	fmt.Printf("the box spans %.2f to %.2f of the width\n", left, right)

	yaw, pitch := cam.Orbit(30, 20).Angles()
	fmt.Printf("yaw %.0f, pitch %.0f\n", yaw, pitch)
	// Output:
	// the box spans 0.05 to 0.95 of the width
	// yaw 30, pitch 20
}
