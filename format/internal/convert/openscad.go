package convert

// An OpenSCAD file is a program. It names other programs in include and use statements, which are
// checked before it runs, and data in calls such as import, whose paths it may compute. OpenSCAD
// lists every file that it tried to read, and if one is forbidden, neither the result nor the
// messages are shown. Where the system can confine it, the reading fails as well.

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/termrast/format/internal/sandbox"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/lazy"
)

var openSCAD = &Program{
	Name: "openscad", Output: "stl", install: "openscad (Debian, Ubuntu, Homebrew), or get it from openscad.org",
	time: 10 * time.Minute, memory: 8 << 30, listsInputs: true, run: runOpenSCAD,
	resources: []string{"share/openscad/color-schemes", "share/openscad/fonts", "share/fontconfig", "/etc/fonts", "/var/cache/fontconfig"},
	variables: []string{"OPENSCADPATH", "OPENSCAD_FONT_PATH", "FONTCONFIG_PATH"},
}

func runOpenSCAD(c *conversion) error {
	s := script{conversion: c, libraries: scadLibraries(c.command.Path), seen: map[string]bool{}}
	for _, folder := range s.libraries {
		entries, _ := filepath.Glob(filepath.Join(folder, "*")) // a library is often a link to where it is developed
		c.trees = append(append(c.trees, folder), entries...)
	}
	c.command.Readable = slices.Concat(c.command.Readable, c.trees, fontFolders())
	for i, tree := range c.trees {
		c.trees[i] = source.RealPath(tree)
	}
	if err := s.checkIncludes(c.from); err != nil {
		return err
	}
	list := filepath.Join(c.box.Dir, "inputs")
	lines, err := c.execute("-o", c.to, "--export-format", "binstl", "-d", list, c.from)
	inputs, unlisted := os.ReadFile(list)
	if unlisted != nil { // it stopped before it ran the file
		return s.parseFailure(cmp.Or(err, errors.New("it did not list its inputs")), lines)
	}
	if err := s.checkInputs(string(inputs)); err != nil {
		return err
	}
	failures, faults := scadMessages(lines)
	if err != nil && len(failures) > 0 {
		return errors.New(failures[0])
	}
	if err != nil {
		return scadFailure(err, lines, faults)
	}
	for _, fault := range faults {
		c.src.Warnf("%s", fault)
	}
	return nil
}

// scadMessage also matches an echo, so that what is in it is passed over. Its strings are not escaped, and may span lines.
var scadMessage = lazy.Regexp(`(?m)^ECHO: [^"\n]*(?:"[^"]*"(?:[,\]][^"\n]*)?)*$|^[A-Z-]*(ERROR|WARNING): (.+)`)

// scadMessages returns the errors that OpenSCAD printed, and those together with the warnings.
func scadMessages(lines []string) (failures, faults []string) {
	for _, match := range scadMessage().FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
		if match[1] == "ERROR" {
			failures = append(failures, match[2])
		}
		if match[1] != "" && !strings.Contains(match[2], "in favor of $vp") { // that is about the camera of its own window
			faults = append(faults, match[2])
		}
	}
	return failures, faults
}

var parserError = lazy.Regexp(`(?m)^ERROR: Parser error: (.*) in file (.*), line (\d+)`)

// parseFailure names the file of a syntax error from the model's folder. OpenSCAD names it from the working folder.
func (s *script) parseFailure(err error, lines []string) error {
	match := parserError().FindStringSubmatch(strings.Join(lines, "\n"))
	if match == nil {
		return explain(err, lines, "ERROR: Parser error")
	}
	file := match[2]
	if !filepath.IsAbs(file) {
		full := filepath.Join(source.RealPath(s.box.Dir), file)
		if name, err := filepath.Rel(source.RealPath(filepath.Dir(s.from)), full); err == nil && s.seen[source.RealPath(full)] {
			file = name
		}
	}
	return fmt.Errorf("%s in file %s, line %s", match[1], file, match[3])
}

// scadFailure explains why a file that was run gave no model and no error. A warning is often the cause.
func scadFailure(err error, lines, faults []string) error {
	switch {
	case slices.Contains(lines, "Current top level object is not a 3D object."):
		err = errors.New("it makes a 2D shape; put it in linear_extrude()")
	case slices.Contains(lines, "Current top level object is empty."):
		err = errors.New("it makes no shape")
	}
	if len(faults) > 0 {
		return fmt.Errorf("%w: %s", err, faults[0])
	}
	return err
}

// script is an OpenSCAD file with all that it includes.
type script struct {
	*conversion
	libraries []string
	seen      map[string]bool
}

// includeStatement also matches comments and strings, so that what is in them is passed over.
var includeStatement = lazy.Regexp(`//.*|(?s:/\*.*?\*/)|"(?:[^"\\]|\\(?s:.))*"|\b(?:include|use)\s*<([^>\n]*)>`)

// checkIncludes allows and records what a file includes, at any depth.
func (s *script) checkIncludes(file string) error {
	full := source.RealPath(file)
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() || s.seen[full] || filepath.Ext(full) == ".ttf" {
		return nil
	}
	s.seen[full] = true
	text, _ := os.ReadFile(full) // OpenSCAD reports one that cannot be read
	for _, match := range includeStatement().FindAllSubmatch(text, -1) {
		if len(match[1]) == 0 {
			continue
		}
		included := s.locate(filepath.Dir(file), string(match[1]))
		if err := s.allow(included, string(match[1])); err != nil {
			return err
		}
		if err := s.checkIncludes(included); err != nil {
			return err
		}
	}
	return nil
}

// locate looks for a file as OpenSCAD does: from the file that names it, and then in the libraries.
func (s *script) locate(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	for _, folder := range append([]string{dir}, s.libraries...) {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return filepath.Join(dir, name)
}

// checkInputs allows and records the files in a make rule. After the target, it has one on each line.
func (s *script) checkInputs(rule string) error {
	_, rule, _ = strings.Cut(rule, "\n")
	for line := range strings.Lines(rule) {
		file := strings.ReplaceAll(strings.TrimSuffix(strings.Trim(line, "\t\r\n"), ` \`), `\ `, " ")
		name := file
		if !filepath.IsAbs(file) {
			file = filepath.Join(s.box.Dir, file)
		} else if source.Within(s.box.Dir, file) { // the user knows nothing of that folder
			name, _ = filepath.Rel(filepath.Dir(s.from), file)
		}
		if name == "" || source.RealPath(file) == source.RealPath(s.from) { // a call without a file lists an empty name
			continue
		}
		if err := s.allow(file, name); err != nil {
			return err
		}
	}
	return nil
}

// allow records a file that the model may use, and refuses any other by name.
func (s *script) allow(file, name string) error {
	full := source.RealPath(file)
	if !slices.ContainsFunc(s.trees, func(tree string) bool { return source.Within(tree, full) }) {
		return fmt.Errorf("%s: %w", source.Quote(name), source.ErrOutside)
	}
	if !source.Within(source.RealPath(s.box.Dir), full) {
		s.src.Record(full)
	}
	return nil
}

// scadLibraries returns the folders where libraries are installed, by the "Libraries" page of OpenSCAD's manual.
func scadLibraries(program string) []string {
	folders := sandbox.PathList("OPENSCADPATH")
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(dataHome(home), "OpenSCAD/libraries"), filepath.Join(home, "Documents/OpenSCAD/libraries"))
	}
	for _, prefix := range sandbox.Prefixes(program) {
		folders = append(folders, filepath.Join(prefix, "share/openscad/libraries"), filepath.Join(prefix, "Resources/libraries"))
	}
	return append(folders, filepath.Join(filepath.Dir(program), "libraries"))
}

// fontFolders returns where Fontconfig finds the fonts for text().
func fontFolders() []string {
	folders := []string{"/usr/share/fonts", "/usr/local/share/fonts"}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(dataHome(home), "fonts"))
		for _, folder := range []string{".fonts", ".config/fontconfig", ".cache/fontconfig"} {
			folders = append(folders, filepath.Join(home, folder))
		}
	}
	return folders
}

func dataHome(home string) string {
	return cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share"))
}
