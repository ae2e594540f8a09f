package viewer

import (
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/camera"
	"example.com/termrast/terminal"
)

// binding is one row of the help. Its action is told which of its keys was pressed.
type binding struct {
	// label shows the keys and mouse actions to people, and keys holds the keys' names between spaces.
	label, keys, help string
	act               func(v *viewer, which int)
}

// keyGroup is a part of the help.
type keyGroup struct {
	title string
	// anytime lets the keys work with no model on screen.
	anytime  bool
	bindings []binding
}

// keyTable is the one list of keys, for the viewer, its help and its manual.
// Keys for directions come in the order left, right, up, down.
func keyTable() []keyGroup {
	plain := func(act func(*viewer)) func(*viewer, int) { return func(v *viewer, _ int) { act(v) } }
	signed := func(act func(*viewer, float64)) func(*viewer, int) {
		return func(v *viewer, which int) { act(v, float64(which%2*2-1)) }
	}
	view := func(view, other camera.View) func(*viewer, int) {
		return func(v *viewer, _ int) { v.notice = v.rig.look(v.stage, view, other).String() }
	}
	return []keyGroup{
		{"Move", false, []binding{
			{"arrows hjkl", "left right up down h l k j", "orbit (or drag)", (*viewer).orbit},
			{"Shift+those", "shift+left shift+right shift+up shift+down H L K J", "pan (or right-drag)", (*viewer).pan},
			{"+ -", "- + _ =", "zoom (or wheel)", signed((*viewer).zoom)},
			{"0", "0 home", "fit the window", func(v *viewer, _ int) { v.rig.fill(v.stage) }},
			{"1", "1", "front, then back", view(camera.Front, camera.Back)},
			{"3", "3", "right, then left", view(camera.Right, camera.Left)},
			{"7", "7", "top, then bottom", view(camera.Top, camera.Bottom)},
			{"9", "9", "isometric", view(camera.Iso, camera.Iso)},
			{"5", "5", "orthographic", plain((*viewer).toggleOrtho)},
			{"u", "u", "next up axis", plain((*viewer).nextUp)},
			{"r", "r", "reset the camera", plain((*viewer).reset)},
		}},
		{"Look", false, []binding{
			{"w W", "w W", "wireframe; points", (*viewer).toggleMode},
			{"m", "m", "next shading", plain((*viewer).nextShading)},
			{"e", "e", "edges over the fill", func(v *viewer, _ int) { v.toggle("edges", &v.settings.Edges) }},
			{"t", "t", "textures", plain((*viewer).toggleTextures)},
			{"g", "g", "ground grid", func(v *viewer, _ int) { v.settings.Grid = !v.settings.Grid }},
			{"x", "x", "axes", func(v *viewer, _ int) { v.toggle("axes", &v.settings.Axes) }},
			{"v", "v", "next output format", func(v *viewer, _ int) { v.notice = v.app.NextFormat().String() }},
		}},
		{"Inspect", false, []binding{
			{"i", "i", "facts about the model", func(v *viewer, _ int) { v.factsOpen = !v.factsOpen }},
			{"f", "f", "paint faulty edges", func(v *viewer, _ int) { v.settings.Faults = !v.settings.Faults }},
			{"c", "c", "section plane", plain((*viewer).toggleSection)},
			{"[ ] { }", "[ ] { }", "move it; finely", (*viewer).moveSection},
			{"C /", "C /", "its next axis; flip it", (*viewer).turnSection},
			{"d", "d", "measure", plain((*viewer).toggleMeasure)},
			{"Enter", "enter", "set a point (or click)", plain((*viewer).pickAtAim)},
		}},
		{"Animate", false, []binding{
			{"Space", "space", "play, or spin", plain((*viewer).togglePlay)},
			{", .", ", .", "step back; forward", signed((*viewer).step)},
			{"a", "a", "next clip", plain((*viewer).nextClip)},
			{"o", "o", "spin", func(v *viewer, _ int) { v.rig.toggleSpin(v.stage) }},
		}},
		{"Files", true, []binding{
			{"n p", "n p pgdn pgup", "next; previous file", func(v *viewer, which int) { v.browse(which%2 == 0) }},
			{"b", "b", "same camera for all", func(v *viewer, _ int) { v.toggle("same camera", &v.keepCamera) }},
			{"R", "R f5", "reload (see --watch)", plain((*viewer).reload)},
			{"s", "s", "save a screenshot", plain((*viewer).screenshot)},
			{"?", "? f1", "help", func(v *viewer, _ int) { v.help = helpPanel{open: !v.help.open} }},
			{"q Esc", "q esc ctrl+c", "quit (or Ctrl-C)", (*viewer).quit},
			{"Q", "Q", "quit, print view flags", func(v *viewer, _ int) { v.printView = true; v.app.Quit(nil) }},
		}},
	}
}

// KeysText returns the keys as lines of plain text that fit 80 columns, for --help.
func KeysText() string {
	var text strings.Builder
	for _, row := range helpRows(true) {
		fmt.Fprintln(&text, strings.TrimRight("  "+row.String(), " "))
	}
	return text.String()
}

func (v *viewer) key(key terminal.Key) bool {
	v.painter.stirred, v.notice = true, ""
	v.catchUp()
	if v.help.key(key) || v.aim(key) {
		return true
	}
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if which := slices.Index(strings.Fields(b.keys), string(key)); which >= 0 {
				if group.anytime || v.stage != nil {
					b.act(v, which)
				}
				return true
			}
		}
	}
	return false
}
