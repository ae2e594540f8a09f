package viewport

import (
	"math"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
)

// splatWall is nine wide splats, each there ten times, about the origin in the plane z = 0, with a
// faint one in front and a floater far off.
func splatWall() *scene.Scene {
	m := scene.NewSplats(92, 0)
	for i := range m.Splats {
		m.Positions[i] = geom.Vec3f{X: float32(i%3 - 1), Y: float32(i/3%3 - 1)}
		m.SetGaussian(i, &scene.Gaussian{Scale: geom.Vec3f{X: 0.5, Y: 0.5, Z: 0.01}, Opacity: 1})
	}
	m.Positions[90], m.Colors[90].A = geom.Vec3f{X: 0.5, Y: 0.5, Z: 0.5}, 20
	m.Positions[91] = geom.Vec3f{X: 50}
	return scene.New(m)
}

func TestSplatsAreFramedAndPickedWhereTheyShow(t *testing.T) {
	for _, ortho := range []bool{false, true} {
		vp := framed(t, splatWall(), Settings{View: camera.Front, Ortho: ortho})
		if size := vp.Subject().Size(); math.Abs(size.X-3.5) > 0.1 {
			t.Errorf("the subject's size is %v", size)
		}
		want := geom.V(0.5, 0.5, 0)
		x, y, _ := vp.Camera.Project(want, 1)
		if got, ok := vp.Pick(Point{x, y}, 1, 0.03); !ok || got.Sub(want).Len() > 0.1 {
			t.Errorf("parallel %v: the pick is %v, %v", ortho, got, ok)
		}
		for _, way := range []geom.Vec3{geom.V(0, 0, -1), geom.V(0, -0.6, -0.8)} {
			if got, ok := vp.Distance(geom.Ray{Origin: want.Sub(way), Direction: way}); !ok || math.Abs(got-1) > 0.4 {
				t.Errorf("along %v the wall is %v away, %v", way, got, ok)
			}
		}
	}
}

func TestSplatsAndLargePicturesOfPointsTakeFewerSamples(t *testing.T) {
	small, large := framebuffer.New(200, 100), framebuffer.New(1280, 960)
	splats, points := framed(t, splatWall(), Settings{}), framed(t, splatWall(), Settings{Mode: rasterizer.Points})
	got := [...]int{splats.sampling(small, Final).samples, points.sampling(small, Final).samples, points.sampling(large, Final).samples}
	if got != [...]int{2, 4, 2} {
		t.Errorf("samples are %v", got)
	}
}
