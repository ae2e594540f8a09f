// Package convert has other programs turn a model into a format that we read.
//
// A program must read nothing that our own readers may not, and that holds in one of three ways:
//
//   - Most formats cannot name another file to the program. It gets a copy, alone in an empty folder.
//     Textures are only named in its output, and we look for them beside the original.
//   - A file that can link to others is converted where it lies, with the program confined to
//     the folders that the model may use. Where the system cannot confine it, the file is refused.
//   - OpenSCAD lists what it reads, so it runs unconfined where it must: see openscad.go.
package convert

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/termrast/format/internal/sandbox"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// Program is a converter's program.
type Program struct {
	// Name is looked for on PATH, and then alias, if there is one.
	Name, alias string
	// Output is the extension of what it writes.
	Output string
	// NamesPictures says that its formats have textures, which it may not all pass on.
	NamesPictures bool
	// install says where to get it.
	install string
	// time and memory are its limits for an empty file. They grow with the file.
	time   time.Duration
	memory uint64
	// resources lists what it reads of its installation: absolute paths, and others from its prefix.
	resources []string
	// variables names those of the environment that point it to more.
	variables []string
	// listsInputs says that run refuses a result made from a forbidden file.
	listsInputs bool
	// run writes the output, and mend, if set, undoes what the program did to every scene.
	run  func(*conversion) error
	mend func(*conversion, *scene.Scene)
}

// Input is a model to convert.
type Input struct {
	// Source has the model's bytes, and hears of warnings and of the files that were used.
	Source    *source.Source
	Extension string
	// Path is the model's file on disk, if it has one, and Folder is the place of that.
	Path   string
	Folder source.Folder
	// Archive is the archive that holds the model, if any, and Member its path there.
	Archive fs.FS
	Member  string
}

// conversion is one run of a program.
type conversion struct {
	src *source.Source
	// format is the converter's Name.
	format string
	// data is the model as it came.
	data    []byte
	box     *sandbox.Box
	command sandbox.Command
	// from and to are absolute paths.
	from, to string
	// trees are the folders whose files the model may use.
	trees []string
	// whyEmpty, if set, is the cause to give should the output have nothing to draw.
	whyEmpty error
}

// Convert runs the program, and mends the scene that read makes of its output.
func (c *Converter) Convert(in Input, read func(output *io.SectionReader) (*scene.Scene, error)) error {
	p := c.Program
	program, err := p.find()
	if errors.Is(err, exec.ErrDot) {
		return fmt.Errorf("%s files need the %s program, which is not run from a relative folder on PATH: give that in full", c.Name, p.Name)
	}
	if err != nil {
		return fmt.Errorf("%s files need the %s program on PATH: install %s", c.Name, p.Name, p.install)
	}
	data, err := in.Source.Bytes()
	if err != nil {
		return err
	}
	links := c.links != nil && c.links(data)
	if links && !p.listsInputs && !sandbox.CanConfine() {
		return fmt.Errorf("this %s file can make %s read any file, which only Linux with Landlock can prevent; "+
			"if you trust it, convert it to glTF yourself", c.Name, p.Name)
	}
	box, err := sandbox.New(in.Source.Context())
	if err != nil {
		return err
	}
	defer box.Close()
	run := &conversion{src: in.Source, format: c.Name, data: data, box: box, to: filepath.Join(box.Dir, "converted."+p.Output)}
	if err := run.place(in, links); err != nil {
		return err
	}
	run.command = p.command(program, int64(len(data)))
	run.command.Readable = append(append(run.command.Readable, run.from), run.trees...)
	run.command.Confine = sandbox.CanConfine() && (links && !p.listsInputs || !isLauncher(program))
	if err := p.run(run); err != nil {
		return fmt.Errorf("%s cannot convert it: %w", p.Name, err)
	}
	s, err := run.readOutput(read)
	if errors.Is(err, source.ErrEmpty) && run.whyEmpty != nil {
		return fmt.Errorf("nothing to draw: %w", run.whyEmpty)
	}
	if err != nil {
		return fmt.Errorf("as %s converted it: %w", p.Name, err)
	}
	s.Unit = "" // the output's format states one, but nothing was scaled to it
	if c.restore != nil {
		c.restore(s, data)
	}
	if p.mend != nil {
		p.mend(run, s)
	}
	return in.Source.Context().Err()
}

func (p *Program) find() (string, error) {
	program, err := exec.LookPath(p.Name)
	if errors.Is(err, exec.ErrNotFound) && p.alias != "" {
		return exec.LookPath(p.alias)
	}
	return program, err
}

// command sets the limits for a file of this size. A converter trusts the counts in a file, and copies nodes as often as they multiply.
func (p *Program) command(program string, size int64) sandbox.Command {
	duration := min(p.time+p.time/3*time.Duration(size>>20), 20*p.time)
	command := sandbox.Command{Path: program, PathVariables: p.variables, Time: duration, Memory: p.memory + 200*uint64(size)}
	for _, resource := range p.resources {
		if strings.HasPrefix(resource, "/") {
			command.Readable = append(command.Readable, resource)
			continue
		}
		for _, prefix := range append(sandbox.Prefixes(program), "/usr") {
			command.Readable = append(command.Readable, filepath.Join(prefix, resource))
		}
	}
	return command
}

// isLauncher reports whether a program is a script, a snap or an AppImage. There is no telling what those need in order to start.
func isLauncher(program string) bool {
	resolved, _ := filepath.EvalSymlinks(program) // if that fails, so does Open
	file, err := source.Open(resolved)
	if err != nil {
		return true
	}
	defer file.Close()
	var head [11]byte
	_, _ = io.ReadFull(file, head[:]) // a short file is no ELF file
	return string(head[:4]) != "\x7fELF" || string(head[8:10]) == "AI" || filepath.Base(resolved) == "snap"
}

// copiesFolder is where in the box a model is copied or unpacked to.
const copiesFolder = "model"

// place puts the model where the program will read it.
func (c *conversion) place(in Input, links bool) error {
	dir := filepath.Join(c.box.Dir, copiesFolder)
	c.from, c.trees = filepath.Join(dir, "model."+in.Extension), []string{dir}
	switch {
	case links && in.Path != "":
		c.from, c.trees = filepath.FromSlash(in.Folder.Path(filepath.Base(in.Path))), in.Folder.Trees()
		return nil
	case links && in.Archive != nil:
		if err := c.extract(in.Archive, dir); err != nil {
			return fmt.Errorf("cannot unpack the archive: %w", err)
		}
		c.from = filepath.Join(dir, filepath.Dir(filepath.FromSlash(in.Member)), in.Source.Name())
	}
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(c.from, c.data, 0o600))
}

// extract copies an archive's files to dir, once their sizes have passed the limit.
func (c *conversion) extract(archive fs.FS, dir string) error {
	err := fs.WalkDir(archive, ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		const blockSize = 4096 // the least that a file or folder takes on disk
		return c.src.Unpack(max(info.Size(), blockSize))
	})
	if err != nil {
		return err
	}
	return os.CopyFS(dir, archive)
}

// execute runs the program, and returns the lines that it printed, with the model under its own name.
func (c *conversion) execute(args ...string) ([]string, error) {
	c.command.Args = args
	output, err := c.box.Run(c.src.Context(), c.command)
	copies := filepath.Join(c.box.Dir, copiesFolder) + string(filepath.Separator)
	output = strings.NewReplacer(" "+c.from, " "+c.src.Name(), `"`+c.from, `"`+c.src.Name(), copies, "", "\r", "").Replace(output)
	if _, missing := os.Stat(c.to); err == nil && missing != nil {
		err = errors.New("it wrote nothing")
	}
	return strings.Split(output, "\n"), err
}

// explain returns what follows a marker in the first line that says anything there, or else err.
func explain(err error, lines []string, markers ...string) error {
	for _, line := range lines {
		for _, marker := range markers {
			_, cause, _ := strings.Cut(line, marker)
			if cause = strings.Trim(cause, " *"); cause != "" {
				return errors.New(cause)
			}
		}
	}
	return err
}

func (c *conversion) readOutput(read func(*io.SectionReader) (*scene.Scene, error)) (*scene.Scene, error) {
	file, err := os.Open(c.to)
	if err != nil {
		return nil, source.Cause(err)
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	return read(io.NewSectionReader(file, 0, size))
}
