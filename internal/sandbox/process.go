package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// A command is a program to run as a child.
type command struct {
	name    string // for messages
	path    string
	args    []string
	dir     string
	env     []string
	log     string // its output is appended to this file
	inherit *os.File
}

// A process is a child that dies with this one.
type process struct {
	name string
	os   *os.Process
	// running ends when the process has, with its exit status and last output as the cause.
	running context.Context
}

func startProcess(c command) (*process, error) {
	log, err := os.OpenFile(c.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	logStart, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	running, ended := context.WithCancelCause(context.Background())
	cmd := exec.CommandContext(running, c.path, c.args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, c.env, log, log
	cmd.ExtraFiles = []*os.File{c.inherit}
	cmd.SysProcAttr = childAttributes()

	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so that thread is kept for it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err != nil {
			ended(err)
			return
		}
		_ = cmd.Wait()
		ended(fmt.Errorf("%s ended (%s); its last output:\n%s", c.name, cmd.ProcessState, lastLines(c.log, logStart)))
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", c.name, err)
	}
	return &process{name: c.name, os: cmd.Process, running: running}, nil
}

// kill ends the process and waits for that. Nothing in a sandbox has state worth a graceful stop.
func (p *process) kill() {
	_ = p.os.Kill()
	<-p.running.Done()
}

// await waits until ready succeeds, and fails as soon as the process ends.
func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.running, func() { cancel(context.Cause(p.running)) })()
	return await(ctx, p.name, ready)
}

// lastLines returns the end of what a log file holds after offset.
func lastLines(path string, offset int64) string {
	const maxBytes, maxLines = 4096, 8
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	size, _ := f.Seek(0, io.SeekEnd)
	data, _ := io.ReadAll(io.NewSectionReader(f, max(offset, size-maxBytes), maxBytes))
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-maxLines):], "\n")
}
