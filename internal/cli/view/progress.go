package view

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const frameInterval = 100 * time.Millisecond

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// A Progress shows an operation as it goes. On a terminal the steps under way are redrawn
// below those that have ended. Elsewhere each change is one more line.
type Progress struct {
	out io.Writer
	// terminal is nil unless lines can be redrawn.
	terminal *os.File
	stop     func()

	mu       sync.Mutex
	narrator narrator
	board    board
	roster   roster
	tasks    taskBoard
	service  serviceLog
	// activity is shown on a terminal while no step is under way.
	activity string
	began    time.Time
	// drawn counts the lines that the next frame replaces.
	drawn int
}

// NewProgress starts a display, which has w to itself until Close. The activity is what the caller is doing.
func NewProgress(w io.Writer, activity string) *Progress {
	p := &Progress{out: styled(w), activity: activity, began: time.Now(), stop: func() {}}
	if file, ok := w.(*os.File); ok && IsTerminal(file) && os.Getenv("TERM") != "dumb" {
		p.terminal = file
		p.animate()
	}
	return p
}

func (p *Progress) animate() {
	var running sync.WaitGroup
	closed := make(chan struct{})
	p.stop = sync.OnceFunc(func() {
		close(closed)
		running.Wait()
	})
	running.Go(func() {
		ticker := time.NewTicker(frameInterval)
		defer ticker.Stop()
		for {
			select {
			case <-closed:
				return
			case <-ticker.C:
				p.mu.Lock()
				p.draw(nil, p.frame())
				p.mu.Unlock()
			}
		}
	})
}

// Remark adds a line about something that stops nothing.
func (p *Progress) Remark(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.show([]step{{state: remark, text: text}})
}

// Observe shows what has changed since the Instance was last observed.
func (p *Progress) Observe(inst *v1alpha1.Instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity = "Working"
	if inst.Status.ObservedGeneration < inst.Generation {
		p.activity = "Waiting for the operator"
	}
	p.show(p.narrator.observe(inst))
}

// Trouble shows what is wrong with an object's pods, once for each kind of fault.
func (p *Progress) Trouble(d v1alpha1.Diagnosis) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.show(p.narrator.trouble(d))
}

// Close leaves the steps that have ended on the screen. It may be called again.
func (p *Progress) Close() {
	p.stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn > 0 {
		p.draw(nil, nil)
	}
}

func (p *Progress) show(news []step) {
	var lines []string
	for _, s := range news {
		if p.terminal == nil || s.state != underWay {
			lines = append(lines, s.lines(waitingMark)...)
		}
	}
	if p.terminal == nil {
		write(p.out, lines...)
	} else {
		p.draw(lines, p.frame())
	}
}

// draw replaces the last frame by lines that stay, and a new frame below them.
func (p *Progress) draw(lasting, frame []string) {
	if p.drawn > 0 {
		// The carriage return undoes the echo of a Ctrl-C.
		_, _ = io.WriteString(p.terminal, "\r"+ansi.CursorUp(p.drawn)+ansi.EraseScreenBelow)
	}
	write(p.out, append(lasting, frame...)...)
	p.drawn = len(frame)
}

func (p *Progress) frame() []string {
	width, height, err := term.GetSize(int(p.terminal.Fd()))
	if err != nil || width == 0 || height == 0 {
		width, height = 80, 24
	}
	if p.board.report != nil {
		return p.board.frame(time.Since(p.began), width, height)
	}
	if p.tasks.task != nil {
		return p.tasks.frame(time.Since(p.began), width, height)
	}
	if p.roster.rotation != nil {
		return p.roster.frame(time.Since(p.began), width, height)
	}
	open := p.narrator.open
	if len(open) == 0 {
		open = []step{{state: underWay, text: p.activity}}
	}
	return frame(open, time.Since(p.began), width, height)
}

// frame fits the open steps on the screen: a line that wraps or scrolls away cannot be redrawn.
func frame(open []step, elapsed time.Duration, width, height int) []string {
	mark := string(spinner[int(elapsed/frameInterval)%len(spinner)])
	shown := min(len(open), max(height-3, 1))
	var lines, footer []string
	for _, s := range open[:shown] {
		lines = append(lines, s.lines(mark)[0])
	}
	if shown < len(open) {
		footer = append(footer, fmt.Sprintf("and %d more", len(open)-shown))
	}
	if elapsed >= time.Second {
		footer = append(footer, elapsed.Truncate(time.Second).String())
	}
	if footer != nil {
		lines = append(lines, faint.Render("    "+strings.Join(footer, ", ")))
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	return lines
}

// tableFrame puts a summary under a table, and says how many of its things have no row.
func tableFrame(table []string, summary string, hidden int, things string, elapsed time.Duration, width, height int) []string {
	table = append(table, frame([]step{{state: underWay, text: summary}}, elapsed, width, height)[0])
	if hidden > 0 {
		table = append(table, faint.Render(fmt.Sprintf("    %d more %s are not shown", hidden, things)))
	}
	for i, line := range table {
		table[i] = ansi.Truncate(line, width-1, "…")
	}
	return table
}
