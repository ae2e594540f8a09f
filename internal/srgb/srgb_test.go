package srgb

import (
	"math"
	"testing"
)

func TestEncodeIsTheTransferFunction(t *testing.T) {
	for value := range 256 {
		if got := Encode(Decode(uint8(value))); got != uint8(value) {
			t.Errorf("%d came back as %d", value, got)
		}
	}
	for light := float32(1e-5); light < 1; light *= 1.001 {
		want := 255 * 12.92 * float64(light)
		if light > 0.0031308 {
			want = 255 * (1.055*math.Pow(float64(light), 1/2.4) - 0.055)
		}
		if got := Encode(light); math.Abs(float64(got)-want) > 0.501 {
			t.Fatalf("Encode(%g) = %d, want %g", light, got, want)
		}
	}
	if got := [...]uint8{Encode(float32(math.NaN())), Encode(-1), Encode(7)}; got != [...]uint8{0, 0, 255} {
		t.Errorf("out of range: %v", got)
	}
}
