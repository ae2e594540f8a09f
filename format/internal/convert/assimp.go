package convert

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image/color"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

var assimp = &Program{
	Name: "assimp", Output: "glb", NamesPictures: true, install: "assimp-utils (Debian, Ubuntu) or assimp (Homebrew, others)",
	time: 30 * time.Second, memory: 1 << 30, run: runAssimp, mend: mendAssimp,
}

func runAssimp(c *conversion) error {
	lines, err := c.execute("export", c.from, c.to, "-fglb2", "-l")
	if err != nil {
		if slices.Contains(lines, "Failed to write file") { // mostly with no cause after it
			err = errors.New("it read the file, but failed to write it as glTF")
		}
		return explain(err, lines, "ERROR: Failed to load file: ", "ERROR: ")
	}
	for _, line := range lines { // a scene goes on without the files that it cannot read
		if cause := explain(nil, []string{line}, "Failed to read external file ", "Unable to load external file: "); cause != nil {
			c.src.Warnf("left out %s, which is missing or lies outside the model's folder", source.Quote(cause.Error()))
		}
	}
	return hideSpecularGlossiness(c.to)
}

// hideSpecularGlossiness renames that extension in a GLB file, so that it is passed over. assimp
// adds it to materials that it also describes in the usual way, and leaves their opacity out of it.
func hideSpecularGlossiness(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	var header [20]byte                 // ends with the length and the type of the JSON chunk
	_, _ = io.ReadFull(file, header[:]) // the reader reports a file that is cut short
	text, err := io.ReadAll(io.LimitReader(file, int64(binary.LittleEndian.Uint32(header[12:]))))
	if err != nil {
		return err
	}
	text = bytes.ReplaceAll(text, []byte(`"KHR_materials_pbrSpecularGlossiness"`), []byte(`"OFF_materials_pbrSpecularGlossiness"`))
	_, err = file.WriteAt(text, int64(len(header)))
	return err
}

// mendAssimp undoes what every scene has from its way through assimp and glTF. Above all,
// assimp copies colours unchanged, and glTF takes for linear light what the file meant as sRGB.
func mendAssimp(c *conversion, s *scene.Scene) {
	head := strings.ToLower(string(c.data[:min(len(c.data), 2048)]))
	isLinear := strings.Contains(head, "blender") // it writes its materials in linear light, as in an MTL file
	materials, colors := map[*scene.Material]bool{}, map[*color.NRGBA]bool{}
	for _, m := range source.Meshes(s) {
		if m.Material != nil && c.format != "NFF" && isInvented(m.Material) { // NFF's own materials get such a name too
			m.Material = nil
		}
		if m.Material != nil && !materials[m.Material] {
			materials[m.Material] = true
			mendMaterial(m.Material, isLinear)
		}
		if len(m.Colors) > 0 && !colors[&m.Colors[0]] {
			colors[&m.Colors[0]] = true
			unencode(m.Colors)
		}
		if c.format == "DXF" && !slices.ContainsFunc(m.Colors, func(c color.NRGBA) bool { return c.A != dxfNoColor }) {
			m.Colors = nil
		}
		assemble.Paint(m, nil) // it fills unused vertex colours with black
	}
	restoreOpacity(c, slices.Collect(maps.Keys(materials)))
}

// dxfNoColor is the alpha of the grey that assimp gives to a DXF entity without a colour.
const dxfNoColor = 153

// inventedNames are those of the materials that assimp gives to meshes that have none.
var inventedNames = []string{"DefaultMaterial", "%%%DEFAULT", "<IFCDefault>", "LWODefaultSurface", "SkeletonMaterial"}

// isInvented also asks for plain grey, as a file that assimp once wrote may have kept the name for a look of its own.
func isInvented(m *scene.Material) bool {
	hasMap := slices.ContainsFunc(m.Maps(), func(m *scene.Map) bool { return m != nil })
	isClear := m.BaseColor[3] > 0 && m.BaseColor[3] < 1
	return slices.Contains(inventedNames, m.Name) && isGrey(m.BaseColor) && !isClear && !hasMap
}

func isGrey(c [4]float32) bool { return c[0] == c[1] && c[1] == c[2] }

// restoreOpacity converts the model again, to an MTL file, if a material may have lost its opacity on the way to glTF.
// assimp never says there that a texture's alpha is opacity, and 6.0 resets the opacity of a material with a specular colour.
func restoreOpacity(c *conversion, materials []*scene.Material) {
	hasAlpha := func(m *scene.Material) bool { return m.BaseColorMap != nil && !m.BaseColorMap.Texture.Image.Opaque() }
	doubtful := map[string][]*scene.Material{}
	for _, m := range materials {
		if m.AlphaMode == scene.Blend && m.BaseColor[3] == 1 || m.AlphaMode == scene.Opaque && hasAlpha(m) {
			doubtful[m.Name] = append(doubtful[m.Name], m)
		}
	}
	if len(doubtful) == 0 {
		return
	}
	_, err := c.execute("export", c.from, filepath.Join(c.box.Dir, "opacity.obj"), "-fobj")
	text, readErr := os.ReadFile(filepath.Join(c.box.Dir, "opacity.mtl"))
	if err := cmp.Or(err, readErr); err != nil {
		c.src.Warnf("its materials are shown opaque, as assimp did not pass on their opacity: %v", source.Cause(err))
	}
	var current []*scene.Material
	for line := range strings.Lines(string(text)) {
		keyword, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if keyword == "newmtl" {
			current = doubtful[value]
		}
		opacity, _ := strconv.ParseFloat(value, 32)
		for _, m := range current {
			switch {
			case keyword == "d" && opacity > 0:
				m.BaseColor[3] = source.Unit(float32(opacity))
			case keyword == "map_d":
				m.AlphaMode = scene.Blend
			}
		}
	}
}

func mendMaterial(m *scene.Material, isLinear bool) {
	m.SingleSided = false // assimp writes glTF's default where the file says nothing
	if !isLinear {
		for i := range 3 {
			m.BaseColor[i] = srgb.Decode(source.Byte(float64(m.BaseColor[i])))
			m.Emissive[i] = srgb.Decode(source.Byte(float64(m.Emissive[i])))
		}
	}
	if c := &m.BaseColor; m.BaseColorMap != nil && isGrey(*c) { // a grey beside a texture is an exporter's default
		c[0], c[1], c[2] = 1, 1, 1
	}
	if m.BaseColor[3] == 0 { // exporters disagree on which end of transparency is opaque, and none means a surface to vanish
		m.BaseColor[3], m.AlphaMode = 1, scene.Opaque
	}
}

// unencode takes back the sRGB encoding that the glTF reader gave to colours that already had it.
func unencode(colors []color.NRGBA) {
	undo := func(v uint8) uint8 { return source.Byte(float64(srgb.Decode(v))) }
	for i, c := range colors {
		colors[i] = color.NRGBA{undo(c.R), undo(c.G), undo(c.B), c.A}
	}
}
