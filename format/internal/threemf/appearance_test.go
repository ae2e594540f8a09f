package threemf

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/scene"
)

const (
	swatches = `<basematerials id="5"><base name="R &amp; D" displaycolor="#FF000000"/><base name="Sea" displaycolor="#0000ff"/>` +
		`</basematerials>
<m:colorgroup id="6"><m:color color="#FF0000"/><m:color color="#00FF0080"/><m:color color="#0000FFFF"/></m:colorgroup>
<m:compositematerials id="7" matid="5" matindices="0 1"><m:composite values="0.2 0.2"/></m:compositematerials>`
	decal = `<m:texture2d id="8" path="/3D/t.png" tilestyleu="mirror" tilestylev="clamp" filter="nearest"/>
<m:texture2dgroup id="9" texid="8"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>`
	layers = `<m:multiproperties id="10" pids="5 9"><m:multi pindices="1 0"/><m:multi pindices="1 1"/></m:multiproperties>
<m:multiproperties id="11" pids="5 6"><m:multi pindices="1 1"/><m:multi pindices="1"/></m:multiproperties>
<m:multiproperties id="12" pids="6 9" blendmethods="multiply"><m:multi pindices="0 0"/><m:multi pindices="2 1"/></m:multiproperties>`
)

func painted(object, first, second string) files {
	return oneModel(swatches+decal+layers+square(1, object, first, second), buildOne).with("3D/t.png", strip(red, color.NRGBA{}))
}

var (
	textured = painted(`pid="7"`, `pid="9" p1="0" p2="1" p3="1"`, "")
	layered  = painted(`pid="10"`, `p1="0" p2="1" p3="1"`, `pid="11" p1="0"`)
)

func TestColors(t *testing.T) {
	const half = 188 // of the light, in sRGB
	for name, c := range map[string]struct {
		object, first, second string
		want                  []color.NRGBA
		vertices              int
	}{
		"none":           {"", "", "", faces(plain, plain), 4},
		"object":         {`pid="5" pindex="1"`, "", "", faces(blue, blue), 4},
		"all the same":   {"", `pid="6" p1="1"`, `pid="6" p1="1"`, faces(green, green), 4},
		"object's group": {`pid="5" pindex="1"`, `p1="0"`, "", faces(red, blue), 6},
		"materials":      {"", `pid="5" p1="0" p2="1" p3="1"`, `pid="5" p1="1"`, faces(red, blue), 6},
		"corners": {`pid="6"`, `p1="0" p2="1" p3="2"`, `p1="0" p2="2" p3="1"`, []color.NRGBA{red, green, blue, red, blue, green},
			4},
		"partly":          {"", "", `pid="6" p1="2"`, faces(plain, blue), 6},
		"composite":       {`pid="7"`, "", "", faces(color.NRGBA{half, 0, half, 255}, color.NRGBA{half, 0, half, 255}), 4},
		"layers":          {`pid="11"`, `p1="0"`, `p1="1"`, faces(color.NRGBA{0, half, half - 1, 255}, red), 6},
		"tinted pictures": {`pid="12"`, `p1="0" p2="1" p3="1"`, `p1="0" p2="1" p3="0"`, []color.NRGBA{red, blue, blue, red, blue, red}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, painted(c.object, c.first, c.second))
			checkColors(t, s, c.want)
			vertices := 0
			for _, m := range s.Nodes[0].Meshes {
				vertices += len(m.Positions)
			}
			if vertices != c.vertices {
				t.Errorf("got %d vertices, want %d", vertices, c.vertices)
			}
		})
	}
}

func TestMaterialKeepsItsName(t *testing.T) {
	if m := open(t, painted(`pid="5"`, "", "")).Nodes[0].Meshes[0].Material; m.Name != "R & D" || m.BaseColor[3] != 1 {
		t.Errorf("got %+v", m)
	}
}

func TestTexture(t *testing.T) {
	m := open(t, textured).Nodes[0].Meshes[0]
	if want := []scene.UV{{V: 1}, {U: 1, V: 0.75}, {U: 1, V: 0.75}}; !slices.Equal(m.UVs[0], want) {
		t.Errorf("got %v, want %v", m.UVs[0], want)
	}
	if got := m.Material.BaseColorMap; got.WrapU != scene.Mirror || got.WrapV != scene.Clamp || !got.Nearest ||
		got.Texture.Image.NRGBAAt(0, 0) != red {
		t.Errorf("got %+v", got)
	}
}

func TestMaterialShowsThroughAClearLayer(t *testing.T) {
	pixels := open(t, layered).Nodes[0].Meshes[0].Material.BaseColorMap.Texture.Image
	if left, right := pixels.NRGBAAt(0, 0), pixels.NRGBAAt(1, 0); left != red || right != blue {
		t.Errorf("got %v and %v", left, right)
	}
}

func TestFaultsInAppearanceOnlyWarn(t *testing.T) {
	checkColors(t, open(t, painted(`pid="5"`, `p1="2"`, `pid="99" p1="0"`), "triangle 0 of object 1"), faces(plain, plain))
	missing := files{rootPart: layered[rootPart]}
	if _, colors := drawn(open(t, missing, `texture "t.png": not found`)); colors[0] != blue {
		t.Errorf("without its picture, the layered triangle is %v", colors[0])
	}
	whole := layered["3D/t.png"]
	open(t, layered.with("3D/t.png", whole[:len(whole)-20]), `texture "t.png"`)
	open(t, textured.with(rootPart, strings.Replace(textured[rootPart], "#0000ff", "navy", 1)), `"navy" is not a colour`)
}
