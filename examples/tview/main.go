// Tview shows a model in a pane of a tview program, beside a list of its parts.
//
//	go run ./tview [FILE]
package main

import (
	"context"
	"image/color"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"example.com/termrast/camera"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal/cells"
)

// modelPane is a tview primitive that draws a model.
type modelPane struct {
	*tview.Box
	model   *rasterizer.Model
	outline []geom.Vec3
	view    camera.Camera

	renderer rasterizer.Renderer
	picture  framebuffer.Buffer
	grid     cells.Grid
}

func (p *modelPane) Draw(screen tcell.Screen) {
	p.DrawForSubclass(screen, p)
	x, y, width, height := p.GetInnerRect()
	if screen.Colors() <= 256 {
		p.grid.Colors = cells.Colors256 // dithered, where tcell would leave bands
	}
	p.grid.Resize(width, height)
	p.grid.Fit(&p.picture)
	view := p.view.FrameTurn(p.outline, p.picture.Aspect())
	p.renderer.Draw(&p.picture, p.model, view, rasterizer.Options{Samples: 3, Background: color.RGBA{A: 255}})
	p.grid.Draw(0, 0, &p.picture)
	p.grid.CopyTo(screen, x, y)
}

func main() {
	s := planet()
	if len(os.Args) > 1 {
		file, err := format.Open(context.Background(), os.Args[1], format.Options{})
		if err != nil {
			log.Fatal(err)
		}
		s = file.Scene
	}
	model := rasterizer.NewModel(s)
	pane := &modelPane{
		Box: tview.NewBox(), model: model, outline: model.Pose.Outline(scene.Stored), view: camera.Camera{}.From(camera.ThreeQuarter, s.Up),
	}
	pane.SetBorder(true).SetTitle(" ← → turn, q quits ")

	list := tview.NewList().ShowSecondaryText(false)
	list.SetBorder(true).SetTitle(" Parts ")
	list.SetChangedFunc(func(node int, _, _ string, _ rune) {
		model.Pose.SetColor(scene.Root, color.NRGBA{})
		model.Pose.SetColor(node, color.NRGBA{R: 255, G: 140, A: 255})
	})
	for _, node := range s.Nodes {
		name := strings.Trim(strconv.Quote(node.Name), `"`) // it may hold control characters
		list.AddItem(tview.Escape(name), "", 0, nil)
	}

	app := tview.NewApplication().SetRoot(tview.NewFlex().AddItem(list, 22, 0, true).AddItem(pane, 0, 1, false), true)
	app.SetInputCapture(func(key *tcell.EventKey) *tcell.EventKey {
		switch {
		case key.Key() == tcell.KeyLeft:
			pane.view = pane.view.Orbit(10, 0)
		case key.Key() == tcell.KeyRight:
			pane.view = pane.view.Orbit(-10, 0)
		case key.Rune() == 'q':
			app.Stop()
		default:
			return key
		}
		return nil
	})
	if err := app.Run(); err != nil {
		log.Fatal(err)
	}
}

func planet() *scene.Scene {
	part := func(name string, at geom.Vec3, mesh *scene.Mesh) scene.Node {
		return scene.Node{Name: name, Parent: scene.Root, Transform: geom.Translation(at), Meshes: []*scene.Mesh{mesh}}
	}
	return &scene.Scene{Nodes: []scene.Node{
		part("planet", geom.Vec3{}, scene.Sphere(1, 48)),
		part("ring", geom.Vec3{}, scene.Torus(1.6, 0.12, 64)),
		part("moon", geom.V(-1.2, 1.2, 0.8), scene.Sphere(0.3, 24)),
	}}
}
