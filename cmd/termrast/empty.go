package main

import (
	"slices"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
)

// emptiness explains pictures of a model that all show nothing, which would otherwise pass for a fault in the program.
type emptiness struct {
	vp            *viewport.Viewport
	looked, found bool
}

// look takes note of one picture, without its legend.
func (e *emptiness) look(picture *framebuffer.Buffer) {
	if e.found {
		return
	}
	words := picture.Packed().Words()
	differs := func(pixel uint32) bool { return pixel != words[0] }
	e.looked, e.found = true, picture.RGBAAt(0, 0) != e.vp.Settings.Background || slices.ContainsFunc(words, differs)
}

// warnings returns one warning or none.
func (e *emptiness) warnings() []string {
	if !e.looked || e.found || e.vp.Interrupted != nil && e.vp.Interrupted() {
		return nil
	}
	return []string{e.vp.Name + ": the picture is empty: the model is hidden, out of view, cut away or too thin to see"}
}

func (e *emptiness) warn() { warn(e.warnings()...) }
