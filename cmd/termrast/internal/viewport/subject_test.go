package viewport

import (
	"math"
	"slices"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestStraysDoNotStretchTheColoursOfHeight(t *testing.T) {
	vp := framed(t, scene.New(cloud(2000, slices.Repeat([]geom.Vec3f{{Y: -900}}, 500)...)), Settings{})
	if r := vp.Painter().Range; math.Abs(r.Low+10) > 0.5 || math.Abs(r.High-10) > 0.5 {
		t.Errorf("the range is %v", r)
	}
}
