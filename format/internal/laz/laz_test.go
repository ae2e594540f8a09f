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
		hash := sha256.New()
		for _, c := range chunks {
			err := format.Decode(points[8+c.Offset:][:c.Size], c.Count, func(records []byte) error {
				_, err := hash.Write(records)
				return err
			})
			if err != nil {
				t.Error(name, err)
			}
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)); got != want {
			t.Errorf("%s decodes to other records", name)
		}
	}
}
