package backend

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

// checkWord holds a word to the text that a disassembler reads from it.
func checkWord(t *testing.T, word uint32, text string) {
	t.Helper()
	inst, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, word))
	if err != nil {
		t.Fatalf("%08x, meant as %s: %v", word, text, err)
	}
	if got := arm64asm.GNUSyntax(inst); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
		t.Errorf("%08x is %s, and was meant as %s", word, got, text)
	}
}

func TestEachEncodingDisassembles(t *testing.T) {
	random, operand := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`[ {\[-]([vqdswx]\b|#)`)
	for pattern := range Encodings {
		for range 50 {
			number := 0
			line := operand.ReplaceAllStringFunc(pattern, func(prefix string) string {
				switch prefix {
				case "-v":
					number = (number + 3) % 32
				case " #":
					number = 1 + random.IntN(31)
				default:
					number = (number + 1 + random.IntN(26)) % 28 // an ORR of a register with itself would read as MOV
				}
				return fmt.Sprint(prefix, number)
			})
			checkWord(t, Encode(line), line)
		}
	}
}

func TestEachGeneratedWordDisassemblesToItsComment(t *testing.T) {
	assembly, err := os.ReadFile("../../generated_arm64.s")
	if err != nil {
		t.Fatal(err)
	}
	words := regexp.MustCompile(`WORD \$0x(\w+) // (.*)`).FindAllStringSubmatch(string(assembly), -1)
	if len(words) == 0 || len(words) != strings.Count(string(assembly), "WORD") {
		t.Fatalf("%d words have a comment", len(words))
	}
	for _, match := range words {
		word, _ := strconv.ParseUint(match[1], 16, 32)
		checkWord(t, uint32(word), match[2])
	}
}
