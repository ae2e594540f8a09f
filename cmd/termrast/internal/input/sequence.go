package input

// A sequence is files whose paths differ only in their numbers, such as the steps of a simulation.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/termrast/format"
	"example.com/termrast/internal/lazy"
)

// number matches one as printf writes it, with its digits after the point as a group. It may be signed after a separator.
var number = lazy.Regexp(`(?:(^|[_=/\\])-)?\d+(?:\.(\d+))?(?:[eE][-+]\d+)?`)

// splitExtension keeps the 3 of part1.3mf out of its number.
func splitExtension(path string) (stem, extension string) {
	if format.Known(path) {
		extension = filepath.Ext(path)
	}
	return strings.TrimSuffix(path, extension), extension
}

// SequenceName returns a path with a # for each number in it. The files of a sequence share one.
func SequenceName(path string) string {
	stem, extension := splitExtension(path)
	return number().ReplaceAllString(stem, "$1#") + extension
}

// SortSteps puts the files of each sequence in the order of their numbers, within the places that they have.
func SortSteps(paths []string) { sortStepsIf(paths, func([]string) bool { return true }) }

// SortWildcardSteps is SortSteps for those sequences of three or more that are in the order of their
// text, as a shell's step* gives step10 before step2. Any other order is the user's own, and stays.
func SortWildcardSteps(paths []string) {
	sortStepsIf(paths, func(steps []string) bool { return len(steps) >= 3 && slices.IsSortedFunc(steps, compareDigits) })
}

func sortStepsIf(paths []string, wanted func(steps []string) bool) {
	sequences := map[string][]int{}
	for i, path := range paths {
		name := SequenceName(path)
		sequences[name] = append(sequences[name], i)
	}
	for _, places := range sequences {
		var steps []string
		for _, i := range places {
			steps = append(steps, paths[i])
		}
		if len(steps) < 2 || !wanted(steps) {
			continue
		}
		numbers := numbersOf(steps)
		slices.SortStableFunc(steps, func(a, b string) int { return slices.Compare(numbers[a], numbers[b]) })
		for k, i := range places {
			paths[i] = steps[k]
		}
	}
}

// numbersOf returns those of each path of a sequence. Digits after a point are a fraction, so 0.25 comes before 0.5.
// If they differ in length and some end in a needless 0, as in 1.9 and 1.10, they are a number of their own.
func numbersOf(steps []string) map[string][]float64 {
	matches := make([][][]string, len(steps))
	for i, path := range steps {
		stem, _ := splitExtension(path)
		matches[i] = number().FindAllStringSubmatch(stem, -1)
	}
	numbers := map[string][]float64{}
	for place := range slices.MinFunc(matches, func(a, b [][]string) int { return len(a) - len(b) }) {
		var uneven, padded bool
		for _, match := range matches {
			fraction := match[place][2]
			uneven = uneven || len(fraction) != len(matches[0][place][2])
			padded = padded || len(fraction) > 1 && strings.HasSuffix(fraction, "0")
		}
		for i, match := range matches {
			texts := []string{strings.TrimPrefix(match[place][0], match[place][1])}
			if uneven && padded {
				texts[0], _, _ = strings.Cut(texts[0], ".")
				texts = append(texts, cmp.Or(match[place][2], "0"))
			}
			for _, text := range texts {
				value, _ := strconv.ParseFloat(text, 64) // one that is too large is infinite
				numbers[steps[i]] = append(numbers[steps[i]], value)
			}
		}
	}
	return numbers
}

// compareDigits compares two paths by the first digit in which they differ. It is 0 where
// a number ends first, since locales disagree on whether step1.stl comes before step10.stl.
func compareDigits(a, b string) int {
	i := 0
	for i < min(len(a), len(b))-1 && a[i] == b[i] {
		i++
	}
	if !unicode.IsDigit(rune(a[i])) || !unicode.IsDigit(rune(b[i])) {
		return 0
	}
	return cmp.Compare(a[i], b[i])
}
