package main

import (
	"fmt"
	"math"
	"os"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/termrast/cmd/termrast/internal/change"
	"example.com/termrast/cmd/termrast/internal/facts"
)

// report is what can be printed as JSON.
type report interface {
	timings | facts.Summary | change.Summary | refusal
}

func printJSON[T report](value T) error {
	line, err := jsonLine(value)
	if err == nil {
		_, err = os.Stdout.Write(line)
	}
	return err
}

// jsonLine also escapes the control characters that JSON allows raw, such as DEL, C1 and the bidirectional overrides.
func jsonLine[T report](value T) ([]byte, error) {
	text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.WithMarshalers(json.MarshalToFunc(finiteOrNull)))
	if err != nil {
		return nil, err
	}
	var line []byte
	for _, r := range string(text) {
		if unicode.IsGraphic(r) {
			line = utf8.AppendRune(line, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	return append(line, '\n'), nil
}

// finiteOrNull writes null for NaN and the infinities, which JSON lacks.
func finiteOrNull(out *jsontext.Encoder, n float64) error {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return out.WriteToken(jsontext.Null)
	}
	return out.WriteToken(jsontext.Float(n))
}
