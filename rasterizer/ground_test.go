package rasterizer

import (
	"image"
	"image/color"
	"testing"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// onGround returns a block that stands at −X, and one that floats at +X, with the ground for them. Z is up.
func onGround() (*scene.Scene, Ground) {
	s := &scene.Scene{Nodes: []scene.Node{
		box(geom.V(-1, 0.2, 0), geom.V(-0.4, 1, 0.6), nil), box(geom.V(0.4, -1, 0.3), geom.V(1, -0.2, 0.9), nil),
	}}
	return s, Ground{Under: scene.NewPose(s).Bounds(), Up: geom.Z.Vec()}
}

func TestGroundIsDarkestAtTheContact(t *testing.T) {
	s, ground := onGround()
	for _, ortho := range []bool{false, true} {
		cam := camera.Camera{Eye: geom.V(0, -5, 5), Up: ground.Up, Ortho: ortho}
		onEachLevel(t, func(t *testing.T) {
			picture := draw(t, s, 150, 100, cam, Options{Ground: ground})
			at := func(x, y float64) color.RGBA {
				u, v, _ := cam.Project(geom.V(x, y, 0), picture.Aspect())
				return picture.RGBAAt(int(150*u), int(100*v))
			}
			contact, aside, floating, away := at(-0.7, 0.16), at(-0.7, -0.05), at(0.7, -1.1), at(-0.9, -1)
			if contact.A < 70 || aside.A > contact.A/2 || floating.A < 20 || floating.A >= contact.A || away.A != 0 || contact.G != 0 {
				t.Errorf("parallel %v: %v at the contact, %v beside it, %v under what floats, %v away",
					ortho, contact, aside, floating, away)
			}
		})
	}
}

func TestGroundLiesUnderTheModelAndInsideThePicture(t *testing.T) {
	s, ground := onGround()
	ground.Floor = color.NRGBA{90, 90, 90, 255}
	near, blue := camera.Camera{Eye: geom.V(0, -1, 2), Up: ground.Up}, color.RGBA{0, 0, 200, 255}
	plain := draw(t, s, 150, 100, near, Options{Background: blue})
	with := draw(t, s, 150, 100, near, Options{Background: blue, Ground: ground})
	wrong := count(with, func(at image.Point, c color.RGBA) bool {
		was := plain.RGBAAt(at.X, at.Y)
		return c.A != 255 || (was != blue || !at.In(with.Rect.Inset(1))) && apart(c, was) > 3
	})
	if changed := differing(plain, with, 10); wrong > 0 || changed < 150*100/4 {
		t.Errorf("%d pixels show the ground, and %d of the model or the border changed", changed, wrong)
	}
	below := camera.Camera{Eye: geom.V(0, -5, -2), Up: ground.Up}
	if n := differing(draw(t, s, 150, 100, below, Options{}), draw(t, s, 150, 100, below, Options{Ground: ground}), 0); n > 0 {
		t.Errorf("from below, %d pixels show the ground", n)
	}
}

func TestGroundFollowsThePose(t *testing.T) {
	s, ground := onGround()
	var r Renderer
	cam, opt := camera.Camera{Eye: geom.V(0, -5, 5), Up: ground.Up}, Options{Ground: ground}
	model, got, want := NewModel(s), framebuffer.New(75, 50), framebuffer.New(75, 50)
	r.Draw(got, model, cam, opt)
	model.Pose.SetHidden(0, true)
	r.Draw(got, model, cam, opt)
	new(Renderer).Draw(want, model, cam, opt)
	if n := differing(got, want, 0); n > 0 {
		t.Errorf("%d pixels show the shadow of a hidden part", n)
	}
}

func TestCutoutGroundIsOpaqueOrClear(t *testing.T) {
	s, ground := onGround()
	ground.Floor, ground.Cutout = color.NRGBA{230, 230, 230, 255}, true
	cam := camera.Camera{Eye: geom.V(0, -5, 5), Up: ground.Up}
	with, plain := draw(t, s, 150, 100, cam, Options{Ground: ground}), draw(t, s, 150, 100, cam, Options{})
	faint := count(with, func(_ image.Point, c color.RGBA) bool { return c.A > 0 && c.A < 255 })
	if floor := covered(with) - covered(plain); faint > 0 || floor < 1000 {
		t.Errorf("%d of the floor's %d pixels are partly transparent", faint, floor)
	}
}
