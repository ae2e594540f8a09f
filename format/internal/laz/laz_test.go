package laz

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
)

// The files hold 700 random points each, compressed by lazrs. records.tsv has the SHA-256 of the records
// that went in, with each reference to a waveform set to the first point's.
func TestRecordsComeBackExactly(t *testing.T) {
	table, err := os.ReadFile("testdata/records.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(table)) {
		name, want, _ := strings.Cut(strings.TrimSpace(row), "\t")
		hash := sha256.New()
		decoderOf(t, name)(func(records []byte) error {
			_, err := hash.Write(records)
			return err
		})
		if got := fmt.Sprintf("%x", hash.Sum(nil)); got != want {
			t.Errorf("%s decodes to other records", name)
		}
	}
}

// decoderOf returns a function that decodes all of a test file.
func decoderOf(t testing.TB, name string) func(emit func(records []byte) error) {
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	const userToPayload = 52
	format, err := ParseFormat(file[bytes.Index(file, []byte("laszip encoded"))+userToPayload:])
	if err != nil {
		t.Fatal(name, err)
	}
	points := file[le.Uint32(file[96:]):]
	chunks, err := format.Chunks(file[le.Uint64(points):], 700, int64(len(points)))
	if err != nil {
		t.Fatal(name, err)
	}
	return func(emit func([]byte) error) {
		for _, c := range chunks {
			if err := format.Decode(points[8+c.Offset:][:c.Size], c.Count, emit); err != nil {
				t.Error(name, err)
			}
		}
	}
}

// BenchmarkDecode times both schemes. The files are so short that their models are still learning, which is the slowest case.
func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"format3.laz", "format7.laz"} {
		b.Run(name, func(b *testing.B) {
			decode := decoderOf(b, name)
			for b.Loop() {
				decode(func([]byte) error { return nil })
			}
		})
	}
}
