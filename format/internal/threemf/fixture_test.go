package threemf

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

const (
	rootPart = "3D/3dmodel.model"
	corners  = `<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="1" y="1" z="0"/>` +
		`<vertex x="0" y="1" z="0"/></vertices>`
	buildOne = `<item objectid="1"/>`
)

var (
	red, green, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}
	// plain is the colour that the tests report for a mesh without a material.
	plain color.NRGBA
)

// files holds an archive's parts by name.
type files map[string]string

func modelXML(resources, build string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources>` + resources + `</resources>
<build>` + build + `</build>
</model>`
}

func oneModel(resources, build string) files { return files{rootPart: modelXML(resources, build)} }

func (f files) with(name, content string) files {
	f = maps.Clone(f)
	f[name] = content
	return f
}

// square is an object of two triangles, with more attributes for it and for each of them.
func square(id int, object, first, second string) string {
	return fmt.Sprintf(`<object id="%d" %s><mesh>%s<triangles><triangle v1="0" v2="1" v3="2" %s/>`+
		`<triangle v1="0" v2="2" v3="3" %s/></triangles></mesh></object>`, id, object, corners, first, second)
}

func plainSquare(id int) string { return square(id, "", "", "") }

// assembly is an object with a component for each list of attributes.
func assembly(id int, components ...string) string {
	return fmt.Sprintf(`<object id="%d"><components><component %s/></components></object>`, id, strings.Join(components, "/><component "))
}

// strip is a PNG file of one row.
func strip(pixels ...color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, c := range pixels {
		picture.SetNRGBA(x, 0, c)
	}
	var file strings.Builder
	must(png.Encode(&file, picture))
	return file.String()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (f files) zip(method uint16) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		must(err)
		_, err = io.WriteString(part, f[name])
		must(err)
	}
	must(w.Close())
	return archive.Bytes()
}

func readBytes(data []byte) (*scene.Scene, []string, error) {
	src := source.FromBytes("test.3mf", data, source.Folder{})
	s, err := Read(src)
	if err == nil {
		err = src.FinishTextures(s)
	}
	return s, src.Warnings(), err
}

// open reads an archive that must give a valid scene, and one warning with each of the texts.
func open(t *testing.T, f files, warnings ...string) *scene.Scene {
	t.Helper()
	s, got, err := readBytes(f.zip(zip.Store))
	if err == nil {
		err = s.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(got, warnings, strings.Contains) {
		t.Errorf("got the warnings %q, want %q", got, warnings)
	}
	return s
}

// drawn returns the place and the colour, without texture, of every corner that is drawn.
func drawn(s *scene.Scene) (places []geom.Vec3, colors []color.NRGBA) {
	for _, in := range scene.NewPose(s).Instances {
		if s.Nodes[in.Node].Role == scene.Negative {
			continue
		}
		m := in.Mesh
		for _, v := range m.Indices {
			c := plain
			if len(m.Colors) > 0 {
				c = m.Colors[v]
			} else if m.Material != nil {
				c = linearRGB(m.Material.BaseColor[:3]).color()
			}
			places, colors = append(places, in.World.Point(m.Positions[v].Wide())), append(colors, c)
		}
	}
	return places, colors
}

// faces lists three corners of each colour.
func faces(colors ...color.NRGBA) (list []color.NRGBA) {
	for _, c := range colors {
		list = append(list, c, c, c)
	}
	return list
}

func checkColors(t *testing.T, s *scene.Scene, want []color.NRGBA) {
	t.Helper()
	if _, got := drawn(s); !slices.Equal(got, want) {
		t.Errorf("got the colours %v, want %v", got, want)
	}
}
