package viewer

import (
	"math"
	"testing"
	"time"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/demo"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func TestCameraEasesAndStopsSoonAfterAnyNumberOfKeys(t *testing.T) {
	for _, frame := range []time.Duration{time.Millisecond, time.Second / 60, time.Second} {
		for _, presses := range []int{1, 30, 1 + 72*100} {
			start := camera.Camera{Eye: geom.V(0, 0, 5)}
			c := controller{now: start, goal: start}
			for range presses {
				c.turn(-orbitStep, 0, stepTime)
			}
			last, lastStep := 0.0, math.Inf(1)
			for spent := frame; c.advance(frame); spent += frame {
				yaw, _ := c.now.Angles()
				if spent >= stepTime || yaw <= last || yaw-last >= lastStep {
					t.Fatalf("%d presses, frames of %v: from %g to %g after %v", presses, frame, last, yaw, spent)
				}
				last, lastStep = yaw, yaw-last
			}
			if yaw, _ := c.now.Angles(); math.Abs(yaw-float64(presses*orbitStep%360)) > 1e-6 {
				t.Errorf("%d presses end at %g degrees", presses, yaw)
			}
		}
	}
}

func TestAWideModelFitsBesideOrBelowAPanel(t *testing.T) {
	vp, err := viewport.New("", &format.File{Scene: demo.Showpiece()}, viewport.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	c := controller{aspect: 80.0 / 46}
	c.now = vp.Home(c.aspect, camera.Camera.Frame)
	for _, corner := range []viewport.Point{{X: 0.3, Y: 0.9}, {X: 0.57, Y: 0.6}, {X: 0.6, Y: 0.3}} {
		cleared := c.clearOf(vp, corner)
		for _, p := range vp.Outline() {
			if x, y, _ := cleared.Project(p, c.aspect); min(x, y) < 0 || max(x, y) > 1 || x < corner.X && y < corner.Y {
				t.Fatalf("with a panel up to %v, a vertex is at %.2f, %.2f", corner, x, y)
			}
		}
	}
}

func TestTheGaitSuitsTheModelInAnyUnit(t *testing.T) {
	for _, c := range []struct {
		height float64
		unit   string
		eye    float64
	}{{8, "", 1.6}, {800, "", 160}, {8000, "", 1600}, {300, "m", 1.6}, {30, "ft", 5.25}, {1, "m", 0.2}, {0, "", 1}} {
		if got := gaitFor(geom.V(1, 2, 1).Scale(c.height), geom.NegZ, c.unit); math.Abs(got.eyeHeight/c.eye-1) > 0.01 || got.stride <= 0 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestTheViewMovesWithAFilesCamera(t *testing.T) {
	for name, z := range map[string]float32{"outside": 90, "walking inside": 5} {
		model, start := cube(), geom.V(0, 0, float64(z))
		rest := &scene.Parts{Translation: start, Scale: geom.V(1, 1, 1)}
		model.Nodes = append(model.Nodes, scene.Node{Parent: scene.Root, Transform: geom.Translation(start), Rest: rest})
		model.Cameras = []scene.Camera{{Node: 1, FieldOfView: 1}}
		model.Animations = []scene.Animation{{Channels: []scene.Channel{
			{Node: 1, Times: []float32{0, 2}, Values: []float32{0, 0, z, 8, 0, z}},
		}}}
		vp, err := viewport.New("", &format.File{Scene: model}, viewport.Settings{Camera: "0"})
		if err != nil {
			t.Fatal(err)
		}
		v := &viewer{vp: vp, settings: &vp.Settings, camera: controller{aspect: 1}}
		v.reset()
		v.camera.arrive(vp)
		seek := func(clip int, seconds, x float64) {
			t.Helper()
			if v.seek(clip, seconds); v.camera.now.Eye != start.Add(geom.V(x, 0, 0)) {
				t.Errorf("%s, at %g s of clip %d: the eye is at %v", name, seconds, clip, v.camera.now.Eye)
			}
		}
		seek(0, 1, 4)
		seek(scene.Stored, 0, 0)
		seek(0, 2, 8)
		v.lookAround(10, 0, 0)
		seek(0, 1, 8)
	}
}
