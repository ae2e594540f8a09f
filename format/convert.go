package format

import (
	"fmt"
	"io"

	"example.com/termrast/format/internal/convert"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// convert has another program turn the model into a file that is read as if it lay where the model does.
func (j job) convert(src *source.Source, c *convert.Converter) (*File, error) {
	if j.noConverter != nil {
		return nil, fmt.Errorf("%s files need the %s program, and %w", c.Name, c.Program.Name, j.noConverter)
	}
	in := convert.Input{Source: src, Extension: extensionOf(j.name), Path: j.path, Folder: j.folder}
	if j.archive != nil {
		in.Archive, in.Member = j.archive, j.member
	}
	src.ScanNames(src.Size())
	j.opts.Preview = nil // the scene has its own axes and unit again only once it is read
	var file *File
	err := c.Convert(in, func(output *io.SectionReader) (s *scene.Scene, err error) {
		src.Replace(output)
		file, err = j.readAs(src, readerFor(c.Program.Output))
		if err != nil {
			return nil, err
		}
		return file.Scene, nil
	})
	if err != nil {
		return &File{Paths: src.Paths()}, err
	}
	file.Format, file.Unlisted, file.Warnings = c.Name, c.Program.NamesPictures, src.Warnings()
	return file, nil
}
