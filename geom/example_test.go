package geom_test

import (
	"fmt"
	"math"

	"example.com/termrast/geom"
)

func ExampleCompose() {
	quarterTurn := geom.AxisAngle(geom.Z.Vec(), math.Pi/2)
	place := geom.Compose(geom.V(10, 0, 0), quarterTurn, geom.V(2, 2, 2))
	fmt.Printf("%.0f\n", place.Point(geom.V(1, 0, 3)))
	// Output: {10 2 6}
}
