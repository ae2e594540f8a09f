package threemf

import (
	"strings"
	"testing"
)

// bambu uses one mesh as a part and as a modifier, as the slicer does with equal shapes.
var bambu = files{
	rootPart: modelXML(assembly(3, `p:path="/3D/o.model" objectid="1"`, `p:path="/3D/o.model" objectid="1"`, `p:path="/3D/o.model" objectid="2"`)+
		assembly(4, `p:path="/3D/o.model" objectid="2"`, `p:path="/3D/o.model" objectid="1"`), `<item objectid="3"/><item objectid="4"/>`),
	"3D/o.model": modelXML(plainSquare(1)+square(2, "", "", `paint_color="0C"`), ""),
	"Metadata/model_settings.config": `<config><object id="3"><metadata key="extruder" value="2"/>
<part id="1" subtype="normal_part"><metadata key="name" value="Lid"/><metadata key="extruder" value="0"/></part><part id="1" subtype="modifier_part"/><part id="2" subtype="negative_part"/></object>
<object id="4"><part id="1" subtype="support_blocker"/><part id="2" subtype="normal_part"/></object></config>`,
	"Metadata/project_settings.config": `{"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF"]}`,
}

var prusa = files{
	rootPart: modelXML(plainSquare(1)+square(2, "", `slic3rpe:mmu_segmentation="8"`, ""), buildOne+`<item objectid="2"/>`),
	"Metadata/Slic3r_PE_model.config": `<config><object id="1">
<volume firstid="1" lastid="1"><metadata key="volume_type" value="ModelPart"/></volume>
<volume firstid="0" lastid="0"><metadata key="volume_type" value="SupportEnforcer"/></volume></object>
<object id="2"><volume firstid="1" lastid="1"><metadata key="modifier" value="1"/></volume></object></config>`,
	"Metadata/Slic3r_PE.config": "; extruder_colour = \"\";#0000FF\r\n; filament_colour = #FF0000;#00FF00\r\n",
}

func TestBambuProject(t *testing.T) {
	s := open(t, bambu)
	checkColors(t, s, faces(green, green, red, blue))
	if s.Nodes[0].Name != "Lid" {
		t.Errorf("the first part is called %q", s.Nodes[0].Name)
	}
}

func TestPrusaProject(t *testing.T) {
	s := open(t, prusa)
	checkColors(t, s, faces(red, blue))
	if places, _ := drawn(s); places[2].X != 0 || places[4].Y != 0 {
		t.Errorf("the wrong triangles are left: %v", places)
	}
}

func TestOneFilamentGivesNoColor(t *testing.T) {
	checkColors(t, open(t, prusa.with(rootPart, strings.Replace(prusa[rootPart], `"8"`, `"4"`, 1))), faces(plain, plain))
}

func TestCuraHelpersAreLeftOut(t *testing.T) {
	marked := func(id int, value string) string {
		return strings.Replace(plainSquare(id), "<mesh>", `<metadatagroup><metadata name="cura:anti_overhang_mesh">`+value+`</metadata></metadatagroup><mesh>`, 1)
	}
	checkColors(t, open(t, oneModel(marked(1, "False")+marked(2, "True"), buildOne+`<item objectid="2"/>`)), faces(plain, plain))
}

func TestMainFilament(t *testing.T) {
	for code, want := range map[string]filament{
		"4": 1, "8": 2, "0C": 3, "1c": 4, "2FC": 20,
		"04883":  2, // two of four quarters
		"0482":   2, // the half comes before the two quarters
		"884141": 1, // a half and a quarter against a quarter
		"3":      0, "?": 0,
	} {
		if got := mainFilament([]byte(code)); got != want {
			t.Errorf("%s: got %d, want %d", code, got, want)
		}
	}
}
