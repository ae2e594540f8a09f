package sixel

import (
	"encoding/binary"
	"strconv"
)

// longestRun is the most bytes that putRun writes.
const longestRun = len("!2147483647?")

// putRun writes n columns of the same pixels at text[at], and returns where they end.
func putRun(text []byte, at int, pixels uint8, n int32) int {
	if n < int32(len(shortRuns)) {
		return putShortRun(text, at, pixels, n)
	}
	return len(append(appendNumber(append(text[:at], '!'), int(n)), '?'+pixels))
}

// appendNumber is [strconv.AppendInt], made quick for the three digits of most registers and long runs.
func appendNumber(dst []byte, n int) []byte {
	if n >= 100 && n < 1000 {
		return append(dst, '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// putShortRun is putRun for the lengths in shortRuns, with no branch to mispredict.
func putShortRun(text []byte, at int, pixels uint8, n int32) int {
	run := &shortRuns[n]
	binary.LittleEndian.PutUint32(text[at:at+4], run.text+uint32(pixels)*run.ones)
	return at + run.size
}

// A shortRun is the text for a run of empty columns, first byte lowest, and a 1 in each byte that holds pixels.
type shortRun struct {
	text, ones uint32
	size       int
}

var shortRuns = func() (runs [100]shortRun) {
	for n := range uint32(len(runs)) {
		switch {
		case n <= 3:
			runs[n] = shortRun{'?' * 0x010101, 0x010101, int(n)}
		case n < 10:
			runs[n] = shortRun{'!' | ('0'+n)<<8 | '?'<<16, 1 << 16, 3}
		default:
			runs[n] = shortRun{'!' | ('0'+n/10)<<8 | ('0'+n%10)<<16 | '?'<<24, 1 << 24, 4}
		}
	}
	return runs
}()
