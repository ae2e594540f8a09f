package columns

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/scene"
)

var elements = strings.Fields(`h he li be b c n o f ne na mg al si p s cl ar k ca sc ti v cr mn fe co ni cu zn ga ge as se br kr
	rb sr y zr nb mo tc ru rh pd ag cd in sn sb te i xe cs ba la ce pr nd pm sm eu gd tb dy ho er tm yb lu hf ta w re os ir pt au hg
	tl pb bi po at rn fr ra ac th pa u np pu am cm bk cf es fm md no lr`)

// atomicNumber returns 0 for what is no element's symbol.
func atomicNumber(symbol []byte) int {
	return 1 + slices.Index(elements, strings.ToLower(string(symbol)))
}

// atoms returns the count that begins chemistry's XYZ format, or 0 if the file is not in it.
// A comment follows the count, then a symbol and three coordinates for each atom, and then perhaps more frames.
func (s *sample) atoms() (count int) {
	if len(s.above) > 0 && atomicNumber(s.rows[0][0]) > 0 {
		count, _ = text.ParseInt(s.above[0])
	}
	return count
}

// readMolecule reads the atoms of the first frame.
func (s *sample) readMolecule(src *source.Source, atoms int) (*scene.Scene, error) {
	var attributes []cloud.Attribute
	for c, name := range [...]string{"atomic_number", "x", "y", "z"} {
		attributes = append(attributes, cloud.Attribute{Name: name, Type: numeric.Float64, Offset: c, Stride: 4, Classes: true})
	}
	var numbers []float64
	for lines := bufio.NewScanner(io.NewSectionReader(src, s.Offset, src.Size())); len(numbers)/4 < atoms; {
		lines.Scan()
		line := text.Scanner{Data: lines.Bytes()}
		row := [4]float64{float64(atomicNumber(line.Word()))}
		if line.Floats(row[1:]) < 3 {
			return nil, fmt.Errorf("this molecule is truncated or damaged at atom %d of %d", len(numbers)/4+1, atoms)
		}
		numbers = append(numbers, row[:]...)
	}
	points, err := cloud.New(attributes, atoms)
	if err == nil {
		err = points.Append(cloud.Rows{Numbers: numbers, Count: atoms})
	}
	if err != nil {
		return nil, err
	}
	src.Warnf("this is a molecule: the atoms of its first frame are shown as points")
	return points.Scene(), nil
}
