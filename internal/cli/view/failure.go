package view

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// Error prints the one message with which a command fails.
func Error(w io.Writer, err error) {
	// Which request was the first to find the server gone is of no help.
	if unreachable, ok := errors.AsType[*client.UnreachableError](err); ok {
		err = unreachable
	}
	lines := []string{bad.Bold(true).Render("Error:") + " " + Clean(err.Error())}
	if failed, ok := errors.AsType[*client.FailedError](err); ok {
		lines = append(lines, evidence(failed.Cause, failed.Advice)...)
	}
	write(styled(w), lines...)
}

// evidence is what follows a cause's message.
func evidence(cause v1alpha1.Cause, advice string) []string {
	var lines []string
	for _, object := range cause.Objects {
		// What the message has said of an object is not said again.
		told := strings.Contains(cause.Message, object.String()) && strings.Contains(cause.Message, object.Message)
		if told {
			object.Message = ""
		}
		if block := diagnosis(object); len(block) > 1 || !told {
			lines = slices.Concat(lines, []string{""}, block)
		}
	}
	if advice != "" {
		lines = slices.Concat(lines, []string{""}, indent("", advice))
	}
	return lines
}

func diagnosis(d v1alpha1.Diagnosis) []string {
	lines := []string{"  " + explained(strong.Render(oneLine(d.String())), oneLine(d.Message))}
	if fault := podFault(d); fault != "" {
		lines = append(lines, "    "+oneLine(fault))
	}
	if len(d.Events) > 0 {
		lines = slices.Concat(lines, []string{"    Events:"}, indent("      ", d.Events...))
	}
	if len(d.Logs) > 0 {
		lines = slices.Concat(lines, []string{"    Last log lines:"}, indent("      | ", d.Logs...))
	}
	return lines
}

func podFault(d v1alpha1.Diagnosis) string {
	switch {
	case d.Pod == "":
		return d.Reason
	case d.Container == "":
		return explained("Pod "+d.Pod, d.Reason)
	}
	return explained("Pod "+d.Pod+", container "+d.Container, d.Reason)
}
