package format

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Each fixture holds this one splat. No two of its numbers are alike, so that a wrong order shows.
var (
	splatCenter = geom.Vec3f{X: 1.5, Y: -2, Z: 0.25}
	theSplat    = scene.Gaussian{
		Scale: geom.V(math.Exp(-1), math.Exp(-2), math.Exp(-3)).Narrow(), Rotation: [4]float32{0.1, -0.5, 0.7, 0.5},
		Color: [3]float32{0.8, 0.4, 0.2}, Opacity: 0.6, Harmonics: [45]float32{0.1, 0.2, 0.3, -0.4, -0.5, -0.6, 0.7, 0.8, 0.9},
	}
	splatDC = []float32{0.3 / scene.HarmonicDC, -0.1 / scene.HarmonicDC, -0.3 / scene.HarmonicDC}
)

func packed(values ...any) string {
	var out []byte
	for _, v := range values {
		out, _ = binary.Append(out, binary.LittleEndian, v)
	}
	return string(out)
}

// bytesOf returns each value times scale, plus offset.
func bytesOf(values []float32, scale, offset float32) (out []byte) {
	for _, v := range values {
		out = append(out, byte(v*scale+offset+0.5))
	}
	return out
}

func properties(kind, names string) string {
	return "property " + kind + " " + strings.Join(strings.Fields(names), "\nproperty "+kind+" ") + "\n"
}

const restNames = "f_rest_0 f_rest_1 f_rest_2 f_rest_3 f_rest_4 f_rest_5 f_rest_6 f_rest_7 f_rest_8"

var (
	restByChannel = []float32{0.1, -0.4, 0.7, 0.2, -0.5, 0.8, 0.3, -0.6, 0.9}

	trainedPLY = "ply\nformat binary_little_endian 1.0\nelement vertex 1\n" +
		properties("float", "x y z nx ny nz f_dc_0 f_dc_1 f_dc_2 "+restNames+" opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3") +
		"property uchar label\nend_header\n" +
		packed(splatCenter, geom.Vec3f{}, splatDC, restByChannel, []float32{float32(math.Log(1.5)), -1, -2, -3, 1, 0.2, -1, 1.4}, uint8(7))

	compressedSplatPLY = "ply\nformat binary_little_endian 1.0\nelement chunk 1\n" +
		properties("float", "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z") +
		properties("float", "min_r min_g min_b max_r max_g max_b") +
		"element vertex 1\n" + properties("uint", "packed_position packed_rotation packed_scale packed_color") +
		"element sh 1\n" + properties("uchar", restNames) + "end_header\n" +
		packed([]float32{0, -2, 0, 1.5, 9, 0.25, -1, -9, -3, 9, -2, 9, 0, 0, 0, 2, 1, 1},
			[]uint32{2047<<21 | 2047, 3<<30 | 873<<20 | 584<<10 | 150, 1023 << 11, 102<<24 | 102<<16 | 51<<8 | 153},
			bytesOf(restByChannel, 32, 127.5))

	rawSplat = packed(splatCenter, theSplat.Scale, []byte{204, 102, 51, 153}, bytesOf([]float32{0.5, 0.1, -0.5, 0.7}, 128, 128))
)

// spzOf returns a file as it is after gunzip. The extensions are for version 4.
func spzOf(version uint32, extensions ...uint32) string {
	sections := [][]byte{
		{0, 0x18, 0, 0, 0xe0, 0xff, 0, 4, 0}, {153}, bytesOf(splatDC, 0.15*255, 127.5), {144, 128, 112},
		[]byte(packed(uint32(2<<30 | 72<<20 | (512+361)<<10 | 361))), bytesOf(theSplat.Harmonics[:9], 128, 128),
	}
	if version < 3 {
		sections[4] = bytesOf(theSplat.Rotation[:3], 127.5, 127.5)
	}
	if version < 2 {
		sections[0] = []byte(packed([]uint16{0x3e00, 0xc000, 0x3400}))
	}
	if version < 4 {
		return "NGSP" + packed(version, uint32(1), []byte{1, 12, 0, 0}, slices.Concat(sections...))
	}
	out := "NGSP" + packed(version, uint32(1), []byte{1, 12, 2, 6}, uint32(32+4*len(extensions)), [12]byte{}, extensions)
	var streams []byte
	for _, section := range sections {
		stream := zstd.EncodeTo(nil, section)
		out, streams = out+packed(int64(len(stream)), int64(len(section))), append(streams, stream...)
	}
	return out + string(streams)
}

func spzSamples() []string { return []string{spzOf(1), spzOf(2), spzOf(3), spzOf(4, 0xadbe0003, 4, 6)} }

func sogOf(version int) folder {
	pixel := func(b []byte, alpha byte) color.NRGBA { return color.NRGBA{b[0], b[1], b[2], alpha} }
	rest := bytesOf(theSplat.Harmonics[:9], 127.5, 127.5)
	palette := make([]color.NRGBA, 192)
	copy(palette[3:], []color.NRGBA{pixel(rest, 255), pixel(rest[3:], 255), pixel(rest[6:], 255)})
	coding := func(low, high float64) string {
		if version == 1 {
			return fmt.Sprintf(`"mins": %v, "maxs": %v`, low, high)
		}
		var codebook []string
		for i := range 256 {
			codebook = append(codebook, fmt.Sprintf("%.3f", low+(high-low)*float64(i)/255))
		}
		return `"codebook": [` + strings.Join(codebook, ",") + "]"
	}
	head, alpha, quat := fmt.Sprintf(`"version": %d, "count": 1,`, version), byte(153), pixel([]byte{218, 146, 37}, 255)
	switch version {
	case 1:
		head = ""
	case 3: // the axis is (0.1, −0.5, 0.7), and the angle 120°
		alpha, quat = 158, pixel([]byte{138, 79, 196}, 255)
	}
	return folder{
		"meta.json": fmt.Sprintf(`{%s "means": {"shape": [1, 3], "mins": [0, %v, 0], "maxs": [%v, 0, %v], "files": ["l.png", "u.png"]},
			"scales": {%s, "files": ["scales.png"]}, "quats": {"files": ["quats.png"]}, "sh0": {%s, "files": ["sh0.png"]},
			"shN": {%s, "files": ["palette.png", "labels.png"]}}`,
			head, -math.Log(3), math.Log(2.5), math.Log(1.25), coding(-3, 0), coding(-2, 2), coding(-1, 1)),
		"l.png": pngOf(color.NRGBA{255, 0, 255, 255}), "u.png": pngOf(color.NRGBA{255, 0, 255, 255}),
		"scales.png": pngOf(color.NRGBA{170, 85, 0, 255}), "quats.png": pngOf(quat),
		"sh0.png":     pngOf(pixel(bytesOf(splatDC, 255.0/4, 127.5), alpha)),
		"palette.png": pngOf(palette...), "labels.png": pngOf(color.NRGBA{1, 0, 0, 255}),
	}
}

func (f folder) zipped() string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, data := range f {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(data))
	}
	_ = archive.Close()
	return out.String()
}

// splatGLTF has the splat in attributes, or else in the SPZ data that is given.
func splatGLTF(colorSpace, spz string) string {
	data := packed(splatCenter, theSplat.Rotation, theSplat.Scale, theSplat.Opacity, splatDC, theSplat.Harmonics[:9])
	var attributes, accessors []string
	offset, extension := 0, ""
	for i, name := range strings.Fields("POSITION ROTATION SCALE OPACITY 0_COEF_0 1_COEF_0 1_COEF_1 1_COEF_2") {
		width := cmp.Or(map[string]int{"ROTATION": 4, "OPACITY": 1}[name], 3)
		name = [...]string{"", "KHR_gaussian_splatting:", "KHR_gaussian_splatting:SH_DEGREE_"}[min(i, 1)+i/4] + name
		attributes = append(attributes, fmt.Sprintf("%q: %d", name, i))
		accessors = append(accessors, fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, "componentType": 5126, "count": 1, "type": %q}`,
			offset, [...]string{1: "SCALAR", 3: "VEC3", 4: "VEC4"}[width]))
		offset += 4 * width
	}
	if spz != "" {
		data, extension = spz, `"KHR_gaussian_splatting_compression_spz_2": {"bufferView": 0}`
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_gaussian_splatting"],
		"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "accessors": [%s], "bufferViews": [{"buffer": 0, "byteLength": %d}],
		"buffers": [{"byteLength": %[2]d, "uri": "data:application/octet-stream;base64,%s"}],
		"meshes": [{"primitives": [{"mode": 0, "attributes": {%s},
		"extensions": {"KHR_gaussian_splatting": {"kernel": "ellipse", "colorSpace": %q, "extensions": {%s}}}}]}]}`,
		strings.Join(accessors, ","), len(data), base64.StdEncoding.EncodeToString([]byte(data)),
		strings.Join(attributes, ","), colorSpace, extension)
}

func splatGLTFSamples() []string {
	return []string{splatGLTF("lin_rec709_display", ""), splatGLTF("", gzipped(spzOf(2)))}
}

func TestEverySplatFormatGivesTheSameSplat(t *testing.T) {
	one := func(name, data string) folder { return folder{name: data} }
	for _, c := range []struct {
		name  string
		files folder
		up    geom.Axis
	}{
		{"a.ply", one("a.ply", trainedPLY), geom.NegY},
		{"z.ply", one("z.ply", strings.Replace(trainedPLY, "element", "comment Vertical Axis: z\nelement", 1)), geom.Z},
		{"compressed.ply", one("compressed.ply", compressedSplatPLY), geom.NegY},
		{"a.splat", one("a.splat", rawSplat), geom.NegY},
		{"1.spz", one("1.spz", gzipped(spzOf(1))), geom.Y},
		{"2.spz", one("2.spz", gzipped(spzOf(2))), geom.Y},
		{"3.spz", one("3.spz", gzipped(spzOf(3))), geom.Y},
		{"4.spz", one("4.spz", spzOf(4)), geom.Y},
		{"rdf.spz", one("rdf.spz", spzOf(4, 1, 4, 0, 0xadbe0003, 4, 6)), geom.NegY},
		{"rfu.spz", one("rfu.spz", spzOf(4, 0xadbe0003, 4, 12)), geom.Z},
		{"meta.json", sogOf(2), geom.NegY},
		{"1.sog", one("1.sog", sogOf(1).zipped()), geom.NegY},
		{"3.sog", one("3.sog", sogOf(3).zipped()), geom.NegY},
		{"a.gltf", one("a.gltf", splatGLTF("srgb_rec709_display", "")), geom.Y},
		{"spz.gltf", one("spz.gltf", splatGLTF("srgb_rec709_display", gzipped(spzOf(2)))), geom.Y},
	} {
		file := c.files.mustOpen(t, c.name)
		m, want := file.meshes()[0], theSplat
		if len(m.Splats) != 1 || file.report().Points != 1 || file.Scene.Up != c.up {
			t.Fatalf("%s: %d splats, and up is %v", c.name, len(m.Splats), file.Scene.Up)
		}
		if c.name == "a.splat" {
			clear(want.Harmonics[:])
		}
		numbers := func(center geom.Vec3f, g scene.Gaussian) []float32 {
			head := []float32{center.X, center.Y, center.Z, 10 * g.Scale.X, 10 * g.Scale.Y, 10 * g.Scale.Z, g.Opacity}
			return slices.Concat(head, g.Rotation[:], g.Color[:], g.Harmonics[:12])
		}
		got, wanted := numbers(m.Positions[0], m.Gaussian(0)), numbers(splatCenter, want)
		if !slices.EqualFunc(got, wanted, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.02 }) {
			t.Errorf("%s:\n got %.2f\nwant %.2f", c.name, got, wanted)
		}
	}
}

func TestSplatsKeepTheirFieldsAndColorSpace(t *testing.T) {
	fields := mustRead(t, "a.ply", trainedPLY).meshes()[0].Fields
	if len(fields) != 1 || fields[0].Name != "label" || fields[0].At(0) != 7 {
		t.Errorf("fields are %v", fields)
	}
	if c := mustRead(t, "a.gltf", splatGLTF("lin_rec709_display", "")).meshes()[0].Colors[0]; c != (color.NRGBA{231, 170, 124, 153}) {
		t.Errorf("linear light became %v", c)
	}
	lacking := strings.Replace(splatGLTF("", ""), ":SCALE", ":SIZE", 1)
	if m := mustRead(t, "a.gltf", lacking, "drawn as points").meshes()[0]; m.Count() != 1 || len(m.Splats) > 0 {
		t.Errorf("%d points and %d splats", m.Count(), len(m.Splats))
	}
}

func TestSplatRefusals(t *testing.T) {
	withCount := func(data string, count uint32) string { return data[:8] + packed(count) + data[12:] }
	wantErrors(t, "a.spz", map[string]string{
		gzipped(spzOf(2)[:30]):              "the SPZ data is truncated",
		gzipped(withCount(spzOf(3), 1<<31)): "the SPZ data is truncated",
		withCount(spzOf(4), 1<<31):          "the table of streams does not suit",
		spzOf(5):                            "SPZ version 5 is not read",
		spzOf(4)[:len(spzOf(4))-1]:          "the SPZ data is truncated",
		gzipped("\x00\x01 something else!"): "not an SPZ file",
	})
	wantErrors(t, "a.splat", map[string]string{rawSplat + "x": "the file is truncated"})
	wantErrors(t, "a.ply", map[string]string{
		strings.Replace(compressedSplatPLY, "min_x", "low_x", 1): "its splats are compressed, but it lacks",
		strings.Replace(compressedSplatPLY, "sh 1", "sh 2", 1):   "byte",
	})
	for want, change := range map[string][2]string{
		"SOG version 4 is not read":    {`"version": 2`, `"version": 4`},
		"it has 1 pixels for 9 splats": {`"count": 1`, `"count": 9`},
		`picture "../l.png": refused`:  {`"l.png"`, `"../l.png"`},
		"suits no degree":              {`"palette.png"`, `"l.png"`},
	} {
		files := sogOf(2)
		files["meta.json"] = strings.Replace(files["meta.json"], change[0], change[1], 1)
		if _, err := files.open(t, "meta.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want %s", err, want)
		}
	}
}

func sogSamples() []string { return []string{sogOf(1)["meta.json"], sogOf(3)["meta.json"]} }

// sogPictures lie beside what the fuzzers read.
var sogPictures = sogOf(3)

func TestSplatsWithPlainColors(t *testing.T) {
	for kind, rgb := range map[string]any{"uchar": []byte{204, 102, 51}, "float": theSplat.Color} {
		data := "ply\nformat binary_little_endian 1.0\nelement vertex 1\n" + properties("float", "x y z") + properties(kind, "red green blue") +
			properties("float", "opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3") + "end_header\n" +
			packed(splatCenter, rgb, []float32{float32(math.Log(1.5)), -1, -2, -3, 1, 0, 0, 0})
		m := mustRead(t, "m.ply", data).meshes()[0]
		if len(m.Splats) != 1 || m.Splats[0].Scale != theSplat.Scale || m.Colors[0] != (color.NRGBA{204, 102, 51, 153}) {
			t.Errorf("%s: splats %v, colours %v", kind, m.Splats, m.Colors)
		}
	}
}
