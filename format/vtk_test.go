package format

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// The samples are all two unit cubes side by side along x. T is a node's x, and the cells have P 5 and 7.
var (
	barPoints = []float32{0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 1, 1, 0, 2, 1, 0, 0, 0, 1, 1, 0, 1, 2, 0, 1, 0, 1, 1, 1, 1, 1, 2, 1, 1}
	barT      = []float32{0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2}
	barCells  = []uint32{0, 1, 4, 3, 6, 7, 10, 9, 1, 2, 5, 4, 7, 8, 11, 10}
)

func words[T float32 | uint32](values ...T) string { return strings.Trim(fmt.Sprint(values), "[]") }

const legacyTop = "# vtk DataFile Version 3.0\n\n"

var legacyValues = "\nPOINT_DATA 12\nSCALARS T float\nLOOKUP_TABLE default\n" + words(barT...) +
	"\nMETADATA\nINFORMATION 0\n\nCELL_DATA 2\nFIELD data 2\nname 1 2 string\na%20b\n\nP 1 2 int\n5\n7\n"

// xmlBar wraps a piece's geometry. array gives a DataArray's format and contents.
func xmlBar(kind, fileAttributes, pieceAttributes, geometry string, array func(name, kind, data string) string) string {
	return `<?xml version="1.0"?><!-- a > b --><VTKFile type="` + kind + `" ` + fileAttributes + `><` +
		kind + `><Piece ` + pieceAttributes + `>` +
		geometry + `<PointData>` + array("T", "Float32", pack(little, barT...)) + `</PointData><CellData>` +
		array("P", "Int16", pack[int16](little, 5, 7)) + `</CellData></Piece></` + kind + `>`
}

func unstructuredBar(fileAttributes string, array func(name, kind, data string) string) string {
	return xmlBar("UnstructuredGrid", fileAttributes, `NumberOfPoints="12" NumberOfCells="2"`,
		`<Points>`+array("", "Float32", pack(little, barPoints...))+`</Points><Cells>`+array("connectivity",
			"UInt32", pack(little, barCells...))+
			array("offsets", "Int32", pack[uint32](little, 8, 16))+array("types", "UInt8", "\x0c\x0c")+`</Cells>`, array)
}

func inline(encode func(data string) string) func(name, kind, data string) string {
	return func(name, kind, data string) string {
		return fmt.Sprintf(`<DataArray Name=%q type='%s' format="binary">`+"\n %s\n</DataArray>", name, kind, encode(data))
	}
}

func base64Of(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func sized(data string) string { return pack(little, uint32(len(data))) + data }

func deflate(out *bytes.Buffer, block []byte) {
	w := zlib.NewWriter(out)
	_, _ = w.Write(block)
	w.Close()
}

const zlibCompressor = `compressor="vtkZLibDataCompressor"`

// compressed encodes blocks of a size.
func compressed(size int, compress func(w *bytes.Buffer, block []byte)) func(name, kind, data string) string {
	return inline(func(data string) string {
		header := []uint32{uint32((len(data) + size - 1) / size), uint32(size), uint32(len(data) % size)}
		var body bytes.Buffer
		for ; data != ""; data = data[min(len(data), size):] {
			before := body.Len()
			compress(&body, []byte(data[:min(len(data), size)]))
			header = append(header, uint32(body.Len()-before))
		}
		return base64Of(pack(little, header...)) + base64Of(body.String())
	})
}

// vtkSamples writes to memory, which cannot fail.
func vtkSamples() []string {
	big, plain, appended := binary.BigEndian, inline(func(data string) string { return base64Of(sized(data)) }), ""
	raw := unstructuredBar("", func(name, kind, data string) string {
		defer func() { appended += sized(data) }()
		return fmt.Sprintf(`<DataArray Name=%q type=%q format="appended" offset="%d"/>`, name, kind, len(appended))
	})
	polyhedron := "6 4 1 2 5 4 4 7 8 11 10 4 1 2 8 7 4 4 5 11 10 4 1 4 10 7 4 2 5 11 8"
	return []string{
		legacyTop + "ASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 2\nSPACING 1 1 1\nORIGIN 0 0 0" + legacyValues,
		legacyTop + "ascii\ndataset rectilinear_grid\ndimensions 3 2 2\n" +
			"x_coordinates 3 float\n0 1 2\ny_coordinates 2 int 1 0\nz_coordinates 2 int 0 1" + legacyValues,
		legacyTop + "ASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS 3 2 2\nPOINTS 12 float\n" + words(barPoints...) + legacyValues,
		legacyTop + "ASCII\nDATASET UNSTRUCTURED_GRID\nFIELD f 1\nTIME 1 1 double\n3\nPOINTS 12 float\n" + words(barPoints...) +
			"\nCELLS 2 41\n8 0 1 3 4 6 7 9 10\n31 " + polyhedron + "\nCELL_TYPES 2\n11 42" + legacyValues,
		legacyTop + "BINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 12 float\n" + pack(big, barPoints...) +
			"\nCELLS 3 16\nOFFSETS vtktypeint32\n" +
			pack[uint32](big, 0, 8, 16) + "\nCONNECTIVITY vtktypeint32\n" + pack(big, barCells...) +
			"\nCELL_TYPES 2\n" + pack[uint32](big, 12, 12) +
			"\nPOINT_DATA 12\nSCALARS T float 1\nLOOKUP_TABLE default\n" + pack(big, barT...) +
			"\nCELL_DATA 2\nFIELD f 1\nP 1 2 short\n" + pack[int16](big, 5, 7),
		xmlBar("ImageData", "", `Extent="0 2 0 1 0 1"`, "", plain) + "</VTKFile>",
		unstructuredBar("", inline(func(data string) string { return base64Of(sized(data)[:4]) + base64Of(data) })) + "</VTKFile>",
		raw + "<AppendedData encoding=\"raw\">\n_" + appended,
		unstructuredBar(zlibCompressor, compressed(64, deflate)) + "</VTKFile>",
		unstructuredBar(`compressor="vtkLZMADataCompressor"`, compressed(64, func(out *bytes.Buffer, block []byte) {
			w, _ := xz.WriterConfig{DictCap: 4096}.NewWriter(out)
			_, _ = w.Write(block)
			w.Close()
		})) + "</VTKFile>",
		unstructuredBar(`compressor="vtkLZ4DataCompressor"`, compressed(64, func(out *bytes.Buffer, block []byte) {
			packed := make([]byte, lz4.CompressBlockBound(len(block)))
			n, _ := lz4.CompressBlock(block, packed, nil)
			out.Write(packed[:n])
		})) + "</VTKFile>",
	}
}

// wantBar checks that the outer faces alone are there, wound outwards, each with its own values.
func wantBar(t *testing.T, f *File) {
	t.Helper()
	r, m := f.report(), f.meshes()[0]
	if r.Triangles != 20 || !r.Watertight || r.InsideOutShells > 0 || math.Abs(r.Area-10) > 1e-6 || m.Volume.CellCount() < 2 {
		t.Fatalf("it measures %+v", r.Measures)
	}
	for face := range m.Count() {
		var x float32
		for _, v := range m.Indices[3*face:][:3] {
			x += m.Positions[v].X / 3
			if got := m.Field("T").At(int(v)); got != float64(m.Positions[v].X) {
				t.Fatalf("T is %v at %v", got, m.Positions[v])
			}
		}
		if got := m.Field("P").At(face); (got == 5) != (x < 1) || (got == 7) != (x > 1) {
			t.Fatalf("P is %v at x = %v", got, x)
		}
	}
}

func TestVTKEncodingsAgree(t *testing.T) {
	for i, data := range vtkSamples() {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			wantBar(t, mustRead(t, "bar", data))
			if _, err := (folder{"bar.vtk": data[:len(data)-3]}).open(t, "bar.vtk"); err == nil ||
				!strings.Contains(err.Error(), "truncated") {
				t.Errorf("cut short, it gives %v", err)
			}
		})
	}
}

// wideIndices writes a connectivity of 32-bit numbers in 64 bits, with an amount added to each.
func wideIndices(array func(name, kind, data string) string, added int64) func(name, kind, data string) string {
	return func(name, kind, data string) string {
		if name != "connectivity" {
			return array(name, kind, data)
		}
		var wide []int64
		for number := range slices.Chunk([]byte(data), 4) {
			wide = append(wide, int64(little.Uint32(number))+added)
		}
		return array(name, "Int64", pack(little, wide...))
	}
}

func TestVTKWideIndices(t *testing.T) {
	for _, blockSize := range []int{24, 20, 1000} {
		bar := func(added int64) string {
			return unstructuredBar(zlibCompressor, wideIndices(compressed(blockSize, deflate), added)) + "</VTKFile>"
		}
		wantBar(t, mustRead(t, "bar", bar(0)))
		wantErrors(t, "bar.vtu", map[string]string{bar(1 << 32): "cell 0 lacks corners, or names a point"})
	}
}

func TestVTKChecksumsAreChecked(t *testing.T) {
	damaged := unstructuredBar(zlibCompressor, compressed(64, func(out *bytes.Buffer, block []byte) {
		deflate(out, block)
		out.Bytes()[out.Len()-1]++
	}))
	if _, err := (folder{"bar.vtu": damaged + "</VTKFile>"}).open(t, "bar.vtu"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("it gives %v", err)
	}
}

func TestVTKPiecesJoin(t *testing.T) {
	piece := func(extent, values, cells, ghosts string) string {
		return `<VTKFile type="ImageData"><ImageData><Piece Extent="` + extent + ` 0 1 0 1"><PointData><DataArray Name="T" type="Int8">` +
			strings.Repeat(values+" ", 4) + `</DataArray></PointData><CellData><DataArray Name="P" type="Int8">` + cells +
			`</DataArray><DataArray Name="vtkGhostType" type="UInt8">` + ghosts + `</DataArray></CellData></Piece></ImageData></VTKFile>`
	}
	files := folder{
		"bar.pvti":  `<VTKFile type="PImageData"><PImageData><Piece Source="bar/0.vti"/><Piece Source="bar/1.vti"/></PImageData></VTKFile>`,
		"bar/0.vti": piece("0 2", "0 1 2", "5 7", "0 1"), "bar/1.vti": piece("1 2", "1 2", "7", "0"),
		"all.vtm": `<VTKFile type="vtkMultiBlockDataSet"><vtkMultiBlockDataSet>` +
			`<DataSet name="inside" file="bar.pvti"/></vtkMultiBlockDataSet></VTKFile>`,
		"self.pvtu": `<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid><Piece Source="self.pvtu"/></PUnstructuredGrid></VTKFile>`,
	}
	wantBar(t, files.mustOpen(t, "bar.pvti"))
	if f := files.mustOpen(t, "all.vtm"); f.Scene.Nodes[0].Name != "inside" {
		t.Errorf("the block is named %q", f.Scene.Nodes[0].Name)
	}
	files["run.pvd"] = `<VTKFile type="Collection"><Collection><DataSet timestep="2" name="late" file="bar.pvti"/>` +
		`<DataSet timestep="0.50" name="early" file="bar/0.vti"/><DataSet timestep="0.5" file="bar/1.vti"/></Collection></VTKFile>`
	for path, want := range map[string]string{"run.pvd": "early 2 1", "run.pvd/t=0.50": "early 2 0", "run.pvd/t=2": "late 1 0"} {
		f, err := files.open(t, path)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(f.Scene.Nodes[0].Name, " ", len(f.Scene.Nodes), len(f.Warnings)); got != want {
			t.Errorf("%s gives a name, nodes and warnings of %q, want %q", path, got, want)
		}
	}
	if _, err := files.open(t, "run.pvd/t=1"); err == nil || !strings.Contains(err.Error(), "no time step") {
		t.Errorf("a step that is not there gives %v", err)
	}
	if _, err := files.open(t, "self.pvtu"); err == nil || !strings.Contains(err.Error(), "named twice") {
		t.Errorf("a file that names itself gives %v", err)
	}
}

func TestVTKSurfacesLinesAndPoints(t *testing.T) {
	// The cells are numbered from the vertices to the strips, in whatever order the file has them.
	f := mustRead(t, "a.vtk",
		legacyTop+"ASCII\nDATASET POLYDATA\nPOINTS 4 double\n0 0 0 1 0 0 0 1 0 1 1 0\nTRIANGLE_STRIPS 1 5\n4 0 1 2 3\n"+
			"LINES 1 4\n3 0 1 2\nVERTICES 1 2\n1 3\nCELL_DATA 3\nCOLOR_SCALARS c 3\n1 0 0 0 1 0 0 0 1\n")
	if r := f.report(); r.Triangles != 2 || r.Lines != 2 || r.Points != 1 || r.FlippedFaces != 0 {
		t.Errorf("it measures %+v", r.Measures)
	}
	for kind, want := range [...]color.NRGBA{scene.Triangles: {B: 255, A: 255}, scene.Lines: {G: 255, A: 255},
		scene.Points: {R: 255, A: 255}} {
		if got := f.meshes()[kind].Colors[0]; got != want {
			t.Errorf("kind %d is %v, want %v", kind, got, want)
		}
	}
	wantErrors(t, "a.vtk", map[string]string{
		legacyTop + "ASCII\nPOINTS 2000000000 float\n0 0 0":                              "line 4: the file is truncated",
		legacyTop + "ASCII\nDIMENSIONS 100000 100000 100000":                             "line 4: its grid is past the limit",
		legacyTop + "ASCII\nDATASET MULTIBLOCK\nCHILDREN 1\nCHILD 0":                     "line 4: a legacy file of several blocks is not read",
		legacyTop + "ASCII\nDIMENSIONS 40000 40000 1":                                    "line 4: it unpacks past the limit",
		legacyTop + "ASCII\nPOINTS 1 int\n0 0 0\nCELLS 1 5\n4 0 0 0 9\nCELL_TYPES 1\n10": "cell 0 lacks corners, or names a point",
	})
}

// An empty line ends an array's metadata, but also stands for a component without a name.
func TestVTKMetadataIsPassedOver(t *testing.T) {
	const information = "INFORMATION 1\nNAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 1\n"
	for _, metadata := range []string{"COMPONENT_NAMES\na%20b\n\n\n" + information, "COMPONENT_NAMES\n\ny\n\n", information} {
		vector := "1 2 3\nMETADATA\n" + metadata + "\n"
		data := legacyTop + "ASCII\nDATASET POLYDATA\nPOINTS 1 float\n" + vector + "POINT_DATA 1\nVECTORS U float\n" + vector +
			"FIELD f 3\nV 3 1 float\n" + vector + "P 1 1 int\n5\nmetadata_id 1 1 int\n7\n"
		for _, lineEnd := range []string{"\n", "\r\n"} {
			m := mustRead(t, "a.vtk", strings.ReplaceAll(data, "\n", lineEnd)).meshes()[0]
			if len(m.Fields) != 4 || m.Field("P").At(0) != 5 || m.Field("metadata_id").At(0) != 7 {
				t.Errorf("with %q, the fields are %v", metadata, m.Fields)
			}
		}
	}
}

func TestVTKPassesOverVariants(t *testing.T) {
	for encoding, numbers := range map[string]string{"ASCII": "5 7", "BINARY": pack[float32](binary.BigEndian, 5, 7)} {
		f := mustRead(t, "m.vtk", legacyTop+encoding+"\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 2\nCELL_DATA 2\nFIELD data 2\n"+
			"note 2 2 variant\n11 1.5\n13 a%20b\n13 \n0 \nP 1 2 float\n"+numbers+"\n")
		wantShape(t, f, 20, 10)
		if m := f.meshes()[0]; len(m.Fields) != 1 || m.Field("P") == nil {
			t.Errorf("%s: the fields are %+v", encoding, m.Fields)
		}
	}
}

// Solvers leave fill values, or stale ones, where a mesh is blanked or belongs to another piece.
func TestVTKLeavesOutBlankedAndGhostValues(t *testing.T) {
	// A piece is three cubes in a row, whose nodes at one x have one value.
	piece := func(extent, nodes, nodeFlags, cells, cellFlags string) string {
		array := func(name, values string) string {
			return `<DataArray Name="` + name + `" type="Int8">` + values + `</DataArray>`
		}
		return `<VTKFile type="ImageData"><ImageData><Piece Extent="` + extent + ` 0 1 0 1"><PointData>` +
			array("T", strings.Repeat(nodes+" ", 4)) + array("vtkGhostType", strings.Repeat(nodeFlags+" ", 4)) + `</PointData><CellData>` +
			array("P", cells) + array("vtkGhostType", cellFlags) + `</CellData></Piece></ImageData></VTKFile>`
	}
	files := folder{
		"cell.vti":  piece("-1 2", "-99 0 1 2", "0 0 0 0", "-99 5 7", "32 0 0"),
		"point.vti": piece("0 3", "0 1 2 -99", "0 0 0 2", "5 7 -99", "0 0 0"),
		"bar.pvti":  `<VTKFile type="PImageData"><PImageData><Piece Source="0.vti"/><Piece Source="1.vti"/></PImageData></VTKFile>`,
		"0.vti":     piece("-1 2", "-99 0 1 -99", "1 0 0 1", "-99 5 -99", "1 0 1"),
		"1.vti":     piece("0 3", "-99 1 2 -99", "1 1 0 1", "-99 7 -99", "1 0 1"),
	}
	for _, name := range []string{"cell.vti", "point.vti", "bar.pvti"} {
		t.Run(name, func(t *testing.T) {
			f := files.mustOpen(t, name)
			wantBar(t, f)
			for _, field := range f.meshes()[0].Volume.Fields {
				if least, _ := field.Range(); least < 0 {
					t.Errorf("%s goes down to %g", field.Name, least)
				}
			}
		})
	}
}

func TestVTKCloudLeavesOutBlankedPoints(t *testing.T) {
	for _, cells := range []string{"", "VERTICES 1 4\n3 0 1 2\n", "VERTICES 3 6\n1 0\n1 1\n1 2\n"} {
		data := legacyTop + "ASCII\nDATASET POLYDATA\nPOINTS 3 float\n0 0 0 9 9 9 1 2 3\n" + cells +
			"POINT_DATA 3\nFIELD f 2\nT 1 3 float\n5 -99 7\nvtkGhostType 1 3 unsigned_char\n0 2 0\n"
		m := mustRead(t, "m.vtk", data).meshes()[0]
		if least, most := m.Field("T").Range(); !slices.Equal(m.Positions, []geom.Vec3f{{}, {X: 1, Y: 2, Z: 3}}) || least != 5 || most != 7 {
			t.Errorf("with the cells %q, the points are %v and T runs from %g to %g", cells, m.Positions, least, most)
		}
	}
}

func TestVTKCloudInPiecesKeepsAllThatAreNotBlanked(t *testing.T) {
	piece := func(flags string) string {
		return `<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="3"><PointData><DataArray Name="vtkGhostType" type="UInt8">` + flags +
			`</DataArray></PointData><CellData><DataArray Name="P" type="Float32"/></CellData><Points>` +
			`<DataArray type="Float32" NumberOfComponents="3">0 0 0 0 1 0 0 0 1</DataArray></Points></Piece></PolyData></VTKFile>`
	}
	m := folder{
		"m.pvtp": `<VTKFile type="PPolyData"><PPolyData><Piece Source="a.vtp"/><Piece Source="b.vtp"/><Piece Source="c.vtp"/></PPolyData></VTKFile>`,
		"a.vtp":  piece("0 2 0"), "b.vtp": piece("0 0 0"), "c.vtp": piece("2 2 2"),
	}.mustOpen(t, "m.pvtp").meshes()[0]
	if len(m.Positions) != 5 {
		t.Errorf("it has %d points, want 5", len(m.Positions))
	}
}

// OpenFOAM writes a volume's outer faces again as patches. They fight for pixels unless their triangles are the same.
func TestVTKBlocksSplitAFaceAlike(t *testing.T) {
	block := func(corners string) string {
		return legacyTop + "ASCII\nDATASET POLYDATA\nPOINTS 12 float\n" + words(barPoints...) + "\nPOLYGONS 1 5\n4 " + corners + "\n"
	}
	for _, corners := range []string{"0 3 4 1", "3 4 1 0", "4 1 0 3", "1 0 3 4"} {
		nodes := folder{
			"all.vtm": `<VTKFile type="vtkMultiBlockDataSet"><vtkMultiBlockDataSet>` +
				`<DataSet file="inside.vtk"/><DataSet file="wall.vtk"/></vtkMultiBlockDataSet></VTKFile>`,
			"inside.vtk": vtkSamples()[0], "wall.vtk": block(corners),
		}.mustOpen(t, "all.vtm").Scene.Nodes
		var triangles [2][]string
		for k, node := range nodes {
			m := node.Meshes[0]
			for c := range slices.Chunk(m.Indices, 3) {
				triangles[k] = append(triangles[k], fmt.Sprint(m.Positions[c[0]], m.Positions[c[1]], m.Positions[c[2]]))
			}
		}
		if !slices.Contains(triangles[0], triangles[1][0]) || !slices.Contains(triangles[0], triangles[1][1]) {
			t.Errorf("from %s, the wall has triangles of its own: %q", corners, triangles[1])
		}
	}
}
