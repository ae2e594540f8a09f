// Game is a tiny game: steer the ball with the arrows and collect the rings while the sun goes round.
// One pose moves, hides and recolours the objects, and the scene is prepared only once.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// The nodes of the scene. The rings follow the ball.
const (
	board = iota
	ball
	firstRing

	rings = 6
	reach = 4.4 // how far from the middle the ball may roll
)

type game struct {
	model              *rasterizer.Model
	renderer           rasterizer.Renderer
	position, velocity geom.Vec3
	collected          int
}

func newGame() *game {
	slab := geom.Compose(geom.V(0, -0.8, 0), geom.AxisAngle(geom.Y.Vec(), 0), geom.V(10, 0.4, 10))
	s := &scene.Scene{Nodes: []scene.Node{
		board: {Parent: scene.Root, Transform: slab, Meshes: []*scene.Mesh{scene.Cube(1)}},
		ball:  {Parent: scene.Root, Transform: geom.Identity(), Meshes: []*scene.Mesh{scene.Sphere(0.6, 24)}},
	}}
	ring := []*scene.Mesh{scene.Torus(0.55, 0.18, 20)}
	for range rings {
		s.Nodes = append(s.Nodes, scene.Node{Parent: scene.Root, Transform: geom.Identity(), Meshes: ring})
	}
	g := &game{model: rasterizer.NewModel(s)}
	g.model.Pose.SetColor(scene.Root, color.NRGBA{255, 200, 40, 255})
	g.model.Pose.SetColor(board, color.NRGBA{70, 130, 100, 255})
	g.model.Pose.SetColor(ball, color.NRGBA{240, 60, 50, 255})
	return g
}

var pushes = map[terminal.Key]geom.Vec3{
	terminal.KeyLeft: {X: -2}, terminal.KeyRight: {X: 2}, terminal.KeyUp: {Z: -2}, terminal.KeyDown: {Z: 2},
}

func (g *game) key(key terminal.Key) bool {
	push, used := pushes[key]
	g.velocity = g.velocity.Add(push)
	return used
}

// step moves the ball and the rings on by some seconds, to the time now.
func (g *game) step(seconds, now float64) {
	pose := g.model.Pose
	g.velocity = g.velocity.Scale(math.Exp(-seconds))
	g.position = g.position.Add(g.velocity.Scale(seconds))
	g.position = geom.V(max(-reach, min(g.position.X, reach)), 0, max(-reach, min(g.position.Z, reach)))
	pose.Move(ball, geom.Translation(g.position))

	upright := geom.Compose(geom.Vec3{}, geom.AxisAngle(geom.X.Vec(), math.Pi/2), geom.V(1, 1, 1))
	for i := range rings {
		z, x := math.Sincos(2*math.Pi*float64(i)/rings + now/5)
		place := geom.V(3.4*x, 0.2, 3.4*z)
		pose.Move(firstRing+i, geom.Compose(place, geom.AxisAngle(geom.Y.Vec(), 2*now+float64(i)), geom.V(1, 1, 1)).Mul(upright))
		if !pose.Hidden(firstRing+i) && place.Sub(g.position).Len() < 1.1 {
			pose.SetHidden(firstRing+i, true)
			g.collected++
		}
	}
}

func (g *game) update(f *terminal.Frame) error {
	now := f.Time.Seconds()
	g.step(f.Elapsed.Seconds(), now)
	z, x := math.Sincos(now / 2)
	lights := rasterizer.Lights{
		Key:     rasterizer.Light{Direction: geom.V(x, 0.9, z), Intensity: 1, Color: color.NRGBA{255, 230, 190, 255}},
		Ambient: 0.25, InWorld: true,
	}
	view := camera.Camera{Eye: geom.V(0, 13, 15), Target: geom.V(0, -1.2, 0)}
	g.renderer.Draw(f.Picture, g.model, view, rasterizer.Options{Samples: 2, Lights: &lights, Shadows: 1})

	size := float64(f.Picture.Height()) / 22
	for i := range g.collected {
		center := image.Pt(int(size*float64(2+3*i)), int(2*size))
		f.Picture.Draw(framebuffer.Circle{Center: center, Radius: size, Color: color.NRGBA{255, 200, 40, 255}})
	}
	f.Text(1, f.Rows-1, fmt.Sprintf("%d of %d rings   arrows push the ball, q quits", g.collected, rings), cells.Style{})
	return nil
}

func main() {
	g := newGame()
	app := &terminal.App{Title: "Rings", StatusRows: 1, Key: g.key, Update: g.update}
	if err := app.Run(); err != nil {
		log.Fatal(err)
	}
}
