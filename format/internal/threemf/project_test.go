package threemf

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// bambu uses one mesh as a part and as a modifier, as the slicer does with equal shapes.
var bambu = files{
	rootPart: modelXML(assembly(3, `p:path="/3D/o.model" objectid="1"`, `p:path="/3D/o.model" objectid="1"`,
		`p:path="/3D/o.model" objectid="2"`)+
		assembly(4, `p:path="/3D/o.model" objectid="2"`, `p:path="/3D/o.model" objectid="1"`), `<item objectid="3"/><item objectid="4"/>`),
	"3D/o.model": modelXML(plainSquare(1)+square(2, "", "", `paint_color="0C"`), ""),
	"Metadata/model_settings.config": `<config><object id="3"><metadata key="extruder" value="2"/>
<part id="1" subtype="normal_part"><metadata key="name" value="Lid"/><metadata key="extruder" value="0"/></part>` +
		`<part id="1" subtype="modifier_part"/><part id="2" subtype="negative_part"/></object>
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
	checkTree(t, s, "Object 3, Object 3/Lid, Object 3/-Object 2, Object 2")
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
		return strings.Replace(plainSquare(id), "<mesh>", `<metadatagroup><metadata name="cura:anti_overhang_mesh">`+value+
			`</metadata></metadatagroup><mesh>`, 1)
	}
	checkColors(t, open(t, oneModel(marked(1, "False")+marked(2, "True"), buildOne+`<item objectid="2"/>`)), faces(plain, plain))
}

// checkTree wants each node's path, with a minus before a negative part and a plus before a support.
func checkTree(t *testing.T, s *scene.Scene, want string) {
	t.Helper()
	var paths []string
	for _, node := range s.Nodes {
		path := [...]string{scene.Negative: "-", scene.Support: "+"}[node.Role] + node.Name
		if node.Parent != scene.Root {
			path = paths[node.Parent] + "/" + path
		}
		paths = append(paths, path)
	}
	if got := strings.Join(paths, ", "); got != want {
		t.Errorf("the nodes are %s, want %s", got, want)
	}
}

func TestPartsAndRoles(t *testing.T) {
	cura := func(id int, settings ...string) string {
		group := "<metadatagroup>"
		for pair := range slices.Chunk(settings, 2) {
			group += fmt.Sprintf(`<metadata name="cura:%s">%s</metadata>`, pair[0], pair[1])
		}
		return strings.Replace(plainSquare(id), "<mesh>", group+"</metadatagroup><mesh>", 1)
	}
	hollow := []string{"cutting_mesh", "True", "wall_thickness", "0", "top_bottom_thickness", "0.0", "infill_sparse_density", "0"}
	volumes := func(list string) files {
		return oneModel(square(1, `name="Box"`, "", ""), buildOne).with("Metadata/Slic3r_PE_model.config", `<c><object id="1">`+list+
			`</object></c>`)
	}
	const cutter = `<metadata key="volume_type" value="NegativeVolume"/><metadata key="name" value="Hole"/></volume>`
	for want, f := range map[string]files{
		"Object 3, Object 3/Arm, Object 3/+Object 2": oneModel(
			square(1, `name="Arm"`, "", "")+square(2, `type="support"`, "", "")+
				assembly(3, `objectid="1"`, `objectid="2"`), `<item objectid="3"/>`),
		"Object 2": oneModel(plainSquare(1)+plainSquare(2),
			`<item objectid="1" printable="0"/><item objectid="2" printable="1"/>`),
		"Box, Box/Volume 1, Box/-Hole": volumes(`<volume firstid="1" lastid="1">` + cutter),
		"Box, Box/-Hole":               volumes(`<volume firstid="0" lastid="1">` + cutter),
		"Object 1, -Object 2, +Object 4": oneModel(plainSquare(1)+cura(2, hollow...)+cura(3, hollow[:6]...)+cura(4, "support_mesh", "True"),
			buildOne+`<item objectid="2"/><item objectid="3"/><item objectid="4"/>`),
	} {
		checkTree(t, open(t, f), want)
	}
	checkTree(t, open(t, oneModel(plainSquare(1), `<item objectid="1" printable="0"/>`), "not printable"), "Object 1")
}

func TestVerticesKeepTheirIndices(t *testing.T) {
	for _, f := range []files{oneModel(plainSquare(1), buildOne), paintedSquare("8", "00083")} {
		m := open(t, f).Nodes[0].Meshes[0]
		var ids []uint32
		for _, v := range m.Indices {
			ids = append(ids, m.VertexIDs[v])
		}
		if !slices.Equal(ids, []uint32{0, 1, 2, 0, 2, 3}) {
			t.Errorf("the corners have the IDs %v", ids)
		}
	}
}

func TestPlates(t *testing.T) {
	plate := func(number int, name string, object, instance int) string {
		return fmt.Sprintf(`<plate><metadata key="plater_id" value="%d"/><metadata key="plater_name" value="%s"/><model_instance>
			<metadata key="object_id" value="%d"/><metadata key="instance_id" value="%d"/></model_instance></plate>`+
			``, number, name, object, instance)
	}
	bed := func(x, y float64) []geom.Vec3 {
		return []geom.Vec3{{X: x, Y: y}, {X: x + 100, Y: y}, {X: x, Y: y + 50}}
	}
	model := oneModel(plainSquare(1)+plainSquare(2), buildOne+`<item objectid="1" printable="0"/><item objectid="2"/>`+buildOne)
	got := open(t, model.with("Metadata/project_settings.config", `{"printable_area":["0x0","100x0","0x50"]}`).
		with("Metadata/model_settings.config", "<c>"+plate(2, "Lids", 1, 2)+plate(1, "", 2, 0)+plate(3, "", 1, 0)+"</c>")).Plates
	want := []scene.Plate{
		{Name: "Plate 1", Nodes: []int{1}, Bed: bed(0, 0)},
		{Name: "Lids", Nodes: []int{2}, Bed: bed(120, 0)},
		{Name: "Plate 3", Nodes: []int{0}, Bed: bed(0, -60)},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the plates are %v, want %v", got, want)
	}
	got = open(t, model.with("Metadata/Slic3r_PE.config", "; bed_shape = 0x0,100x0,0x50\r\n")).Plates
	if want := []scene.Plate{{Name: "Plate 1", Nodes: []int{0, 1, 2}, Bed: bed(0, 0)}}; !reflect.DeepEqual(got, want) {
		t.Errorf("PrusaSlicer's plates are %v, want %v", got, want)
	}
}

func TestFilamentCodes(t *testing.T) {
	for code, want := range map[string]filament{"4": 1, "8": 2, "0C": 3, "1c": 4, "EC": 17, "2FC": 20, "?": 0} {
		if got := new(paintTrees).decode(&paintCode{digits: []byte(code)}, 0).filament(); got != want {
			t.Errorf("%s: got %d, want %d", code, got, want)
		}
	}
	if got := new(paintTrees).decode(&paintCode{[]byte("12EC"), true}, 0).filament(); got != 17+0x12 {
		t.Errorf("PrusaSlicer's long code gives %d", got)
	}
}

func paintedSquare(first, second string) files {
	return oneModel(square(1, "", `paint_color="`+first+`"`, `paint_color="`+second+`"`), buildOne).
		with("Metadata/project_settings.config", `{"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]}`)
}

// paintAtRandom divides a triangle as a slicer does. It returns the code, and notes the colour at the middle of each leaf.
func paintAtRandom(random *rand.Rand, corners [3]geom.Vec3, depth int, colors map[geom.Vec3]color.NRGBA) (code string) {
	if depth == 0 {
		f := random.IntN(4)
		colors[corners[0].Add(corners[1]).Add(corners[2]).Scale(1.0/3)] = [...]color.NRGBA{red, red, green, blue}[f]
		return [...]string{"0", "4", "8", "0C"}[f]
	}
	sides, first := 1+random.IntN(3), random.IntN(3)
	if sides == 3 {
		first = 0
	}
	a, b, c := corners[first], corners[(first+1)%3], corners[(first+2)%3]
	ab, bc, ca := a.Lerp(b, 0.5), b.Lerp(c, 0.5), c.Lerp(a, 0.5)
	for _, child := range [...][][3]geom.Vec3{
		1: {{a, b, bc}, {bc, c, a}},
		2: {{a, ab, ca}, {ab, b, ca}, {b, c, ca}},
		3: {{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}},
	}[sides] {
		code += paintAtRandom(random, child, depth-1, colors)
	}
	return code + fmt.Sprintf("%X", first<<2|sides)
}

func TestPaintFinerThanATriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 4 {
		want := map[geom.Vec3]color.NRGBA{}
		code := paintAtRandom(random, [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}, 3, want) // in barycentric coordinates
		m := open(t, paintedSquare(code, "8")).Nodes[0].Meshes[0]
		picture := m.Material.BaseColorMap.Texture.Image
		texel := func(triangle int, at geom.Vec3) color.NRGBA {
			var u, v float64
			for k, weight := range [...]float64{at.X, at.Y, at.Z} {
				uv := m.UVs[0][m.Indices[3*triangle+k]]
				u, v = u+weight*float64(uv.U), v+weight*float64(uv.V)
			}
			return picture.NRGBAAt(int(u*float64(picture.Rect.Dx())), int(v*float64(picture.Rect.Dy())))
		}
		for at, c := range want {
			if got := texel(0, at); got != c {
				t.Fatalf("%s: the colour at %v is %v, want %v", code, at, got, c)
			}
		}
		if m.Count() != 2 || m.Colors[m.Indices[0]] != white || m.Colors[m.Indices[3]] != green || texel(1, geom.V(0, 1, 0)) != white {
			t.Fatalf("%d triangles have the colours %v", m.Count(), m.Colors)
		}
	}
}

func TestChartsKeepTheShapeOfSlivers(t *testing.T) {
	sliver := paintedSquare("00083", "00083")
	m := open(t, sliver.with(rootPart, strings.ReplaceAll(sliver[rootPart], `y="1"`, `y="0.01"`))).Nodes[0].Meshes[0]
	size := m.Material.BaseColorMap.Texture.Image.Rect.Size()
	var densities []float64
	for k := range 3 {
		a, b := m.Indices[k], m.Indices[(k+1)%3]
		texels := math.Hypot(float64(m.UVs[0][a].U-m.UVs[0][b].U)*float64(size.X), float64(m.UVs[0][a].V-m.UVs[0][b].V)*float64(size.Y))
		densities = append(densities, texels/m.Positions[a].Sub(m.Positions[b]).Len())
	}
	if slices.Max(densities) > 1.01*slices.Min(densities) {
		t.Errorf("its edges have %v texels a unit", densities)
	}
}
