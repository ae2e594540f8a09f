package format

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// point is what a test expects of one point. Fields that it does not name may have any value.
type point struct {
	position geom.Vec3
	color    color.NRGBA
	fields   map[string]float64
}

func wantPoint(t *testing.T, f *File, count, index int, want point) {
	t.Helper()
	m := f.meshes()[0]
	if m.Kind != scene.Points || m.Count() != count {
		t.Fatalf("%d of kind %d, want %d points", m.Count(), m.Kind, count)
	}
	if got := f.Scene.Nodes[0].Transform.Point(m.Positions[index].Wide()); got.Sub(want.position).Len() > 1e-4 {
		t.Errorf("point %d is at %v, want %v", index, got, want.position)
	}
	if (len(m.Colors) > 0) != (want.color.A > 0) || want.color.A > 0 && m.Colors[index] != want.color {
		t.Errorf("the colours are %v, and want %v at %d", m.Colors[:min(len(m.Colors), 8)], want.color, index)
	}
	for name, value := range want.fields {
		if field := m.Field(name); field == nil {
			t.Errorf("there is no field %q", name)
		} else if got := field.At(index); math.Abs(got-value) > 1e-5 || math.IsNaN(got) != math.IsNaN(value) {
			t.Errorf("%s is %v, want %v", name, got, value)
		}
	}
}

func pack[T int16 | uint16 | uint32 | int64 | float32 | float64](order binary.ByteOrder, values ...T) string {
	data, _ := binary.Append(nil, order, values) // the size is fixed
	return string(data)
}

var little = binary.LittleEndian

// The files were written by laspy from random numbers, and the values are those that it reads back.
func TestLASAndLAZ(t *testing.T) {
	for name, want := range map[string]point{
		"format3": {geom.V(665000.054, 5648000.156, 0.012), color.NRGBA{29, 29, 29, 255}, map[string]float64{
			"intensity": 2872, "classification": 3, "return_number": 1, "gps_time": 300100000.0005, "depth": 73, "echo": math.Hypot(109, 7),
		}},
		"format8": {geom.V(664999.902, 5648000.029, 0.02), color.NRGBA{37, 213, 0, 255}, map[string]float64{
			"intensity": 1640, "classification": 133, "return_number": 13, "number_of_returns": 15, "depth": -71, "point_source_id": 37124,
		}},
	} {
		for _, extension := range []string{"las", "laz"} {
			data, err := os.ReadFile("testdata/las/" + name + "." + extension)
			if err != nil {
				t.Fatal(err)
			}
			f := mustRead(t, "scan", string(data))
			wantPoint(t, f, 12, 5, want)
			if f.Format != strings.ToUpper(extension) || f.Scene.Up != geom.Z || !f.meshes()[0].Field("classification").Classes {
				t.Errorf("%s.%s is %s, with %v up", name, extension, f.Format, f.Scene.Up)
			}
			huge := slices.Clone(data)
			little.PutUint32(huge[107:], 4e9)
			if huge[25] == 4 {
				little.PutUint64(huge[247:], 4e9)
			}
			wantErrors(t, "scan.las", map[string]string{
				string(data[:len(data)-30]): "the file is truncated",
				string(huge): map[string]string{"las": "the file is truncated: its header counts 4000000000",
					"laz": "past the limit"}[extension],
			})
		}
	}
}

const pcdHeader = "# .PCD\nVERSION 0.7\nFIELDS X Y Z _ rgb normal\nSIZE 4 4 4 4 4 2\nTYPE F F F F U I\n" +
	"COUNT 1 1 1 1 1 2\nWIDTH 2\nHEIGHT 1\nPOINTS 2\nDATA "

var (
	nan       = float32(math.NaN())
	asciiPCD  = pcdHeader + "ascii\r\nnan nan nan 0 0 0 0\r\n1 2 3 0 16744449 3 -4"
	binaryPCD = pcdHeader + "binary\n" + pack(little, nan, nan, nan, 0, 0, 0, 1, 2, 3, 0) +
		pack[uint32](little, 0xff8001) + pack[int16](little, 3, -4)
	// Its last run of zeros is one literal and a match that overlaps it.
	compressedPCD = pcdHeader + "binary_compressed\n" + pack[uint32](little, 40, 40) +
		"\x1f" + pack(little, nan, 1, nan, 2, nan, 3) + pack[uint32](little, 0, 0xff8001) + "\x40\x00\x03" + pack[int16](little, 3, -4)
)

func TestPCDEncodingsAgree(t *testing.T) {
	for _, data := range []string{asciiPCD, binaryPCD, compressedPCD} {
		f := mustRead(t, "cloud", data)
		wantPoint(t, f, 1, 0, point{geom.V(1, 2, 3), color.NRGBA{255, 128, 1, 255}, map[string]float64{"normal": 5}})
		if n := len(f.meshes()[0].Fields); n != 1 {
			t.Errorf("%d fields, want 1", n)
		}
	}
	wantErrors(t, "cloud.pcd", map[string]string{
		binaryPCD[:len(binaryPCD)-1]:                                   "the file is truncated",
		strings.Replace(binaryPCD, "POINTS 2", "POINTS 9000000000", 1): "the file is truncated: its header counts 9000000000",
		strings.Replace(binaryPCD, "X Y Z", "a b c", 1):                "nothing to draw: its points have no x, y and z",
	})
}

func npyFile(dictionary, data string) string {
	return "\x93NUMPY\x01\x00" + pack(little, uint16(len(dictionary))) + dictionary + data
}

var (
	matrixNPY  = npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 4), }", pack[float32](little, 9, 9, 9, 9, 1, 2, 3, 7))
	recordsNPY = npyFile("{'descr': [('name', '<U1'), ('pos', '>f8', (3,)), ('column 4', '>i2')], 'fortran_order': False, 'shape': (2,), }",
		strings.Repeat("\x00", 34)+pack[float64](binary.BigEndian, 1, 2, 3)+"\x00\x07")
)

func TestNumPyLayoutsAgree(t *testing.T) {
	planes := pack[float64](little, 9, 1, 9, 2, 9, 3, 9, 7)
	for _, data := range []string{
		matrixNPY, recordsNPY,
		npyFile("{'descr': '<f8', 'fortran_order': True, 'shape': (1, 2, 4), }", planes),
		npyFile("{'descr': '<f8', 'fortran_order': False, 'shape': (4, 2), }", planes),
	} {
		wantPoint(t, mustRead(t, "cloud", data), 2, 1, point{position: geom.V(1, 2, 3), fields: map[string]float64{"column 4": 7}})
	}
	wantErrors(t, "cloud.npy", map[string]string{
		npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (480, 640), }", ""):      "not a point cloud",
		npyFile("{'descr': '|O', 'fortran_order': False, 'shape': (2, 3), }", ""):           "the array holds Python objects",
		npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (9000000000, 3), }", ""): "the file is truncated",
	})
}

// textClouds all hold the same two points.
var textClouds = []string{
	"665000.5 5648000.25 1 0 0 9\n665001.125 5648001.75 2.5 255 128 0\n",
	"2\r\n665000.5\t5648000.25\t1\t0\t0\t9\r\n\r\n665001.125\t5648001.75\t2.5\t255\t128\t0",
	"Site 12, March 2026\n\nRed;Green;Blue;Y [m];X [m];Z [m]\n0;0;9;5648000,25;665000,5;1\n;;;;;\n255;128;0;5648001,75;665001,125;2,5;\n",
	"//X,Y,Z,R,G,B\n2\n665000.5,5648000.25,1,0,0,9\n665001.125, 5648001.75, 2.5, 255, 128, 0\n",
	"note,easting,northing,elevation,r,g,b\n" +
		"\"a, b\",\"665000,5\",\"5648000,25\",1,0,0,0\nc,\"665001,125\",\"5648001,75\",\"2,5\",1,\"0,5\",0\n",
	"x;y;z;r;g;b\nm;m;m;;;\n665.000,5;5.648.000,25;1;0;0;9\n665 001,125;5 648 001,75;2,5;255;128;0\n",
	"N,E,H,R,G,B,D\n5648000.25,665000.5,1,0,0,9,PIN\n5648001.75,665001.125,2.5,255,128,0,OAK\n",
	"note,x,y,z,r,g,b\n\"6\"\", cut\",665000.5,5648000.25,1,0,0,9\n12\" OAK,665001.125,5648001.75,2.5,255,128,0\n",
	"665000,5 5648000,25 1 0 0 9 255\r665001,125 5648001,75 2,5 65535 32896 0 255\r",
}

func TestTextCloudsAgree(t *testing.T) {
	for _, data := range textClouds {
		f := mustRead(t, "site.csv", data)
		wantPoint(t, f, 2, 1, point{position: geom.V(665001.125, 5648001.75, 2.5), color: color.NRGBA{255, 128, 0, 255}})
		if fields := f.meshes()[0].Fields; len(fields) > 0 || f.Scene.Up != geom.Z {
			t.Errorf("it has the fields %v, and %v up", fields, f.Scene.Up)
		}
	}
}

func TestTextColumnsKeepTheirMeaning(t *testing.T) {
	at := geom.V(1, 2, 3)
	wantPoint(t, mustRead(t, "a.pts", "1\n1 2 3 40 50 60 70\n"), 1, 0,
		point{at, color.NRGBA{50, 60, 70, 255}, map[string]float64{"intensity": 40}})
	wantPoint(t, mustRead(t, "a.xyz", "1 2 3 900 50 60 70\n"), 1, 0,
		point{at, color.NRGBA{50, 60, 70, 255}, map[string]float64{"column 4": 900}})
	wantPoint(t, mustRead(t, "a.csv", "x,y,z,T,P\n0,0,0,1,1\n1,2,3,,4\n"), 2, 1,
		point{at, color.NRGBA{}, map[string]float64{"T": math.NaN(), "P": 4}})
	wantPoint(t, mustRead(t, "a.xyz", "1\nwater\nO 1 2 3\n1\n\nO 0 0 0\n", "molecule"), 1, 0,
		point{at, color.NRGBA{}, map[string]float64{"atomic_number": 8}})
	wantDirection(t, mustRead(t, "a.xyz", "1 2 3 0 0.6 0.8\n").meshes()[0].Normals[0], geom.V(0, 0.6, 0.8))
	mustRead(t, "a.xyz", "1 2 3 40 50 60 70\n", "ambiguous")
	wantPoint(t, mustRead(t, "grid.xyz", "1 1 5 0\n2 1 6 0\n3 1 7 0\n1 2 3 0\n2 2 4 0\n"), 5, 3, point{position: at})
	wantErrors(t, "a.csv", map[string]string{
		"a,b,c,d\n1,2,3,4\n":                         "the columns are ambiguous",
		"1,5.5,6,7\n2,8.5,9,1\n3,2,2,2\n":            "the columns are ambiguous",
		"1,5.5,6,7\n2,8.5,9,1\n3,2,2,2\n100,4,4,4\n": "the columns are ambiguous",
		"x,y,z\n1,5,2,5,3,5\n":                       "the columns are ambiguous",
		"x;y;z\n1.5;2;3\n1,234;2;3\n":                `line 3: "1,234" in column 1 is ambiguous`,
		"x,y,z\nabout 1,two,3\n4,5,6\n":              `line 2: found "about 1"`,
		"one 2 3\n4 5 6\n":                           `line 1: found "one"`,
		"1 2 3\n4 5 6\n7 8\n":                        "line 3: found 2 values",
		"1 2 3\n4 5 6\n7 8 9\n7 oops 9\n":            `line 4: found "oops" in column 2`,
		"Dear reader,\nthese are no points.\n":       "not a point cloud",
	})
	wantErrors(t, "a.pts", map[string]string{"3\n1 2 3\n": "the file is truncated: it ends after 1 of 3"})
}

func TestOneScaleServesAllColors(t *testing.T) {
	data := "x y z r g b\n" + strings.Repeat("0 0 1 200 200 200\n", 2000) + "1 2 3 65535 0 0\n"
	wantPoint(t, mustRead(t, "a.xyz", data), 2001, 0, point{position: geom.V(0, 0, 1), color: color.NRGBA{1, 1, 1, 255}})
}

func TestDegreesGetTheirTrueShape(t *testing.T) {
	var data strings.Builder
	for i := range 11 {
		fmt.Fprintf(&data, "%.7f %.7f %d\n", 120+0.0002*float64(i), 60+0.0001*float64(i), 10*i)
	}
	for _, header := range []string{"", cloudPLY(11)} {
		f := mustRead(t, "a.xyz", header+data.String())
		if f.Scene.MapProjection == nil {
			t.Fatalf("%s has no projection", f.Format)
		}
		if size := f.report().Bounds.Transformed(*f.Scene.MapProjection).Size(); size.Sub(geom.V(111.193, 111.195, 100)).Len() > 0.01 {
			t.Errorf("%s is %v in metres", f.Format, size)
		}
	}
}

func cloudPLY(points int) string {
	return fmt.Sprintf("ply\nformat ascii 1.0\nelement vertex %d\nproperty double x\nproperty double y\nproperty double z\n"+
		"end_header\n", points)
}

func TestASteepSurveyHasZUp(t *testing.T) {
	for _, header := range []string{"", cloudPLY(3)} {
		f := mustRead(t, "a.xyz", header+"512300 5403100 310\n512310 5403102 350\n512304 5403110 390\n")
		if f.Scene.Up != geom.Z {
			t.Errorf("%s has %v up", f.Format, f.Scene.Up)
		}
	}
}

func TestAMeshInMapCoordinatesHasZUp(t *testing.T) {
	for corners, want := range map[[3]string]geom.Axis{
		{"512300 5403100 310", "512310 5403102 350", "512304 5403110 390"}:    geom.Z,
		{"25000 12000 3000", "25100 12000 3000", "25000 12100 3000"}:          geom.Y, // a part of a building, in millimetres
		{"512300 310 -5403100", "512310 350 -5403102", "512304 390 -5403110"}: geom.Y,
	} {
		for name, data := range map[string]string{
			"a.obj": "v " + strings.Join(corners[:], "\nv ") + "\nf 1 2 3\n",
			"a.off": "OFF\n3 1 0\n" + strings.Join(corners[:], "\n") + "\n3 0 1 2\n",
		} {
			if got := mustRead(t, name, data).Scene.Up; got != want {
				t.Errorf("%s at %s has %v up, want %v", name, corners[0], got, want)
			}
		}
	}
}

func TestCodesAreNoColors(t *testing.T) {
	// Intensity, return and class, and then those with the number of returns, as las2txt writes them.
	for _, data := range []string{"0 0 0 90 1 2\n5 5 5 70 2 5\n1 2 3 800 1 6\n", "0 0 0 90 1 1 2\n5 5 5 70 2 3 5\n1 2 3 800 1 1 6\n"} {
		wantPoint(t, mustRead(t, "a.txt", data), 3, 2, point{position: geom.V(1, 2, 3), fields: map[string]float64{"column 4": 800}})
	}
	for data, want := range map[string]color.NRGBA{
		"0 0 0 1 0 0\n5 5 5 1 1 0\n1 2 3 1 0 1\n":  {255, 0, 255, 255},
		"0 0 0 0 1 0\n5 5 5 3 4 2\n1 2 3 9 12 7\n": {9, 12, 7, 255},
	} {
		wantPoint(t, mustRead(t, "a.txt", data), 3, 2, point{position: geom.V(1, 2, 3), color: want})
	}
}

func TestWordsInATextColumnCostNoPoints(t *testing.T) {
	data := "Point,x,y,z,Note\n" + strings.Repeat("7,0,0,0,\n", 300) + "CP1,1,2,3,TREE\n"
	f := mustRead(t, "a.csv", data, "the words in column 1", "the words in column 5")
	wantPoint(t, f, 301, 300, point{position: geom.V(1, 2, 3), fields: map[string]float64{"Point": math.NaN()}})
}

func TestARastersVoidsAreNoPoints(t *testing.T) {
	for _, void := range []string{"-9999", "-32768", "-3.4028234663852886e+38"} {
		data := strings.ReplaceAll("512300 5403100 V\n512301 5403100 V\n512302 5403100 V\n512300 5403099 310.25\n", "V", void)
		wantPoint(t, mustRead(t, "dem.xyz", data, "no data"), 1, 0, point{position: geom.V(512300, 5403099, 310.25)})
	}
	wantPoint(t, mustRead(t, "scan.xyz", "5 1 -9990\n3 7 -9995\n1 2 -9999\n"), 3, 2, point{position: geom.V(1, 2, -9999)})
}

func TestOrdinaryTextIsNotListed(t *testing.T) {
	for data, want := range map[string]bool{
		"X,Y,Z\n1,2,3\n": true, "0.5 1.5 2\n1.5 2.5 3\n2.5 1.5 4\n": true,
		"Print at 0.2 mm.\nSizes:\nsmall to large\n1.5 2.5 3\n1.5 2.5 3\n1.5 2.5 3\n": false,
		"year,sales,cost\n2024,1.5,2.5\n2025,1.5,2.5\n2026,1.5,2.5\n":                 false,
		"1 2 3\n4 5 6\n7 8 9\n": false, "MIT License\n": false,
	} {
		path := filepath.Join(t.TempDir(), "a.txt")
		if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
			t.Fatal(err)
		}
		if Listed(path) != want {
			t.Errorf("%q is listed: %v", data, !want)
		}
	}
}

func TestNormalsNeedNotBeUnitVectors(t *testing.T) {
	for data, want := range map[string]geom.Vec3{
		"0 0 0 0 -0.59 0.78\n5 5 5 0.97 0 0\n1 2 3 0 1 0\n":          geom.V(0, -0.59, 0.78), // Open3D blends those of a face's corners
		"0 0 0 -1.57 1.57 1.57\n5 5 5 6.283185 0 0\n1 2 3 0 6.1 0\n": geom.V(-1, 1, 1),       // MeshLab weighs faces by their angles
		"0 0 0 0.1 -0.96 0 0.28\n5 5 5 0.1 0 0.96 0.28\n":            geom.V(-0.96, 0, 0.28), // exact ones come first
		"0 0 0 0 0.59 0.78\n5 5 5 0.97 0 0\n1 2 3 0 1 0\n":           {},                     // a colour
		"0 0 0 0 -0.59 0.78\n5 5 5 0.97 0 0\n1 2 3 1.2 0 0\n":        {},                     // a velocity
		"0 0 0 -1.57 1.57 1.57\n5 5 5 6.283185 0 0\n1 2 3 0 4 0\n":   {},
	} {
		normals := mustRead(t, "a.xyz", data).meshes()[0].Normals
		if (len(normals) == 0) != (want == geom.Vec3{}) {
			t.Errorf("%q has the normals %v", data, normals)
		} else if len(normals) > 0 {
			wantDirection(t, normals[0], want)
		}
	}
}

func TestQuotedCellsMaySpanLines(t *testing.T) {
	const note = "\"a \"\"b\"\"\r\n7,8,c\n\nd\""
	const many = 40000 // several blocks
	for data, count := range map[string]int{
		"x,y,z,note\n1,2,3," + note + "\n4,5,6,e\n":                                     2,
		"note,x,y,z\n" + note + ",1,2,3\ne,4,5,6":                                       2,
		"\ufeff\"x\n(m)\";\"y\n(m)\";\"z\n(m)\";note\n1;2;3;e\n4;5;6;" + note:           2,
		"x,y,z,note\n" + strings.Repeat("1,2,3,"+note+"\n", many) + "4,5,6,e\n":         many + 1,
		"x,y,z,note\n1,2,3,\"open\n1,2,3,\"shut\"\n1,2,3,12\"\n4,5,6,6 \" OAK\n":        4,
		"x,y,z,note\n1, 2, 3, \"a\nb\" \n4,5,6,e\n":                                     2,
		"x,y,z,note\n1,2,3,\"\nabc\"\n4,5,6,e\n":                                        2,
		"x,y,z,note\n1,2,3,\"open\n" + strings.Repeat("1,2,3,e\n", many) + "4,5,6,12\"": many + 2,
		"# scan,\"north\n1 2 3\n# rod 12\"\n4 5 6\n":                                    2,
		"x,y,z,note\n1,2,3,\"12 High St\nFlat 3\nN1 9GU, 2021-03-04\"\n4,5,6,e\n":       2,
	} {
		wantPoint(t, mustRead(t, "m.csv", data), count, count-1, point{position: geom.V(4, 5, 6)})
	}
	wantErrors(t, "m.csv", map[string]string{"x,y,z,note\n1,2,3," + note + "\n4,5,6,e\n4,?,6,e\n": "line 7: found"})
	for data, count := range map[string]int{
		"x,y,z,note,k\n1,2,3,\",1\n2,2,3,\",1\n4,5,6,\",1\n":   3,
		"x,y,z,note\n1,2,3,\"open\n2,2,3,e\n4,5,6,pipe 12\"\n": 3,
		"x,y,z,note\n1,2,3,\"\n4,5,6,\"\n":                     2,
		"x,y,z,note\n1D0,2D0,3D0,\"\n4D0,5D0,6D0,\"\n":         2,
	} {
		wantPoint(t, mustRead(t, "m.csv", data, "read as rows"), count, count-1, point{position: geom.V(4, 5, 6)})
	}
}
