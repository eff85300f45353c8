package render

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"sync"
)

const maxWarnings = 50

// warnings collects the warnings of one render. It is also the worker's log
// handler, since Helm's library reports through the process's logger.
type warnings struct {
	mu    sync.Mutex
	found []string
}

// Only known messages of Helm's are passed on, and without their values.
var helmWarnings = []struct {
	pattern *regexp.Regexp
	wording string
}{
	{regexp.MustCompile(`^warning: cannot overwrite table with non table for (\S+)`), "value %s is not a map, and replaces a map of the chart's"},
	{regexp.MustCompile(`^warning: destination for (\S+) is a table`), "value %s is a map, and replaces a default that is not"},
	{regexp.MustCompile(`^warning: skipped value for (\S+): Not a table`), "value %s is a map, and replaces a default that is not"},
	{regexp.MustCompile(`^warning: skipping globals because \w+ (\S+) is not a table`), "value %s is not a map, so subcharts do not get it"},
	{regexp.MustCompile(`^returned non-bool value (?:path|tag)=(\S+)`), "%s is not true or false, so it does not turn its subchart on or off"},
	{regexp.MustCompile(`^ImportValues missing table from chart chart=(\S+)`), "import-values names a map that subchart %s lacks"},
}

func (w *warnings) add(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if text := fmt.Sprintf(format, args...); len(w.found) < maxWarnings && !slices.Contains(w.found, text) {
		w.found = append(w.found, text)
	}
}

// drain returns the warnings, sorted, and forgets them.
func (w *warnings) drain() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	found := w.found
	w.found = nil
	slices.Sort(found)
	return found
}

func (w *warnings) Handle(_ context.Context, record slog.Record) error {
	line := record.Message
	record.Attrs(func(attr slog.Attr) bool {
		line += " " + attr.String()
		return true
	})
	for _, known := range helmWarnings {
		if m := known.pattern.FindStringSubmatch(line); m != nil {
			w.add(known.wording, m[1])
		}
	}
	return nil
}

func (w *warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (w *warnings) WithAttrs([]slog.Attr) slog.Handler               { return w }
func (w *warnings) WithGroup(string) slog.Handler                    { return w }
