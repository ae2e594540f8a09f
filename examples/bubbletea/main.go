// Bubbletea shows a turning model in a pane of a Bubble Tea program.
//
//	go run ./bubbletea [FILE]
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"example.com/termrast/camera"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

const sideWidth = 22

type program struct {
	model   *rasterizer.Model
	outline []geom.Vec3
	report  scene.Report
	view    camera.Camera
	options rasterizer.Options

	renderer rasterizer.Renderer
	picture  framebuffer.Buffer
	grid     cells.Grid
}

type tick struct{}

func nextTick() tea.Cmd { return tea.Tick(time.Second/30, func(time.Time) tea.Msg { return tick{} }) }

func (p *program) Init() tea.Cmd { return nextTick() }

func (p *program) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tick:
		p.view = p.view.Orbit(1.5, 0)
		return p, nextTick()
	case tea.WindowSizeMsg:
		p.grid.Resize(message.Width-sideWidth-4, message.Height-2) // less the borders
	case tea.KeyMsg:
		switch message.String() {
		case "w":
			p.options.Mode = rasterizer.Wire
		case "f":
			p.options.Mode = rasterizer.Fill
		case "q", "ctrl+c":
			return p, tea.Quit
		}
	}
	return p, nil
}

func (p *program) View() string {
	p.grid.Fit(&p.picture)
	p.renderer.Draw(&p.picture, p.model, p.view.FrameTurn(p.outline, p.picture.Aspect()), p.options)
	p.grid.Draw(0, 0, &p.picture)

	_, height := p.grid.Size()
	box := lipgloss.NewStyle().Border(lipgloss.RoundedBorder())
	facts := fmt.Sprintf("%d triangles\narea %.4g\n\nw  wire\nf  fill\nq  quit", p.report.Triangles, p.report.Area)
	side := box.Width(sideWidth).Height(height).Padding(0, 1).Render(facts)
	return lipgloss.JoinHorizontal(lipgloss.Top, side, box.Render(p.grid.String()))
}

func main() {
	s := scene.New(scene.Torus(1, 0.4, 32))
	if len(os.Args) > 1 {
		file, err := format.Open(context.Background(), os.Args[1], format.Options{})
		if err != nil {
			log.Fatal(err)
		}
		s = file.Scene
	}
	model, found := rasterizer.NewModel(s), terminal.Detect(os.Stdout)
	p := &program{
		model: model, outline: model.Pose.Outline(scene.Stored), report: model.Pose.Inspect(),
		view:    camera.Camera{}.From(camera.ThreeQuarter, s.Up),
		options: rasterizer.Options{Samples: 2, LightBackdrop: found.Light},
		grid:    cells.Grid{Colors: found.Colors, Backdrop: found.Background},
	}
	if _, err := tea.NewProgram(p, tea.WithAltScreen()).Run(); err != nil {
		log.Fatal(err)
	}
}
