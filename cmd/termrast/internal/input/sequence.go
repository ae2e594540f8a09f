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

// number matches one as printf writes it. It may be signed after a separator. Its groups are
// that separator, the v of a version, and the digits before and after the point.
var number = lazy.Regexp(`(?:(^|[_=/\\])-|([vV]))?(\d+)(?:\.(\d+))?(?:[eE][-+]\d+)?`)

// numeral is a match of number.
type numeral struct{ text, version, whole, fraction string }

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
	return number().ReplaceAllString(stem, "$1$2#") + extension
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

// numbersOf returns those of each path of a sequence. A version counts as two.
func numbersOf(steps []string) map[string][]float64 {
	var places [][]numeral
	for i, path := range steps {
		stem, _ := splitExtension(path)
		for place, m := range number().FindAllStringSubmatch(stem, -1) {
			if place == len(places) {
				places = append(places, make([]numeral, len(steps)))
			}
			places[place][i] = numeral{m[0][len(m[1])+len(m[2]):], m[2], m[3], m[4]}
		}
	}
	numbers := map[string][]float64{}
	for _, numerals := range places {
		versions := areVersions(numerals)
		for i, n := range numerals {
			texts := []string{n.text}
			if versions {
				texts = []string{n.whole, n.fraction}
			}
			for _, text := range texts {
				value, _ := strconv.ParseFloat(text, 64) // one that is missing is 0, and one that is too large is infinite
				numbers[steps[i]] = append(numbers[steps[i]], value)
			}
		}
	}
	return numbers
}

// areVersions reports whether 1.9 comes before 1.10 among some numerals, and not 0.25 before 0.5. Versions
// have no 0 just after the point and no exponent. They follow a v, or have both 1.1 and 1.10, or have 1.9 and 1.10.
func areVersions(numerals []numeral) bool {
	texts := map[string]bool{}
	for _, n := range numerals {
		if len(n.fraction) > 1 && n.fraction[0] == '0' || strings.ContainsAny(n.text, "-eE") {
			return false
		}
		texts[n.text] = true
	}
	return slices.ContainsFunc(numerals, func(n numeral) bool {
		return n.version != "" || n.fraction == "10" && (texts[n.whole+".1"] || texts[n.whole+".9"])
	})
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
