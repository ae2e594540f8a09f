package viewer

import (
	"slices"
	"strings"

	"example.com/termrast/camera"
	"example.com/termrast/rasterizer"
	"example.com/termrast/terminal"
)

// binding is one row of the help. Its action is told which of its keys was pressed.
type binding struct {
	// label shows the keys to people, and keys holds their names between spaces. It is empty for what is handled elsewhere.
	label, keys, help string
	act               func(v *viewer, which int)
}

// keyGroup is a part of the help.
type keyGroup struct {
	title    string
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
		return func(v *viewer, _ int) { v.notice = v.camera.look(v.vp, view, other).String() }
	}
	return []keyGroup{
		{"Basics", []binding{
			{"arrows", "left right up down h l k j", "turn it (or hjkl, or drag)", (*viewer).orbit},
			{"+ -", "- + _ =", "zoom (or the wheel)", signed((*viewer).zoom)},
			{"w", "w", "wireframe or fill", func(v *viewer, _ int) { v.toggleMode(rasterizer.Wire) }},
			{"Space", "space", "play the clip, or spin", plain((*viewer).togglePlay)},
			{"r", "r", "go back to the first view", plain((*viewer).reset)},
			{"i", "i", "show size, volume, faults", func(v *viewer, _ int) { v.facts.open = !v.facts.open }},
			{"Tab", "tab", "find a part, clip or field", func(v *viewer, _ int) { v.nextList(1) }},
			{"?", "? f1", "open or close this help", func(v *viewer, _ int) { v.help = helpPanel{open: !v.help.open} }},
			{"Esc", "esc", "close what is open, or quit", plain((*viewer).back)},
			{"q", "q", "quit (or Ctrl-C)", func(v *viewer, _ int) { v.quit(nil) }},
		}},
		{"Parts", []binding{
			{"click", "", "select a part (or use Tab)", nil},
			{"z", "z", "zoom to the selected part", onSelected((*viewer).framePart)},
			{"I", "I", "isolate it, or undo that", onSelected((*viewer).isolate)},
			{"X", "X delete", "hide it, or show it again", onSelected((*viewer).toggleHidden)},
			{"G", "G", "ghost all the other parts", onSelected((*viewer).toggleGhost)},
			{"U", "U", "unhide all parts", plain((*viewer).showAll)},
			{"P", "P", "go to the next print plate", plain((*viewer).nextPlate)},
		}},
		{"Camera", []binding{
			{"HJKL", "shift+left shift+right shift+up shift+down H L K J", "pan (or Shift and arrows)", (*viewer).pan},
			{"0", "0 home", "fit everything in the window", plain((*viewer).fitEverything)},
			{"1", "1", "see the front, then the back", view(camera.Front, camera.Back)},
			{"3", "3", "see the right, then the left", view(camera.Right, camera.Left)},
			{"7", "7", "see the top, then the bottom", view(camera.Top, camera.Bottom)},
			{"9", "9", "see it from a corner", view(camera.Iso, camera.Iso)},
			{"5", "5", "parallel or perspective view", plain((*viewer).toggleOrtho)},
			{"u", "u", "make another axis point up", plain((*viewer).nextUp)},
			{"o", "o", "spin the model", func(v *viewer, _ int) { v.camera.toggleSpin(v.vp) }},
			{"O", "O", "orbit the spot in the middle", plain((*viewer).pivotAtAim)},
			{"mouse", "", "double-click a spot to orbit", nil},
		}},
		{"Look", []binding{
			{"W", "W", "show only the vertices", func(v *viewer, _ int) { v.toggleMode(rasterizer.Points) }},
			{"m", "m", "change the shading", plain((*viewer).nextShading)},
			{"e", "e", "draw edges over the fill", func(v *viewer, _ int) { v.toggle("edges", &v.settings.Edges) }},
			{"t", "t", "turn textures on or off", plain((*viewer).toggleTextures)},
			{"g", "g", "show a ground grid", func(v *viewer, _ int) { v.settings.Grid = !v.settings.Grid }},
			{"S", "S", "show a shadow on the ground", func(v *viewer, _ int) { v.toggle("ground shadow", &v.settings.Ground) }},
			{"x", "x", "show the axes", func(v *viewer, _ int) { v.toggle("axes", &v.settings.Axes) }},
			{"v", "v", "use blocks, dots or pixels", func(v *viewer, _ int) { v.nextFormat() }},
		}},
		{"Data", []binding{
			{"y", "y", "colour by the next field", plain((*viewer).nextSource)},
			{"Y", "Y", "show the full or usual range", plain((*viewer).toggleRange)},
			{"M", "M", "change the colour map", plain((*viewer).nextColormap)},
			{"< >", "< >", "shrink or grow the points", signed((*viewer).resizePoints)},
		}},
		{"Inspect", []binding{
			{"f", "f", "paint the faulty edges", func(v *viewer, _ int) { v.settings.Faults = !v.settings.Faults }},
			{"c", "c", "cut the model open", plain((*viewer).toggleSection)},
			{"[ ]", "[ ]", "move the cut", signed(func(v *viewer, sign float64) { v.moveSection(sign, coarseSteps) })},
			{"{ }", "{ }", "move the cut in fine steps", signed(func(v *viewer, sign float64) { v.moveSection(sign, fineSteps) })},
			{"C", "C", "cut across the next axis", plain((*viewer).turnSection)},
			{"/", "/", "cut away the other side", plain((*viewer).flipSection)},
			{"d", "d", "measure a distance", plain((*viewer).toggleMeasure)},
			{"Enter", "enter", "set an end of it (or click)", plain((*viewer).pickAtAim)},
		}},
		{"Walking", []binding{
			{"F", "F", "start or stop walking", plain((*viewer).toggleWalk)},
			{"arrows", "", "go ahead, go back and turn", nil},
			{"hjkl", "", "look around (or drag)", nil},
			{"HJKL", "", "step aside, down or up", nil},
			{"+ -", "", "go faster or slower", nil},
		}},
		{"Animation", []binding{
			{", .", ", .", "step back or forward", signed((*viewer).step)},
			{"a", "a", "go to the next clip", plain((*viewer).nextClip)},
		}},
		{"Files", []binding{
			{"n p", "n p pgdn pgup", "go to the next or previous file", func(v *viewer, which int) { v.browse(which%2 == 0) }},
			{"End", "end", "go to the newest or last file", plain((*viewer).goToLast)},
			{"b", "b", "keep the camera between files", func(v *viewer, _ int) { v.toggle("same camera", &v.keepCamera) }},
			{"R", "R f5", "reload the file", plain((*viewer).reload)},
			{"s", "s", "save a screenshot", plain((*viewer).screenshot)},
			{"Q", "Q", "quit and print the view's flags", plain((*viewer).quitAndPrint)},
		}},
	}
}

// keysWithoutModel also work while no model is on screen.
const keysWithoutModel = "? f1 esc tab space end q Q n p pgdn pgup b R f5 s"

func (v *viewer) key(key terminal.Key) {
	v.notice = ""
	if v.listKey(key) || v.help.key(key, v.screen) || v.aim(key) || v.walkKey(key) {
		return
	}
	if v.vp == nil && !slices.Contains(strings.Fields(keysWithoutModel), string(key)) {
		return
	}
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if which := slices.Index(strings.Fields(b.keys), string(key)); which >= 0 {
				b.act(v, which)
				return
			}
		}
	}
}
