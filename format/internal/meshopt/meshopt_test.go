package meshopt

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// A vector is made-up data as meshoptimizer 1.3 encodes it, and what that library decodes from it.
type vector struct {
	Name string
	Layout
	Data, Want []byte
}

func vectors(t testing.TB) (all []vector) {
	t.Helper()
	text, err := os.ReadFile("testdata/vectors.json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestDecodeMatchesMeshoptimizer(t *testing.T) {
	for _, v := range vectors(t) {
		got, err := Decode(v.Data, v.Layout)
		if err != nil || !bytes.Equal(got, v.Want) {
			t.Errorf("%s: got %x, %v\nwant %x", v.Name, got, err, v.Want)
		}
	}
}

func TestUnpackGivesTheSpecificationsExample(t *testing.T) {
	var got [groupElements]byte
	used := unpack(&got, &[groupBytes]byte{0x17, 0x5f, 0xf0, 0xbc, 0x77, 0xa9, 0x21, 0x00, 0x34, 0xb5}, 4)
	for i, want := range []int32{-1, -4, -3, 26, -91, 0, -6, 6, -4, -4, 5, -5, 1, -1, 0, 0} {
		if delta := int32(unzigzag(uint32(got[i]))); delta != want || used != 10 {
			t.Errorf("delta %d is %d after %d bytes, want %d after 10", i, delta, used, want)
		}
	}
}

func TestDecodeRefusesEveryOtherLength(t *testing.T) {
	for _, v := range vectors(t) {
		for n := range len(v.Data) {
			if _, err := Decode(v.Data[:n:n], v.Layout); err == nil {
				t.Errorf("%s: accepted %d of %d bytes", v.Name, n, len(v.Data))
			}
		}
		if _, err := Decode(slices.Concat(v.Data, []byte{0}), v.Layout); err == nil {
			t.Errorf("%s: accepted an extra byte", v.Name)
		}
	}
}

func TestDecodeDoesNotTrustTheCount(t *testing.T) {
	for _, v := range vectors(t) {
		v.Count = math.MaxInt / 3 * 3
		if _, err := Decode(v.Data, v.Layout); !errors.Is(err, errShort) {
			t.Errorf("%s: got %v", v.Name, err)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	data := slices.Concat([]byte{0xa1}, make([]byte, 30), []byte{3})
	for want, layout := range map[string]Layout{
		"negative":               {Attributes, None, -1, 4},
		`mode "QUADS"`:           {"QUADS", None, 1, 4},
		`filter "SEPIA"`:         {Attributes, "SEPIA", 1, 4},
		`filter "QUATERNION"`:    {Attributes, Quaternion, 1, 4},
		`filter "EXPONENTIAL"`:   {Indices, Exponential, 1, 4},
		"byteStride 6":           {Attributes, None, 1, 6},
		"byteStride 8":           {Indices, None, 1, 8},
		"not a multiple of 3":    {Triangles, None, 4, 2},
		"header byte 0xa1":       {Triangles, None, 3, 2},
		"unknown channel mode 0": {Attributes, None, 1, 4},
	} {
		if _, err := Decode(data, layout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func fuzzMode(f *testing.F, mode Mode) {
	filters := []Filter{None, Octahedral, Quaternion, Exponential, Color}
	for _, v := range vectors(f) {
		if v.Mode == mode {
			f.Add(v.Data, v.Count, v.ByteStride, uint(slices.Index(filters, v.Filter)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, count, stride int, filter uint) {
		out, err := Decode(data, Layout{mode, filters[filter%uint(len(filters))], count, stride})
		if len(out) > 1024*len(data) || err == nil && len(out) != count*stride {
			t.Errorf("%d bytes gave %d for %d elements of %d", len(data), len(out), count, stride)
		}
	})
}

func FuzzAttributes(f *testing.F) { fuzzMode(f, Attributes) }
func FuzzTriangles(f *testing.F)  { fuzzMode(f, Triangles) }
func FuzzIndices(f *testing.F)    { fuzzMode(f, Indices) }
