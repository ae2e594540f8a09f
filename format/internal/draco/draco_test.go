package draco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/termrast/format/internal/numeric"
)

// The streams in testdata hold generated shapes, mostly tori of radii 2 and
// 0.7 round the z axis, packed by draco3d 1.5.9. For each, reference.tsv has
// the triangles, the points and the checksum that its decoder found.

const roomy, tight = 1 << 28, 1 << 19

// budget returns a way to spend up to a number of bytes.
func budget(left int64) func(int64) error {
	return func(bytes int64) error {
		left -= bytes
		if left < 0 {
			return errors.New("past the limit")
		}
		return nil
	}
}

func stream(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decoded(t testing.TB, name string) *Mesh {
	t.Helper()
	mesh, err := Decode(stream(t, name), budget(roomy))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return mesh
}

// references maps the streams' names to their summaries.
func references(t testing.TB) map[string]string {
	rows := map[string]string{}
	for line := range strings.Lines(string(stream(t, "reference.tsv"))) {
		name, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rows[name] = want
	}
	return rows
}

func smallStreams(t testing.TB) (streams [][]byte) {
	for _, name := range slices.Sorted(maps.Keys(references(t))) {
		if name != "large.drc" {
			streams = append(streams, stream(t, name))
		}
	}
	return streams
}

func summary(m *Mesh) string {
	data, _ := binary.Append(nil, binary.LittleEndian, m.Indices)
	for _, a := range m.Attributes {
		data, _ = binary.Append(data, binary.LittleEndian, a.Values)
	}
	return fmt.Sprintf("%d\t%d\t%08x", len(m.Indices)/3, m.Points, crc32.ChecksumIEEE(data))
}

func TestAgreesWithReferenceDecoderBitForBit(t *testing.T) {
	for name, want := range references(t) {
		if got := summary(decoded(t, name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestValuesDescribeTheTorus(t *testing.T) {
	m := decoded(t, "large.drc")
	for point := range m.Points {
		uv := m.Attribute(2).Values[2*point:]
		sinA, cosA := math.Sincos(2 * math.Pi * float64(uv[0]))
		sinB, cosB := math.Sincos(2 * math.Pi * float64(uv[1]))
		position := []float64{(2 + 0.7*cosB) * cosA, (2 + 0.7*cosB) * sinA, 0.7 * sinB}
		normal := []float64{cosB * cosA, cosB * sinA, sinB}
		for id, want := range [][]float64{position, normal} {
			for c, got := range m.Attribute(uint32(id)).Values[3*point:][:3] {
				if math.Abs(float64(got)-want[c]) > 0.03 {
					t.Fatalf("point %d, attribute %d: component %d is %v, want %v", point, id, c, got, want[c])
				}
			}
		}
	}
}

func TestIntegersKeepTheirTypeAndValue(t *testing.T) {
	m := decoded(t, "skinned.drc")
	if joints := m.Attribute(1); joints.Type != numeric.Uint16 || joints.Components != 4 || joints.Values[3] != 300 {
		t.Errorf("joints are %d of type %d: %v", joints.Components, joints.Type, joints.Values[:4])
	}
	if signed := m.Attribute(4); signed.Type != numeric.Int16 || slices.Min(signed.Values) != -500 {
		t.Errorf("signed values are of type %d, from %v", signed.Type, slices.Min(signed.Values))
	}
	if m.Attribute(5) != nil {
		t.Error("found an attribute that is not there")
	}
}

// The encoder's JavaScript interface has no switch for packed indices or unpacked integers.
func TestCompressedIndicesAndPlainIntegers(t *testing.T) {
	m, err := Decode([]byte("DRACO\x02\x02\x01\x00\x00\x00"+
		"\x01\x03\x00"+ // one triangle, three points, compressed
		"\x00\x04\x0b\x01\x40\x01\x00"+ // tagged symbols, all three bits wide
		"\x9c\x00"+ // steps of +2, −1, +1
		"\x01\x01\x04\x03\x01\x01\x07\x01"+ // attribute 7: one normalized int16
		"\xfe\x00\x01\x00\x01\x04"), budget(tight)) // not predicted, a byte each
	if err != nil {
		t.Fatal(err)
	}
	if a := m.Attribute(7); !slices.Equal(m.Indices, []uint32{2, 1, 2}) || !a.Normalized || !slices.Equal(a.Values, []float32{0, -1, 2}) {
		t.Errorf("got %+v", m)
	}
}

func TestRefusalsNamePlaceAndCause(t *testing.T) {
	const mesh, cloud = "DRACO\x02\x02\x01", "DRACO\x02\x03\x00\x00\x00\x00"
	for _, c := range []struct{ data, want string }{
		{"<html><body>", "byte 0 of the Draco stream: the data does not begin with DRACO"},
		{"DRACO\x01\x03\x01\x01\x00\x00", "version 1.3 is not supported"},
		{mesh + "\x05\x00\x00", "encoding method 5"},
		{mesh + "\x01\x00\x00\x01", "byte 12 of the Draco stream: the retired predictive"},
		{mesh + "\x01\x00\x00\x00\x03\xff\xff\xff\xff\x0f", "past the limit"},
		{mesh + "\x01\x00\x00\x02\x03\x80\x80\x80\x10", "past the limit"},
		{mesh + "\x00\x00\x00\x01\x03\x01\x00\x01\x03", "triangle 0 uses point 3 of 3"},
		{mesh + "\x00\x00\x00\x80\x80\x40\x03\x01", "ends too soon"},
		{cloud + "\xff\xff\xff\xff", "past the limit"},
		{cloud + "\x00\x00\x00\x04\x01\x01\x00\x09\x03\x00\x00", "past the limit"},
	} {
		if _, err := Decode([]byte(c.data), budget(roomy)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.data, err, c.want)
		}
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for i, data := range smallStreams(t) {
		for n := range data {
			if _, err := Decode(data[:n], budget(tight)); err == nil {
				t.Fatalf("stream %d: the first %d of %d bytes decode", i, n, len(data))
			}
		}
	}
}

// checkSound fails if data decodes to a mesh that breaks its type's promises.
func checkSound(t *testing.T, data []byte) {
	m, err := Decode(data, budget(tight))
	if err != nil {
		return
	}
	if numberBytes*(m.Points+len(m.Indices)) > tight || len(m.Indices) > 0 && int(slices.Max(m.Indices)) >= m.Points {
		t.Fatalf("%d indices do not suit %d points: %q", len(m.Indices), m.Points, data)
	}
	for _, a := range m.Attributes {
		if len(a.Values) != a.Components*m.Points {
			t.Fatalf("attribute %d has %d values for %d points: %q", a.ID, len(a.Values), m.Points, data)
		}
	}
}

func TestDamageGivesAnErrorOrASoundMesh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, data := range smallStreams(t) {
		for range 500 {
			damaged := slices.Clone(data)
			damaged[random.IntN(1+random.IntN(len(data)))] ^= 1 << random.IntN(8)
			checkSound(t, damaged)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range smallStreams(f) {
		f.Add(data)
	}
	f.Fuzz(checkSound)
}

func BenchmarkDecode(b *testing.B) {
	for _, c := range []struct{ size, name string }{{"small", "torus-speed3.drc"}, {"large", "large.drc"}} {
		b.Run(c.size, func(b *testing.B) {
			data, triangles := stream(b, c.name), len(decoded(b, c.name).Indices)/3
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Decode(data, budget(roomy)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*triangles), "ns/triangle")
		})
	}
}
