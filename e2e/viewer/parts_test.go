package viewer_test

import (
	"fmt"
	"image/color"
	"image/png"
	"os"
	"slices"
	"testing"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/scene"
)

// moved returns a mesh that has been moved along X.
func moved(m *scene.Mesh, x float32) *scene.Mesh {
	for i := range m.Positions {
		m.Positions[i].X += x
	}
	return m
}

// engine has a piston of 8 in a housing of 20, and to their right a bracket that lacks a triangle.
func engine() string {
	bracket := moved(scene.Cube(10), 30)
	bracket.Indices = bracket.Indices[3:]
	return "o Housing\n" + obj(scene.Cube(20)) + "o Piston\n" + obj(scene.Cube(8)) + "o quick bracket\n" + obj(bracket)
}

func orange(c color.RGBA) bool { return c.R > 150 && c.G < c.R-30 && c.B < c.G-20 }

func TestFindIsolateAndMeasureAPart(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("engine.obj", engine())
	s := f.view("engine.obj", "--view=front")
	s.waitStatus("Tab parts")
	s.Send("\tpis")
	s.WaitText("1 of 3")
	s.waitColor("the piston through its housing", orange)
	s.Send(ptytest.Enter + "Ii")
	s.WaitText("8 x 8 x 8")
	s.Send("i")
	alone := f.view("engine.obj", "--view=front", "--only=piston").waitStatus("hidden")
	face := covered(s.waitPicture(true, alone))
	s.Send("d")
	s.Click(face.Min.X, face.Min.Y)
	s.Click(face.Max.X-1, face.Min.Y)
	s.waitStatus("dx 8  dy 0  dz 0")

	s.Send("s")
	s.waitStatus("saved engine-1.png")
	file, err := os.Open(f.path("engine-1.png"))
	f.must(err)
	defer file.Close()
	shot, err := png.Decode(file)
	f.must(err)
	labelled := false
	for y := range shot.Bounds().Dy() / 4 {
		labelled = labelled || color.NRGBAModel.Convert(shot.At(shot.Bounds().Dx()/2, y)) == color.NRGBA{0x2b, 0x2e, 0x36, 0xff}
	}
	if got := s.quit(); got.flag("only") != "Piston" || !labelled {
		t.Errorf("it printed %s, and the screenshot has a label: %v", got, labelled)
	}
}

func TestClickHideGhostAndShowAll(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("engine.obj", engine())
	s := f.view("engine.obj", "--view=front")
	start := s.waitStatus("35 triangles")
	s.Send("X")
	s.waitStatus("first choose a part")
	box := covered(start)
	s.Click(box.Min.X+8, (box.Min.Y+box.Max.Y)/2)
	s.waitStatus("Housing")
	s.Send("X")
	s.waitStatus("1 part hidden")
	s.Send("U")
	s.waitPicture(true, start)

	s.Send("\tpiston" + ptytest.Enter + "G")
	s.waitPicture(false, start)
	s.Send("II" + ptytest.Esc)
	s.waitPicture(true, start)

	// In the list, q is a letter.
	s.Send("\tquick\x1b[3~")
	s.WaitText("hidden")
	s.Send(ptytest.Enter)
	if got := s.quit(); got.flag("hide") != "#2" {
		t.Errorf("it printed %s", got)
	}
}

func TestFaultsNameTheirPart(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("engine.obj", engine())
	s := f.view("engine.obj", "--watch")
	s.Send("fi")
	s.waitStatus("3 open  in quick bracket")
	s.WaitText("quick bracket: 3 open edges")
	s.Send("\t")
	s.WaitText("faulty")
	s.Send("brack" + ptytest.Enter + "X")
	s.waitStatus("no faulty edges")
	// What is hidden stays so when the file is saved again.
	f.write("engine.obj", engine()+"\n")
	s.waitStatus("reloaded")
	s.Send("ii")
	s.waitStatus("no faulty edges")
}

// plates returns a slicer's project with a cube of 10 on its first plate and one of 20 on its second.
func plates() string {
	var objects, settings string
	for i, cube := range []*scene.Mesh{moved(scene.Cube(10), 100), moved(scene.Cube(20), 400)} {
		objects += fmt.Sprintf(`<object id="%d"><mesh><vertices>`, i+1)
		for _, p := range cube.Positions {
			objects += fmt.Sprintf(`<vertex x="%g" y="%g" z="%g"/>`, p.X, p.Y, p.Z)
		}
		objects += "</vertices><triangles>"
		for corners := range slices.Chunk(cube.Indices, 3) {
			objects += fmt.Sprintf(`<triangle v1="%d" v2="%d" v3="%d"/>`, corners[0], corners[1], corners[2])
		}
		objects += "</triangles></mesh></object>"
		settings += fmt.Sprintf(`<plate><metadata key="plater_id" value="%d"/><model_instance><metadata key="object_id" value="%[1]d"/>
			<metadata key="instance_id" value="0"/></model_instance></plate>`, i+1)
	}
	return zipped(map[string]string{
		"3D/3dmodel.model": `<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>` + objects +
			`</resources><build><item objectid="1"/><item objectid="2"/></build></model>`,
		"Metadata/model_settings.config": "<config>" + settings + "</config>",
	})
}

func TestPlatesShowOneAtATime(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("a.3mf", plates())
	s := f.view("a.3mf")
	s.waitStatus("plate 1/2  Plate 1  10 x 10 x 10 mm")
	s.Send("\t\tall")
	s.waitStatus("all plates")
	s.Send(ptytest.Esc)
	s.waitStatus("plate 1/2")
	s.Send("P")
	s.waitStatus("plate 2/2  Plate 2  20 x 20 x 20 mm")
	s.WaitFor("a filled picture", func(now ptytest.Screen) bool { return covered(now).Dy() >= 18 })
	if got := s.quit(); got.flag("plate") != "2" {
		t.Errorf("it printed %s", got)
	}
}
