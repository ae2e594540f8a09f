package format

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// conversionLimits returns what assimp may take for a file of this size. It trusts
// the counts in a file, and copies nodes as often as they multiply.
func conversionLimits(size int64) (memory uint64, duration time.Duration) {
	return 1<<30 + 200*uint64(size), min(30*time.Second+10*time.Second*time.Duration(size>>20), 10*time.Minute)
}

func runAssimp(ctx context.Context, program, from, to string, size int64) error {
	memory, duration := conversionLimits(size)
	ctx, cancel := context.WithTimeoutCause(ctx, duration, fmt.Errorf("it ran past the limit of %v for a file of this size", duration))
	defer cancel()
	command := exec.CommandContext(ctx, program, "export", operand(from), operand(to), "-fglb2")
	var output lastBytes
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, time.Second
	if err := command.Start(); err != nil {
		return err
	}
	limitMemory(command.Process.Pid, memory)
	err := command.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if bytes.Contains(output, []byte("bad_alloc")) && err != nil {
		return fmt.Errorf("it ran out of memory, with a limit of %d MiB for a file of this size", memory>>20)
	}
	if _, cause, found := bytes.Cut(output, []byte("ERROR: ")); found && err != nil {
		cause, _, _ = bytes.Cut(cause, []byte("\n"))
		return errors.New(strings.TrimPrefix(string(bytes.TrimSpace(cause)), "Failed to load file: "))
	}
	return err
}

// operand returns a path in a form that no program takes for an option.
func operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// lastBytes keeps the end of a program's output.
type lastBytes []byte

func (b *lastBytes) Write(p []byte) (int, error) {
	*b = append(*b, p...)
	*b = (*b)[max(len(*b)-2048, 0):]
	return len(p), nil
}
