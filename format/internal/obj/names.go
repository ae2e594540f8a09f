package obj

import (
	"slices"
	"strings"

	"example.com/termrast/format/internal/text"
)

// skippedKeywords begin the OBJ statements that change nothing that is drawn, and otherKeywords the rest of OBJ's and MTL's.
var (
	skippedKeywords = []string{
		"mg", "vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "con",
		"bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj", "ctech", "stech", "call", "csh",
	}
	otherKeywords = []string{
		"v", "vt", "vn", "f", "fo", "l", "p", "usemtl", "mtllib", "s", "curv", "surf", "o", "g",
		"newmtl", "ka", "kd", "ks", "ke", "tf", "ns", "ni", "d", "tr", "illum", "sharpness", "bump", "norm", "disp", "decal", "refl",
		"pr", "pm", "ps", "pc", "pcr", "aniso", "anisor",
	}
)

// readName returns the rest of a statement. A backslash that is attached to it may end a folder's
// name or a Shift JIS character, so it continues the line only if the next is no statement.
func readName(s *text.Scanner) []byte {
	s.SkipSpace()
	start, end := s.Pos, s.Pos
	for len(s.Word()) > 0 {
		if s.Pos < len(s.Data) && s.Data[s.Pos] == '\\' && !continues(*s) {
			s.Pos++
			return s.Data[start:s.Pos]
		}
		end = s.Pos
	}
	return s.Data[start:end]
}

// continues reports whether a word follows that is no keyword.
func continues(s text.Scanner) bool {
	if !s.More() {
		return false
	}
	word := strings.ToLower(string(s.Word()))
	return !strings.HasPrefix(word, "map_") && !slices.Contains(otherKeywords, word) && !slices.Contains(skippedKeywords, word)
}

// beforeComment returns a name without what may be a comment. Names hold # too, as in "Material #25".
func beforeComment(name string) string {
	for i := 1; i < len(name); i++ {
		if name[i] == '#' && (name[i-1] == ' ' || name[i-1] == '\t') {
			return strings.TrimSpace(name[:i])
		}
	}
	return name
}
