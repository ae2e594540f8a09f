package viewer

import (
	"slices"
	"testing"
)

func TestAFileThatHasGoneStaysOnlyForOneWhoSteppedBack(t *testing.T) {
	v := newViewer(showing(cube()), host{spawn: func(func()) {}})
	v.ctx = t.Context()
	v.setFiles([]string{"a", "b", "c"}, "c")
	v.log.set("c", "c: no such file")
	v.setFiles([]string{"a", "b"}, "b")
	if messages, _ := v.log.result(); v.path() != "b" || len(v.paths) != 2 || len(messages) > 0 {
		t.Errorf("it is at %s of %q, and says %q", v.path(), v.paths, messages)
	}
	v.goTo(0)
	v.setFiles([]string{"b"}, "b")
	if v.path() != "a" || !slices.Equal(v.paths, []string{"a", "b"}) {
		t.Errorf("after a step back, it is at %s of %q", v.path(), v.paths)
	}
}
