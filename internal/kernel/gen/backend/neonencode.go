package backend

import (
	"regexp"
	"strconv"
	"strings"
)

// Go's arm64 assembler lacks most vector instructions on floats, so they are written as words. The
// encodings are from the Arm Architecture Reference Manual, and a test holds each to a disassembler.

// Encodings holds each instruction with its registers' numbers and its immediate left out.
// The registers go, in order, into the fields Rd, Rn and Rm. A range of registers counts as its first.
var Encodings = map[string]uint32{
	"fadd v.4s, v.4s, v.4s":    0x4e20d400,
	"fsub v.4s, v.4s, v.4s":    0x4ea0d400,
	"fmul v.4s, v.4s, v.4s":    0x6e20dc00,
	"fdiv v.4s, v.4s, v.4s":    0x6e20fc00,
	"fmla v.4s, v.4s, v.4s":    0x4e20cc00,
	"fmls v.4s, v.4s, v.4s":    0x4ea0cc00,
	"fminnm v.4s, v.4s, v.4s":  0x4ea0c400,
	"fmaxnm v.4s, v.4s, v.4s":  0x4e20c400,
	"fcmeq v.4s, v.4s, v.4s":   0x4e20e400,
	"fcmge v.4s, v.4s, v.4s":   0x6e20e400,
	"fcmgt v.4s, v.4s, v.4s":   0x6ea0e400,
	"fabs v.4s, v.4s":          0x4ea0f800,
	"fneg v.4s, v.4s":          0x6ea0f800,
	"frsqrte v.4s, v.4s":       0x6ea1d800,
	"frsqrts v.4s, v.4s, v.4s": 0x4ea0fc00,
	"fsqrt v.4s, v.4s":         0x6ea1f800,
	"frintm v.4s, v.4s":        0x4e219800,
	"scvtf v.4s, v.4s":         0x4e21d800,
	"fcvtzs v.4s, v.4s":        0x4ea1b800,

	"add v.4s, v.4s, v.4s":   0x4ea08400,
	"sub v.4s, v.4s, v.4s":   0x6ea08400,
	"mul v.4s, v.4s, v.4s":   0x4ea09c00,
	"smin v.4s, v.4s, v.4s":  0x4ea06c00,
	"smax v.4s, v.4s, v.4s":  0x4ea06400,
	"umin v.4s, v.4s, v.4s":  0x6ea06c00,
	"umax v.4s, v.4s, v.4s":  0x6ea06400,
	"umaxp v.4s, v.4s, v.4s": 0x6ea0a400,
	"cmeq v.4s, v.4s, v.4s":  0x6ea08c00,
	"cmgt v.4s, v.4s, v.4s":  0x4ea03400,
	"ushl v.4s, v.4s, v.4s":  0x6ea04400,
	"sshl v.4s, v.4s, v.4s":  0x4ea04400,
	"neg v.4s, v.4s":         0x6ea0b800,
	"addv s, v.4s":           0x4eb1b800,

	// A left shift is added to the field at bit 16, and a right shift is subtracted from it.
	"shl v.4s, v.4s, #":  0x4f205400,
	"ushr v.4s, v.4s, #": 0x6f400400,
	"sshr v.4s, v.4s, #": 0x4f400400,

	"and v.16b, v.16b, v.16b": 0x4e201c00,
	"bic v.16b, v.16b, v.16b": 0x4e601c00,
	"orr v.16b, v.16b, v.16b": 0x4ea01c00,
	"eor v.16b, v.16b, v.16b": 0x6e201c00,
	"bsl v.16b, v.16b, v.16b": 0x6e601c00,
	"bit v.16b, v.16b, v.16b": 0x6ea01c00,
	"bif v.16b, v.16b, v.16b": 0x6ee01c00,
	"mvn v.16b, v.16b":        0x6e205800,

	"add v.8h, v.8h, v.8h":      0x4e608400,
	"sub v.8h, v.8h, v.8h":      0x6e608400,
	"addp v.8h, v.8h, v.8h":     0x4e60bc00,
	"sqrdmulh v.8h, v.8h, v.8h": 0x6e60b400,
	"neg v.8h, v.8h":            0x6e60b800,
	"abs v.16b, v.16b":          0x4e20b800,
	"umull v.8h, v.8b, v.8b":    0x2e20c000,
	"umull2 v.8h, v.16b, v.16b": 0x6e20c000,
	"sqxtun v.8b, v.8h":         0x2e212800,
	"sqxtun2 v.16b, v.8h":       0x6e212800,
	"sqxtn v.4h, v.4s":          0x0e614800,
	"sqxtn2 v.8h, v.4s":         0x4e614800,
	"umin v.16b, v.16b, v.16b":  0x6e206c00,

	"zip1 v.4s, v.4s, v.4s":           0x4e803800,
	"zip2 v.4s, v.4s, v.4s":           0x4e807800,
	"zip1 v.2d, v.2d, v.2d":           0x4ec03800,
	"zip2 v.2d, v.2d, v.2d":           0x4ec07800,
	"tbx v.16b, {v.16b-v.16b}, v.16b": 0x4e007000,
	"tbl v.16b, {v.16b}, v.16b":       0x4e000000,
	"tbl v.16b, {v.16b-v.16b}, v.16b": 0x4e006000,

	"dup v.4s, w": 0x4e040c00,
	"fmov w, s":   0x1e260000,
	"fmov x, d":   0x9e660000,

	"ldr q, [x, x]":          0x3ce06800,
	"str q, [x, x]":          0x3ca06800,
	"ld1r {v.4s}, [x]":       0x4d40c800,
	"ld1 {v.16b-v.16b}, [x]": 0x4c402000,
}

var operandNumber = regexp.MustCompile(`([ {\[-][vqdswx#])(\d+)`)

// Encode returns the word for an instruction in Arm's syntax.
func Encode(line string) uint32 {
	word, ok := Encodings[operandNumber.ReplaceAllString(line, "$1")]
	if !ok {
		panic("no encoding for " + line)
	}
	fields := []int{0, 5, 16}
	for _, match := range operandNumber.FindAllStringSubmatch(line, -1) {
		n, _ := strconv.Atoi(match[2])
		switch {
		case match[1] == "-v":
		case match[1] != " #":
			word, fields = word|uint32(n)<<fields[0], fields[1:]
		case strings.Contains(line, "shr"):
			word -= uint32(n) << 16
		default:
			word += uint32(n) << 16
		}
	}
	return word
}
