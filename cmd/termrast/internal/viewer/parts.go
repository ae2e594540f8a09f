package viewer

import (
	"slices"

	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
)

func (v *viewer) partChoices() choices {
	vp, tree := v.vp, v.vp.Parts
	selected := v.selected()
	c := choices{entries: make([]entry, len(tree.Order)), current: slices.Index(tree.Order, selected)}
	for i, part := range tree.Order {
		c.entries[i] = entry{tree.Label(part), tree.Depth(part)}
	}
	c.choose = func(i int) {
		if i < 0 {
			v.selectPart(viewport.NoPart)
		} else {
			v.selectPart(tree.Order[i])
		}
	}
	c.toggle = func(i int) { v.toggleHidden(tree.Order[i]) }
	c.note = func(i int) span {
		part := tree.Order[i]
		switch {
		case !vp.Shows(part):
			return span{"hidden", quiet}
		case vp.Inspected() && vp.Inspection.PartFaulty(part):
			return span{"faulty", alarm}
		case tree.Scene.Nodes[part].Name == "":
			return span{}
		}
		return span{parts.Number(part), quiet}
	}
	return c
}

// selected returns the selected part, or [viewport.NoPart].
func (v *viewer) selected() int {
	if v.vp == nil {
		return viewport.NoPart
	}
	part, _ := v.vp.Selected()
	return part
}

// selectPart highlights a part or, while the others are ghosted, makes it the solid one.
func (v *viewer) selectPart(part int) {
	_, emphasis := v.vp.Selected()
	v.vp.Select(part, max(emphasis, viewport.Highlight))
}

// selectAt selects the part that shows at a point of the picture, or none.
func (v *viewer) selectAt(at viewport.Point) {
	defer v.busy("picking")()
	part, _, _ := v.vp.PickPart(at, v.camera.aspect)
	v.selectPart(part)
	v.renewList()
}

// onSelected returns an action on the selected part, which says so if there is none.
func onSelected(act func(v *viewer, part int)) func(*viewer, int) {
	return func(v *viewer, _ int) {
		part := v.selected()
		switch {
		case part != viewport.NoPart:
			act(v, part)
		case v.vp.Parts.Several():
			v.notice = "first choose a part: click it, or press Tab"
		default:
			v.notice = "the model is one part"
		}
	}
}

func (v *viewer) framePart(part int) {
	outline := v.vp.PartPose(part).Outline(scene.Stored)
	v.camera.fitTo(v.vp, func(*viewport.Viewport) []geom.Vec3 { return outline })
}

// setFilter changes which parts show. A ruler may have been on one that no longer does.
func (v *viewer) setFilter(filter parts.Filter) {
	v.vp.SetFilter(filter)
	v.vp.Ruler.Ends, v.beforeIsolating = 0, nil
	v.settleSection()
}

// setHidden takes the filter that leaves out these nodes. It stays on the plate, which could otherwise follow the parts.
func (v *viewer) setHidden(hidden parts.Hidden, isolating bool) {
	plate := v.settings.Parts.Plate
	if len(v.vp.File.Scene.Plates) > 1 {
		plate = v.vp.Plate()
	}
	v.setFilter(v.vp.Parts.FilterFor(hidden, plate, isolating))
}

func (v *viewer) toggleHidden(part int) {
	hidden, hide := v.vp.Hidden(), v.vp.Shows(part)
	for _, n := range v.vp.Parts.Subtree(part) {
		hidden[n] = hide
	}
	v.setHidden(hidden, len(v.settings.Parts.Only) > 0)
	if selected := v.selected(); selected == part && hide {
		v.vp.Select(part, viewport.Plain)
	} else if selected == part {
		v.selectPart(part)
	}
}

// isolate hides all other parts or, if it has just done so, brings them back.
func (v *viewer) isolate(part int) {
	tree, before := v.vp.Parts, v.settings.Parts
	if v.beforeIsolating != nil && v.isolated == part {
		v.setFilter(*v.beforeIsolating)
		v.selectPart(part)
		v.camera.fitTo(v.vp, (*viewport.Viewport).Outline)
		return
	}
	hidden := make(parts.Hidden, len(tree.Scene.Nodes))
	for _, n := range tree.Order {
		hidden[n] = !tree.Contains(part, n)
	}
	v.setHidden(hidden, true)
	if !v.vp.Shows(part) { // it is on another plate
		v.setFilter(tree.FilterFor(hidden, 0, true))
	}
	v.beforeIsolating, v.isolated = &before, part
	v.vp.Select(part, viewport.Plain)
	v.camera.fitTo(v.vp, (*viewport.Viewport).Outline)
}

func (v *viewer) toggleGhost(part int) {
	if _, emphasis := v.vp.Selected(); emphasis == viewport.Ghost {
		v.vp.Select(part, viewport.Highlight)
	} else {
		v.vp.Select(part, viewport.Ghost)
	}
}

func (v *viewer) showAll() {
	v.setHidden(make(parts.Hidden, len(v.vp.File.Scene.Nodes)), false)
	v.vp.Select(viewport.NoPart, viewport.Plain)
	if v.camera.fit != nil {
		v.camera.fitTo(v.vp, (*viewport.Viewport).Outline)
	}
}

func (v *viewer) partStatus() (segments []segment) {
	if v.vp.Ruler.Aiming { // measuring needs the room
		return nil
	}
	part := v.selected()
	listing := v.list.searchList != nil
	if part != viewport.NoPart && !listing {
		segments = append(segments, name(tool, v.vp.Parts.Label(part), 12, ink(viewport.HighlightColor)))
	}
	if count := v.vp.HiddenCount(); count > 0 {
		hidden := printable.Count(count, "part") + " hidden"
		segments = append(segments, segment{rank: state, short: "U shows all", text: hidden + ": U shows all"})
	} else if part != viewport.NoPart && !listing {
		segments = append(segments,
			segment{rank: state, text: "I isolate  X hide  G ghost", style: quiet}, segment{rank: detail, text: "z zoom", style: quiet})
	}
	return segments
}

// preparePicking starts building the hierarchy that makes picks quick, once for each model. It
// takes about as much memory as the model, so it waits for a sign that a pick is coming.
func (v *viewer) preparePicking() {
	likely := v.vp.Ruler.Aiming || v.camera.walking || v.lastClick != click{} || v.usedMouse && v.vp.Parts.Several()
	if v.prepared || !likely {
		return
	}
	v.prepared = true
	ctx, pose := v.modelCtx, v.vp.Model.Pose.Clone()
	v.spawn(func() { _ = pose.PreparePicking(ctx) }) // if it is stopped, the first pick does the rest
}
