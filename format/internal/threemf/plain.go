package threemf

// plainForm spells a tag of three numbers as nearly all writers do: it holds the text before each number.
type plainForm [3]string

var (
	plainVertex   = plainForm{`<vertex x="`, `" y="`, `" z="`}
	plainTriangle = plainForm{`<triangle v1="`, `" v2="`, `" v3="`}
)

// nextPlain passes the next tag if it follows an empty one of three attributes, lies
// within the window and has the plain form. Unlike [scanner.children] it reads each byte once.
func nextPlain[T int | float64](s *scanner, form *plainForm, parse func([]byte) (T, int)) (numbers [3]T, ok bool) {
	if !s.empty || len(s.attributes) != len(form) || s.err != nil {
		return numbers, false
	}
	start := skipSpace(s.window, s.at)
	rest := s.window[start:]
	for i, before := range form {
		if len(rest) < len(before) || string(rest[:len(before)]) != before {
			return numbers, false
		}
		var length int
		numbers[i], length = parse(rest[len(before):])
		if length == 0 {
			return numbers, false
		}
		rest = rest[len(before)+length:]
	}
	end := skipSpace(rest, 1)
	if end+2 > len(rest) || rest[0] != '"' || string(rest[end:end+2]) != "/>" {
		return numbers, false
	}
	s.start, s.at = start, len(s.window)-len(rest)+end+2
	return numbers, true
}
