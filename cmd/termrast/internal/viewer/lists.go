package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/termrast/internal/printable"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

// listKind is one of the things that can be chosen from a list.
type listKind struct {
	title string
	// offered reports whether there is anything to choose.
	offered func(v *viewer) bool
	choices func(v *viewer) choices
}

func listKinds() []listKind {
	inScene := func(has func(*scene.Scene) bool) func(*viewer) bool {
		return func(v *viewer) bool { return v.vp != nil && has(v.vp.File.Scene) }
	}
	return []listKind{
		{"Parts", func(v *viewer) bool { return v.vp != nil && v.vp.Parts.Several() }, (*viewer).partChoices},
		{"Plates", inScene(func(s *scene.Scene) bool { return len(s.Plates) > 1 }), (*viewer).plateChoices},
		{"Clips", inScene(func(s *scene.Scene) bool { return len(s.Animations) > 0 }), (*viewer).clipChoices},
		{"Cameras", inScene(func(s *scene.Scene) bool { return len(s.Cameras) > 0 }), (*viewer).cameraChoices},
		{"Files", func(v *viewer) bool { return len(v.paths) > 1 }, (*viewer).fileChoices},
		{"Colours", func(v *viewer) bool { return v.vp != nil }, (*viewer).colorChoices},
	}
}

// listPanel shows one of the lists beside the picture. Its searchList is nil while it is closed.
type listPanel struct {
	*searchList
	kind int
	// before is the entry that was in use when the list opened.
	before int
}

// listHeaderRows is the number of rows above the entries: the titles and the query.
const listHeaderRows = 2

// nextList opens the next list that has anything to offer, or the previous one for a step of −1.
func (v *viewer) nextList(step int) {
	kinds := listKinds()
	if v.list.searchList == nil {
		v.list.kind = -1
	}
	for i := 1; i <= len(kinds); i++ {
		kind := (v.list.kind + i*step + len(kinds)) % len(kinds)
		if kinds[kind].offered(v) {
			c := kinds[kind].choices(v)
			v.list, v.help.open = listPanel{newSearchList(c, ""), kind, c.current}, false
			v.typing.Store(true)
			return
		}
	}
	v.notice = "nothing to list"
}

func (v *viewer) closeList() {
	v.list.searchList = nil
	v.typing.Store(false)
}

// renewList follows a change of the model or of the files.
func (v *viewer) renewList() {
	kind := listKinds()[max(v.list.kind, 0)]
	switch {
	case v.list.searchList == nil:
	case kind.offered(v):
		top := v.list.top
		v.list.searchList = newSearchList(kind.choices(v), v.list.query)
		v.list.top = top
	default:
		v.closeList()
	}
}

// listKey reports whether the list is open, and so took the key.
func (v *viewer) listKey(key terminal.Key) bool {
	l := v.list
	switch {
	case l.searchList == nil:
		return false
	case key == terminal.KeyTab:
		v.nextList(1)
	case key == "shift+tab":
		v.nextList(-1)
	case key == terminal.KeyEnter:
		l.moveTo(l.cursor)
		v.closeList()
	case key == terminal.KeyEsc:
		v.closeList()
		if l.current != l.before && l.before < len(l.entries) {
			l.choose(l.before)
		}
	default:
		_, rows := panelRoom(v.screen)
		l.key(key, rows-listHeaderRows)
	}
	return true
}

// listMouse reports whether the list is open and under the pointer, and so took the action.
func (v *viewer) listMouse(m terminal.Mouse) bool {
	if v.list.searchList == nil || m.Action == terminal.Drag {
		return false
	}
	size := panelSize(v.screen, v.listRows())
	if m.Column >= size.X || m.Row >= size.Y {
		return false
	}
	line := m.Row - listHeaderRows
	if bordered(v.screen) {
		line -= borderRows / 2
	}
	if m.Action == terminal.Click && line >= 0 {
		v.list.moveTo(v.list.top + line)
	}
	return v.listKey(wheelKey(m))
}

func (v *viewer) listRows() []row {
	const narrowest, noteColumns = 26, 9
	columns, lines := panelRoom(v.screen)
	var titles row
	for i, kind := range listKinds() {
		if i == v.list.kind {
			titles = append(titles, span{kind.title + " ", bold})
		} else if kind.offered(v) {
			titles = append(titles, span{kind.title + " ", quiet})
		}
	}
	width := min(max(v.list.width+noteColumns, narrowest, len(titles.String())), sidePanelWidth(columns))
	rows := append([]row{titles}, v.list.rows(width, lines-listHeaderRows)...)
	// The panel keeps its height during a search, or the model would jump about.
	return append(rows, make([]row, max(min(len(v.list.entries)+listHeaderRows, lines)-len(rows), 0))...)
}

// severalLists reports whether Tab leads from the open list to another.
func (v *viewer) severalLists() bool {
	others := slices.Delete(listKinds(), v.list.kind, v.list.kind+1)
	return slices.ContainsFunc(others, func(kind listKind) bool { return kind.offered(v) })
}

// named returns a name from a file, or a noun and a number if it is empty.
func named(name, noun string, number int) string {
	return cmp.Or(printable.Text(name), fmt.Sprint(noun, " ", number))
}

func (v *viewer) clipChoices() choices {
	clips := v.vp.File.Scene.Animations
	c := choices{current: -1, note: func(i int) span { return span{fmt.Sprintf("%.2f s", clips[i].Duration()), quiet} }}
	for i, clip := range clips {
		c.entries = append(c.entries, entry{name: named(clip.Name, "clip", i)})
	}
	if v.settings.Time != nil {
		c.current = v.vp.Clip()
	}
	c.choose = func(i int) {
		v.playing = i >= 0
		v.seek(i, 0) // no entry is −1, as scene.Stored is
	}
	return c
}

func (v *viewer) cameraChoices() choices {
	c := choices{current: v.vp.FileCamera() + 1, entries: []entry{{name: "(the whole model)"}}}
	for i, stored := range v.vp.File.Scene.Cameras {
		c.entries = append(c.entries, entry{name: named(stored.Name, "camera", i)})
	}
	c.choose = func(i int) {
		v.settings.Camera, v.settings.Eye, v.settings.Target = "", nil, nil
		if i > 0 {
			v.settings.Camera = strconv.Itoa(i - 1)
		}
		v.reset()
	}
	return c
}

func (v *viewer) fileChoices() choices {
	c := choices{current: v.index, choose: v.goTo}
	for _, name := range v.names {
		c.entries = append(c.entries, entry{name: name})
	}
	return c
}
