package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/internal/interrupt"
)

// batch writes a picture of each model into a folder. A picture that would replace a file
// waits in a temporary folder until all the models have been read, since any of them may name that file.
type batch struct {
	*renderer
	// targets and waiting give each member's picture, and where it waits.
	targets, waiting map[*member]string
	temporary        func() (string, error)

	mu      sync.Mutex
	done    int
	outcome error
}

// drawEach goes on after a model that fails.
func (r *renderer) drawEach(ctx context.Context, paths []string) error {
	const bytesPerPixel = 16
	if err := os.MkdirAll(r.output.path, 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", r.output.path, cmp.Or(errors.Unwrap(err), err))
	}
	c, size := newCollection(paths, &r.model, &r.output), r.size.or(stillSize)
	if err := c.survey(ctx, r.sameScale); err != nil {
		return err
	}
	if r.sameScale {
		c.shareScale(float64(size.X)/float64(size.Y), false)
	}
	folder, extension := "", ".png"
	if r.moving() {
		extension = ".gif"
	}
	prefix := r.output.path // Join would also drop "link/..", which need not be "."
	if !os.IsPathSeparator(prefix[len(prefix)-1]) {
		prefix += string(filepath.Separator)
	}
	b := &batch{renderer: r, targets: map[*member]string{}, waiting: map[*member]string{}}
	for i, name := range pictureNames(paths) {
		b.targets[&c.members[i]] = prefix + name + extension
	}
	b.temporary = sync.OnceValues(func() (_ string, err error) {
		folder, err = os.MkdirTemp("", "termrast")
		return folder, err
	})
	defer interrupt.Delay(ctx)()
	defer func() { os.RemoveAll(folder) }()

	members := c.where(func(*member) bool { return true })
	err := each(ctx, members, bytesPerPixel*int64(size.X*size.Y), func(m *member) {
		b.report(ctx, b.draw(ctx, c, m), len(members))
	})
	if err != nil {
		return err
	}
	return b.replace(ctx, members)
}

func (b *batch) draw(ctx context.Context, c *collection, m *member) error {
	vp, err := c.take(ctx, m)
	if err != nil {
		return err
	}
	vp.Interrupted = func() bool { return ctx.Err() != nil }
	data, err := b.encode(vp, m.still, func(float64) {})
	if err != nil {
		return fmt.Errorf("%s: %w", vp.Name, err)
	}
	if _, err := os.Lstat(b.targets[m]); errors.Is(err, fs.ErrNotExist) {
		return export.Replace(ctx, b.targets[m], data)
	}
	folder, err := b.temporary()
	if err != nil {
		return err
	}
	path := filepath.Join(folder, filepath.Base(b.targets[m]))
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting[m] = path
	return nil
}

// report counts one of so many models as done, and prints its error, if any.
func (b *batch) report(ctx context.Context, err error, count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil && ctx.Err() == nil {
		complain(err.Error())
		b.outcome = failure
	}
	b.done++
	progressBar.track("drawing")(min(float64(b.done)/float64(count), 1))
}

// replace moves the waiting pictures to their places. So that the time does not grow with the square of
// the models, each is held only against those that name other files, or whose own file has its target's size.
func (b *batch) replace(ctx context.Context, members []*member) error {
	naming := slices.DeleteFunc(slices.Clone(b.output.models), func(model modelFiles) bool { return model.Alone() })
	bySize := map[int64][]string{}
	for _, m := range members {
		if info, err := os.Stat(onDisk(m.path)); err == nil {
			bySize[info.Size()] = append(bySize[info.Size()], onDisk(m.path))
		}
	}
	members = slices.DeleteFunc(members, func(m *member) bool { return b.waiting[m] == "" })
	err := each(ctx, members, 0, func(m *member) {
		out := output{path: b.targets[m], models: naming, derived: true}
		data, err := os.ReadFile(b.waiting[m])
		if info, missing := os.Stat(out.path); err == nil && missing == nil {
			err = export.CheckTarget(out.path, bySize[info.Size()]...)
		}
		if err == nil {
			err = out.save(ctx, data)
		}
		b.report(ctx, err, len(members))
	})
	return cmp.Or(err, b.outcome)
}

// pictureNames returns a name for the picture of each model, without an extension. No two are the same, even in another case
// of letters. Where it must, a name keeps the model's extension, then its folders too, and at last gets a number.
func pictureNames(paths []string) []string {
	stem := func(path string) string {
		name := strings.TrimSuffix(filepath.Base(path), ".gz")
		if path == input.Stdin {
			return "stdin"
		}
		return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
	}
	shared := input.SharedFolder(paths)
	withFolders := func(path string) string {
		return strings.TrimLeft(strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(path[len(shared):]), "._")
	}
	names := make([]string, len(paths))
	bearers := map[string]int{"": 2}
	for _, name := range []func(string) string{stem, filepath.Base, withFolders} {
		next := map[string]int{}
		for i, path := range paths {
			if bearers[strings.ToLower(names[i])] > 1 {
				names[i] = name(path)
			}
			next[strings.ToLower(names[i])]++
		}
		bearers = next
	}
	taken := map[string]bool{}
	for i, name := range names {
		for n := 2; taken[strings.ToLower(names[i])] || n > 2 && bearers[strings.ToLower(names[i])] > 0; n++ {
			names[i] = name + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}
