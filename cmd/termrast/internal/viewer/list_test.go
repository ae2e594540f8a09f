package viewer

import (
	"fmt"
	"strings"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

// listed returns the list's rows without their padding.
func listed(l *searchList) string {
	var lines []string
	for _, r := range l.rows(30, 4)[1:] {
		lines = append(lines, strings.TrimRight(r.String(), " "))
	}
	return strings.Join(lines, "|")
}

func TestListMovesFoldsAndSearches(t *testing.T) {
	entries := []entry{{"engine", 0}, {"Rod cap", 1}, {"bolt", 2}, {"rod", 1}, {"stand", 0}, {"bolt", 1}}
	chosen := -1
	l := newSearchList(choices{entries: entries, current: -1, choose: func(i int) { chosen = i }}, "")
	for _, step := range []struct {
		keys   string
		chosen int
		rows   string
	}{
		{"", -1, "> engine|    Rod cap|      bolt|    rod"},
		{"down down down", 2, "  engine|    Rod cap|>     bolt|    rod"},
		{"left left", 1, "  engine|>  +Rod cap|    rod|  stand"},
		{"end", 5, "   +Rod cap|    rod|  stand|>   bolt"},
		{"B o", 2, "> bolt|  bolt"},
		{"ctrl+u c a p space r", 1, "> Rod cap"},
		{"ctrl+u r o d", 3, "  Rod cap|> rod"},
		{"z down left", 3, ""},
		{"backspace backspace backspace backspace right home", 0, "> engine|    Rod cap|      bolt|    rod"},
	} {
		for key := range strings.FieldsSeq(step.keys) {
			l.key(terminal.Key(key), 4)
		}
		if got := listed(l); got != step.rows || chosen != step.chosen {
			t.Fatalf("after %q: entry %d in %q", step.keys, chosen, got)
		}
	}
}

// bolts returns a block of so many cubes, each a part, in groups of a thousand.
func bolts(count int) *scene.Scene {
	s, meshes, group := &scene.Scene{}, []*scene.Mesh{scene.Cube(1)}, 0
	for i := range count {
		if i%1000 == 0 {
			group = len(s.Nodes)
			s.Nodes = append(s.Nodes, scene.Node{Name: fmt.Sprint("row ", i/1000), Parent: scene.Root, Transform: geom.Identity()})
		}
		place := geom.Compose(geom.V(float64(i%50), float64(i/50%50), float64(i/2500)).Scale(2), geom.Quat{W: 1}, geom.V(1, 1, 1))
		s.Nodes = append(s.Nodes, scene.Node{Name: fmt.Sprint("bolt_", i), Parent: group, Transform: place, Meshes: meshes})
	}
	return s
}

// BenchmarkList gives the time from a key to the frame that answers it at 80×24, with 100,000 parts.
// In the list, that frame has the new text, and the picture follows.
func BenchmarkList(b *testing.B) {
	screen := terminal.Screen{Columns: 80, Rows: 24, PictureRows: 23, Width: 80, Height: 46, PixelAspect: 1}
	inline := host{spawn: func(f func()) { f() }, post: func(func()) {}, eventWaiting: func() bool { return false }}
	v := newViewer(showing(bolts(100_000)), inline)
	v.ctx = b.Context()
	v.open(0)
	v.catchUp(screen)
	for _, c := range []struct{ name, before, keys string }{
		{"redraw", "", "x"}, {"open", "", "tab esc"}, {"move", "tab down", "down"}, {"type", "", "7 backspace"}, {"hide", "", "delete"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for key := range strings.FieldsSeq(c.before) {
				v.key(terminal.Key(key))
			}
			for keys, i := strings.Fields(c.keys), 0; b.Loop(); i++ {
				v.refiner.sawEvent = true
				v.key(terminal.Key(keys[i%len(keys)]))
				v.drawFrame(&frame{Screen: screen, movingWidth: screen.Width, movingHeight: screen.Height})
			}
		})
	}
}
