package threemf

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

var nested = oneModel(
	plainSquare(1)+assembly(2, `objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"`, `objectid="1"`),
	`<item objectid="2" transform="2 0 0 0 2 0 0 0 2 0 0 5"/>`)

var production = files{
	"_rels/.rels": `<Relationships><Relationship Target="/t.png" Type="x/thumbnail"/>` +
		`<Relationship Target="/3D/Main.model" Type="x/3dmodel"/></Relationships>`,
	"3D/Main.model": modelXML(assembly(1, `p:path="/3D/caf%C3%A9.model" objectid="1"`), buildOne+
		`<item prod:path="B.MODEL" objectid="1"/>`),
	"3D/café.model": modelXML(plainSquare(2)+assembly(1, `objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 7"`), buildOne),
	`3D\b.model`:    modelXML(plainSquare(1), ""),
	rootPart:        "unused",
}

func TestComponentsShareOneMesh(t *testing.T) {
	s := open(t, nested)
	if len(s.Nodes) != 3 || s.Nodes[1].Meshes[0] != s.Nodes[2].Meshes[0] || s.Up != geom.Z {
		t.Errorf("got %+v", s)
	}
	if places, _ := drawn(s); len(places) != 12 || places[1] != geom.V(20, 2, 5) || places[7] != geom.V(2, 0, 5) {
		t.Errorf("the corners are at %v", places)
	}
}

func TestPartsHaveTheirOwnIDs(t *testing.T) {
	if places, _ := drawn(open(t, production)); len(places) != 12 || places[0].Z != 7 || places[6].Z != 0 {
		t.Errorf("the corners are at %v", places)
	}
}

func TestUnits(t *testing.T) {
	for attribute, want := range map[string]string{``: "mm", `unit="inch"`: "in", `unit="Micron"`: "µm", `unit="meter"`: "m"} {
		if s := open(t, files{rootPart: strings.Replace(nested[rootPart], `unit="millimeter"`, attribute, 1)}); s.Unit != want {
			t.Errorf("%s: got %q, want %q", attribute, s.Unit, want)
		}
	}
}

func TestFarModelKeepsItsDetail(t *testing.T) {
	far := strings.NewReplacer(`x="0"`, `x="5000000.001"`, `x="1"`, `x="5000000.002"`).Replace(plainSquare(1))
	if places, _ := drawn(open(t, oneModel(far, buildOne))); places[1].Sub(geom.V(5000000.002, 0, 0)).Len() > 1e-6 {
		t.Errorf("the corners are at %v", places)
	}
}

func TestSpellingMakesNoDifference(t *testing.T) {
	clean := nested[rootPart]
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"mark":     "\ufeff" + clean,
		"UTF-16":   utf16,
		"quotes":   strings.ReplaceAll(clean, `"`, `'`),
		"spacing":  strings.NewReplacer(`="`, " =\r\n\t\" ", "/>", " />\r\n").Replace(strings.Replace(clean, `unit="millimeter"`, "", 1)),
		"end tags": strings.ReplaceAll(clean, `z="0"/>`, `z="0"></vertex>`),
		"order":    strings.NewReplacer(`x="1" y="0"`, `y="0" x="+1.0e0"`, `v2="1" v3="2"`, `v3="2" v2="1"`).Replace(clean),
		"prefixes": strings.NewReplacer("<mesh", "<c:mesh", "</mesh", "</c:mesh", "<vertex", "<c:vertex").Replace(clean),
		"comments": strings.ReplaceAll(clean, "<vertex ", `<!-- <vertex x="9"/> --><![CDATA[<vertex>]]><vertex `),
		"foreign": strings.Replace(clean, "<resources>",
			`<resources><s:slicestack id="9"><s:vertices><s:vertex x="1" y="2"/></s:vertices></s:slicestack>`, 1),
		"long": strings.ReplaceAll(clean, "<vertex ", `<vertex note="`+strings.Repeat(">", chunkSize+1)+`" `),
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := open(t, files{rootPart: text}), open(t, nested); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestWhatIsNotShownInFullWarns(t *testing.T) {
	open(t, oneModel(plainSquare(1), ""), "the build is empty")
	open(t, files{rootPart: strings.Replace(nested[rootPart], "<model", `<model xmlns:v="urn:voxels" requiredextensions="v"`, 1)},
		"urn:voxels")
	open(t, oneModel(plainSquare(2)+`<object id="1"><bo:booleanshape objectid="2"/></object>`, buildOne), "boolean")
	lattice := open(t, oneModel(`<object id="1"><mesh>`+corners+
		`<b:beamlattice><b:beams><b:beam v1="0" v2="2"/></b:beams></b:beamlattice></mesh></object>`, buildOne), "beams")
	if m := lattice.Nodes[0].Meshes[0]; m.Kind != scene.Lines || !slices.Equal(m.Indices, []uint32{0, 2}) {
		t.Errorf("the lattice is %+v", m)
	}
}

// tower is levels of objects that each hold the one below so many times.
func tower(levels, times int) files {
	var resources strings.Builder
	for id := 2; id <= levels; id++ {
		resources.WriteString(assembly(id, slices.Repeat([]string{fmt.Sprintf(`objectid="%d"`, id-1)}, times)...))
	}
	return oneModel(plainSquare(1)+resources.String(), fmt.Sprintf(`<item objectid="%d"/>`, levels))
}

// rawArchive holds a root part whose header need not be true.
func rawArchive(header zip.FileHeader, content string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	header.Name, header.CompressedSize64 = rootPart, uint64(len(content))
	part, err := w.CreateRaw(&header)
	must(err)
	_, err = part.Write([]byte(content))
	must(errors.Join(err, w.Close()))
	return archive.Bytes()
}

func TestRefusalsNamePlaceAndCause(t *testing.T) {
	good := nested[rootPart]
	edited := func(old, replacement string) []byte {
		return files{rootPart: strings.Replace(good, old, replacement, 1)}.zip(zip.Deflate)
	}
	for want, data := range map[string][]byte{
		fmt.Sprintf(`3D/3dmodel.model, line 3, byte %d: x of <vertex> is "one"`, strings.Index(good, `<vertex x="1"`)): edited(`x="1"`,
			`x="one"`),

		"<vertex> lacks z": edited(`z="0"`, ""),
		"index 4 is out of range: the number of vertices is 4": edited(`v3="3"`, `v3="4"`),
		`v1 of <triangle> is "-1"`:                             edited(`v1="0"`, `v1="-1"`),
		"not 12 numbers":                                       edited(" 0 0 5", ""),
		"finite numbers":                                       edited(" 0 0 5", " 0 0 nan"),
		`attributes of "vertex" are malformed`:                 edited(`x="1"`, `x=1`),
		"elements still open":                                  edited("</model>", ""),
		"the build uses object 3":                              edited(`<item objectid="2"`, `<item objectid="3"`),
		"object 2 contains itself":                             edited(`objectid="1"`, `objectid="2"`),
		`"/gone.model" is missing`:                             edited("<item", `<item p:path="/gone.model"`),
		"secure content": edited("<model",
			`<model xmlns:s="http://schemas.microsoft.com/3dmanufacturing/securecontent/2019/04" requiredextensions="s"`),
		`root element is "html"`:               files{rootPart: "<html></html>"}.zip(zip.Store),
		"no 3MF model part":                    files{"a.stl": ""}.zip(zip.Store),
		`holds "a.3mf"`:                        files{"a.3mf": ""}.zip(zip.Store),
		"the build has no triangles":           oneModel("", "").zip(zip.Store),
		"sliced plate":                         oneModel("", "").with("Metadata/plate_1.gcode", "G28").zip(zip.Store),
		"model_settings.config, line 1":        nested.with("Metadata/model_settings.config", "<config><object").zip(zip.Store),
		"limit of 2000000 instances":           tower(60, 10).zip(zip.Store),
		"instances: it unpacks past the limit": tower(7, 10).zip(zip.Store),
		"limit of 4096 nested components":      tower(5000, 1).zip(zip.Store),
		"limit of 200000000 triangles": tower(7, 10).with(rootPart, strings.Replace(tower(7, 10)[rootPart], "<triangles>",
			"<triangles>"+strings.Repeat(`<triangle v1="0" v2="1" v3="2"/>`, 200), 1)).zip(zip.Store),
		"unpacks past the limit":    rawArchive(zip.FileHeader{UncompressedSize64: 3 << 30}, good),
		"damaged: zip: not a valid": rawArchive(zip.FileHeader{UncompressedSize64: 100}, good),
		"checksum":                  rawArchive(zip.FileHeader{UncompressedSize64: uint64(len(good)), CRC32: 1}, good),
		"password":                  rawArchive(zip.FileHeader{Flags: 1}, good),
		"compression method 9":      rawArchive(zip.FileHeader{Method: 9}, good),
		"cut short":                 nested.zip(zip.Store)[:300],
	} {
		if _, _, err := readBytes(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancelStopsALargePart(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reached float64
	data := oneModel(terrain(1, 150, false), buildOne).zip(zip.Store)
	_, err := Read(source.New(ctx,
		source.Input{Data: source.InMemory(data), Progress: func(fraction float64) { reached = fraction; cancel() }}))
	if !errors.Is(err, context.Canceled) || reached <= 0 || reached > 0.5 {
		t.Errorf("got %v at %v", err, reached)
	}
}

func samples() []files { return []files{nested, production, layered, textured, bambu, prusa} }

func TestEveryPrefixIsRefused(t *testing.T) {
	for _, sample := range samples() {
		whole := sample.zip(zip.Deflate)
		for n := range whole {
			if _, _, err := readBytes(whole[:n]); err == nil {
				t.Fatalf("the first %d of %d bytes open", n, len(whole))
			}
		}
		for name, text := range sample {
			for n := 0; n < len(text) && strings.HasSuffix(text, ">"); n++ {
				if _, _, err := readBytes(sample.with(name, text[:n]).zip(zip.Store)); err == nil {
					t.Fatalf("it opens with the first %d of %d bytes of %s", n, len(text), name)
				}
			}
		}
	}
}

func checkSound(t *testing.T, data []byte) {
	s, _, err := readBytes(data)
	if err != nil {
		return
	}
	for _, node := range s.Nodes {
		for _, m := range node.Meshes {
			m.DropBroken()
		}
	}
	if err := s.Validate(); err != nil && !errors.Is(err, scene.ErrLimit) && !strings.Contains(err.Error(), "transform") {
		t.Fatal(err)
	}
}

func FuzzArchive(f *testing.F) {
	for _, sample := range samples() {
		f.Add(sample.zip(zip.Deflate))
	}
	f.Fuzz(checkSound)
}

// FuzzPart changes one part of a sample, which the checksums would keep FuzzArchive from.
func FuzzPart(f *testing.F) {
	for i, sample := range samples() {
		for name, text := range sample {
			f.Add(uint8(i), name, text)
		}
	}
	f.Fuzz(func(t *testing.T, sample uint8, name, text string) {
		if all := samples(); int(sample) < len(all) && all[sample][name] != "" {
			checkSound(t, all[sample].with(name, text).zip(zip.Store))
		}
	})
}
