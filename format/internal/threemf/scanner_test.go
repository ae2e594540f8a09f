package threemf

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestScannerAgreesWithEncodingXMLInEveryWindow(t *testing.T) {
	document := `<?xml version="1.0"?><!DOCTYPE a><a><!-- <b> --><p:b x = '1>"2' y="&lt;"/>text<c><![CDATA[</c>]]><d
	z="/>" /></c ><?pi <e> ?><e></e></a>` + "\n"
	var want []string
	for decoder, depth := xml.NewDecoder(strings.NewReader(document)), 0; ; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			want = append(want, fmt.Sprint(depth, token.Name.Local))
			for _, a := range token.Attr {
				want = append(want, a.Name.Local+"="+a.Value)
			}
			depth++
		case xml.EndElement:
			depth--
		}
	}
	for window := 1; window <= len(document); window++ {
		var (
			got  []string
			walk func(s *scanner, depth int)
		)
		walk = func(s *scanner, depth int) {
			got = append(got, fmt.Sprint(depth, string(s.name)))
			for _, a := range s.attributes {
				got = append(got, string(a.name)+"="+s.string(string(a.name)))
			}
			for range s.children() {
				walk(s, depth+1)
			}
		}
		err := newScanner(strings.NewReader(document), window, func(int) error { return nil }).document(func(s *scanner) { walk(s, 0) })
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("window of %d: got %q and %v, want %q", window, got, err, want)
		}
	}
}

func TestPlacesAreCountedAcrossWindows(t *testing.T) {
	document := "<a>" + strings.Repeat("<b/>\n", 1000) + "<b c/></a>"
	err := newScanner(strings.NewReader(document), 64, func(int) error { return nil }).document(func(*scanner) {})
	if want := "line 1001, byte 5003:"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
