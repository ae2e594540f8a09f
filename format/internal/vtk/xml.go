package vtk

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
)

// xmlFile is an XML file whose arrays are not yet decoded.
type xmlFile struct {
	src        *source.Source
	root, body *element
	// texts holds what stands between tags, and appended what follows the underscore in AppendedData.
	texts    [][]byte
	appended []byte
	isRaw    bool
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []*element `xml:",any"`
	// Texts holds indices into xmlFile.texts.
	Texts string `xml:",chardata"`
}

// parseXML gives the XML parser only the tags. The data is too large for it, and raw data is not XML.
func parseXML(src *source.Source, data []byte) (*xmlFile, error) {
	f := &xmlFile{src: src, root: new(element)}
	var tags []byte
	for len(data) > 0 {
		before, after, _ := bytes.Cut(data, []byte("<"))
		if between := bytes.TrimSpace(before); len(between) > 0 {
			tags, f.texts = fmt.Appendf(tags, "%d ", len(f.texts)), append(f.texts, between)
		}
		end := ">"
		if bytes.HasPrefix(after, []byte("!--")) {
			end = "-->"
		}
		tag, rest, closed := bytes.Cut(after, []byte(end))
		if bytes.HasPrefix(tag, []byte("AppendedData")) {
			_, f.appended, _ = bytes.Cut(rest, []byte("_"))
			f.isRaw, tags = bytes.Contains(tag, []byte("raw")), append(tags, "</VTKFile>"...)
			break
		}
		if closed {
			tags = append(append(append(tags, '<'), tag...), end...)
		}
		data = rest
	}
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(tags, []byte("?"))))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(f.root); err != nil {
		return nil, fmt.Errorf("the file is truncated, or is not VTK's XML: %w", err)
	}
	f.body = f.root.child(f.root.attribute("type"))
	if f.root.XMLName.Local != "VTKFile" || f.body.XMLName.Local == "" {
		return nil, errors.New("not a VTK file: it has no dataset in a VTKFile element")
	}
	return f, nil
}

func (e *element) attribute(name string) string {
	for _, a := range e.Attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// numbers fills values from an attribute, as far as that has any.
func (e *element) numbers(name string, values []float64) {
	s := text.Scanner{Data: []byte(e.attribute(name))}
	s.Floats(values)
}

// count returns an attribute that is a whole number, or 0.
func (e *element) count(name string) int {
	n, _ := strconv.ParseUint(e.attribute(name), 10, 48)
	return int(n)
}

func (e *element) all(name string) (found []*element) {
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		}
	}
	return found
}

// child returns the first of this name, or an empty element.
func (e *element) child(name string) *element { return append(e.all(name), new(element))[0] }

// text returns the first that stands directly in an element.
func (f *xmlFile) text(e *element) []byte {
	first, _, _ := strings.Cut(e.Texts, " ")
	if i, err := strconv.Atoi(first); err == nil && i >= 0 && i < len(f.texts) {
		return f.texts[i]
	}
	return nil
}
