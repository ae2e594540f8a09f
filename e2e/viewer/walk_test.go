package viewer_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// block returns a box between two corners.
func block(low, high geom.Vec3f) *scene.Mesh {
	m := scene.Cube(1)
	for i, p := range m.Positions {
		size := high.Sub(low)
		m.Positions[i] = low.Add(geom.Vec3f{X: (p.X + 0.5) * size.X, Y: (p.Y + 0.5) * size.Y, Z: (p.Z + 0.5) * size.Z})
	}
	return m
}

func TestWalking(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	// A hall of 10 by 4 by 20 metres, whose far half is a step higher.
	hall := block(geom.Vec3f{X: -5, Z: -10}, geom.Vec3f{X: 5, Y: 4, Z: 10})
	f.write("hall.obj", obj(hall, block(geom.Vec3f{X: -4, Z: -9}, geom.Vec3f{X: 4, Y: 0.3})))
	const eye, stride, start = 1.6, 1.6 / 6, 10 + 3*1.6
	for _, c := range []struct {
		keys       string
		eye        geom.Vec3
		yaw, pitch float64
	}{
		{"", geom.V(0, eye, start), 0, 0},
		{strings.Repeat(ptytest.Up, 31) + ptytest.Down + "LLK", geom.V(2*stride, eye+stride, start-30*stride), 0, 0},
		{"+" + strings.Repeat(ptytest.Up, 33), geom.V(0, eye+0.3, start-66*stride), 0, 0},
		{"kk" + strings.Repeat(ptytest.Left, 15) + ptytest.Up, geom.V(-stride, eye, start), 90, -12},
	} {
		s := f.view("hall.obj", "--view=front")
		s.Send("F" + c.keys)
		s.waitStatus("walking")
		got := cameraOf(s.quit())
		yaw, pitch := got.Angles()
		if got.Eye.Sub(c.eye).Len() > 0.01 || math.Abs(yaw-c.yaw)+math.Abs(pitch-c.pitch) > 0.01 {
			t.Errorf("%q: the eye is at %v, with %.2f and %.2f degrees", c.keys, got.Eye, yaw, pitch)
		}
	}

	// An eye that is inside stays there, and once on foot no more, turns about the wall ahead.
	s := f.view("hall.obj", "--eye=1,2,3", "--target=1,2,-500")
	s.Send("F")
	s.waitStatus("walking")
	s.Send("F")
	s.waitStatus("w wire")
	if got := cameraOf(s.quit()); got.Eye != geom.V(1, 2, 3) || got.Target != geom.V(1, 2, -10) {
		t.Errorf("got %+v", got)
	}
}

func TestWalkingOnALandscape(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	// A slope that falls away from the front, and the same as a scan. On the first, a doubled stride climbs more than the eye's height.
	f.write("slope.obj", "v -1400 50 200\nv 1400 50 200\nv 1400 0 -200\nv -1400 0 -200\nf 1 2 3 4\n")
	var scan strings.Builder
	for i := range 61 * 61 {
		fmt.Fprintln(&scan, "v", i%61-30, float64(i/61)/8, i/61-30)
	}
	f.write("scan.obj", scan.String())
	for _, c := range []struct {
		name, keys string
		middle     float64
	}{
		{"slope.obj", strings.Repeat(ptytest.Up, 30) + "+" + strings.Repeat(ptytest.Down, 5), 25},
		{"scan.obj", strings.Repeat(ptytest.Up, 120), 3.75},
	} {
		s := f.view(c.name, "--view=top", "--up=y")
		s.Send("1F" + c.keys)
		s.waitStatus("walking")
		if eye := cameraOf(s.quit()).Eye; math.Abs(eye.Y-(c.middle+eye.Z/8+1.6)) > 0.2 {
			t.Errorf("%s: the eye is at %v", c.name, eye)
		}
	}
}

func TestOrbitAboutAPoint(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	before := cameraOf(f.view("cube.obj", "--view=front").quit())
	s := f.view("cube.obj", "--view=front")
	s.Send("O")
	if got := cameraOf(s.quit()); got.Eye != before.Eye || got.Target != geom.V(0, 0, 10) {
		t.Errorf("after the key: %+v", got)
	}
	s = f.view("cube.obj", "--view=front")
	s.Send(strings.Repeat("\x1b[<0;51;7M\x1b[<0;51;7m", 2))
	if got := cameraOf(s.quit()); got.Eye != before.Eye || got.Target.Sub(geom.V(5, 5, 10)).Len() > 0.5 {
		t.Errorf("after a double click: %+v", got)
	}
}

func TestARoofIsNoLandscape(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("hall.obj", "v -10 0 -10\nv 10 0 -10\nv 10 0 10\nv -10 0 10\nv -10 6 -10\nv 10 6 -10\nv 10 6 10\nv -10 6 10\n"+
		"f 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n")
	s := f.view("hall.obj", "--view=front", "--up=y")
	s.Send("F" + strings.Repeat(ptytest.Up, 30))
	s.waitStatus("walking")
	if eye := cameraOf(s.quit()).Eye; math.Abs(eye.Y-1.6) > 0.01 {
		t.Errorf("the eye is at %v", eye)
	}
}
