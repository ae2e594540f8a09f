package viewer

import (
	"strings"
	"testing"

	"example.com/termrast/scene"
)

func TestACaptionedModelIsNotInspected(t *testing.T) {
	options := showing(cube())
	options.Caption = []Phrase{{Text: "added 8"}, {}}
	s := newSession(t, options).start()
	s.waitText("added 8")
	s.press("f")
	s.waitText("for faults, open each file")
	s.press("i")
	if text := s.waitText("termrast info").text; strings.Count(text, "added 8") != 2 || strings.Contains(text, "Watertight") {
		t.Errorf("it shows\n%s", text)
	}
	s.quit("q")
	if s.viewer.inspecting || s.viewer.vp.Inspected() {
		t.Error("it was inspected")
	}
}

func TestAFilterThatHidesNothingIsNotInTheStatus(t *testing.T) {
	options := showing(cube())
	options.Settings.Parts.Hide = []string{"gone"}
	s := newSession(t, options).start()
	if now := s.waitText("warning"); strings.Contains(now.text, "U shows all") {
		t.Error(now.text)
	}
	s.quit("q")
}

func TestTheFactsCutNoNumber(t *testing.T) {
	model := scene.New(scene.Cube(0.438265))
	model.Unit = "mm"
	s := newSession(t, showing(model)).start()
	s.waitText("triangles")
	s.press("i")
	if text := s.waitText("Watertight").text; strings.Count(text, "0.438265") != 3 {
		t.Errorf("it shows\n%s", text)
	}
	s.quit("q")
}
