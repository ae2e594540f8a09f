package text

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// padding lets the quick path see a number.
var padding = strings.Repeat(" ", len(window{}))

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 5e-16*math.Abs(b) || a != a && b != b }

func TestFloatSpellings(t *testing.T) {
	for word, want := range map[string]float64{
		"+1.5": 1.5, "-.5": -0.5, "5.": 5, "1.E+00": 1, "1,25": 1.25, "1.5D+002": 150, "1e-320": 1e-320, "1e999": math.Inf(1),
		"0.000000000000000000000001": 1e-24, "123456789012345678901234": 123456789012345678901234,
		"NaN": math.NaN(), "-inf": math.NaN(), "-nan(ind)": math.NaN(), "-1.#QNAN0": math.NaN(), "1.#INF00e+000": math.NaN(),
	} {
		for _, text := range []string{word, word + padding} {
			if got, length := Float([]byte(text)); length != len(word) || !near(got, want) {
				t.Errorf("%q gives %v of length %d", text, got, length)
			}
		}
	}
	for _, word := range []string{"", "-", ".", "e5", "1e", "1.2.3", "1,2,3", "info", "0x10"} {
		if got, ok := ParseFloat([]byte(word)); ok {
			t.Errorf("%q gives %v", word, got)
		}
	}
}

func TestFloatAgreesWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		number := random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-20))
		word := strconv.FormatFloat(number, "efgE"[random.IntN(4)], random.IntN(22)-1, 64)
		want, _ := strconv.ParseFloat(word, 64)
		if got, length := Float([]byte(word + padding)); length != len(word) || !near(got, want) {
			t.Fatalf("%s gives %v of length %d", word, got, length)
		}
	}
}

// FuzzFloat holds the quick path, which needs a full window, to the general one.
func FuzzFloat(f *testing.F) {
	for _, word := range []string{"-12.345678901", "1.5e-01", "7", "1,5"} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		word = word[:min(len(word), len(window{})-1)]
		want, wantLength := Float([]byte(word))
		if got, length := Float([]byte(word + padding)); length != wantLength || !near(got, want) {
			t.Fatalf("%q gives %v of length %d, want %v of %d", word, got, length, want, wantLength)
		}
	})
}

func TestParseInt(t *testing.T) {
	if got, ok := ParseInt([]byte(" -42 ")); got != -42 || !ok {
		t.Errorf("got %d", got)
	}
	for _, word := range []string{"", "+", "1.0", "18446744073709551617"} {
		if got, ok := ParseInt([]byte(word)); ok {
			t.Errorf("%q gives %d", word, got)
		}
	}
}

func BenchmarkFloats(b *testing.B) {
	for name, verb := range map[string]byte{"shortest": 'g', "scientific": 'e'} {
		b.Run(name, func(b *testing.B) {
			random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 100_000)
			var data []byte
			for range values {
				data = strconv.AppendFloat(append(data, ' '), random.NormFloat64(), verb, -1, 32)
			}
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				(&Scanner{Data: data}).Floats(values)
			}
		})
	}
}
