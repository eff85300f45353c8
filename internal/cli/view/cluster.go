package view

import (
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/davit-io/davit/internal/client"
)

// Clusters prints one row for each Cluster.
func Clusters(w io.Writer, clusters []client.ClusterSummary) {
	rows := [][]string{{"NAME", "STATE", "VERSION", "LATENCY", "LABELS", "GRANTED TO", "MESSAGE"}}
	for _, c := range clusters {
		state, latency := stateCell(c.State), "-"
		if c.State == client.ClusterUnavailable {
			state = bad.Render(string(c.State))
		}
		if c.Latency != nil {
			latency = c.Latency.Duration.String()
		}
		var granted []string
		for _, grant := range c.Grants {
			granted = append(granted, grant.Namespaces...)
		}
		rows = append(rows, []string{c.Name, state, cell(c.Version), latency, cell(labels.Set(c.Labels).String()), cell(strings.Join(granted, ",")), oneLine(c.Message)})
	}
	write(styled(w), columns("", rows)...)
}
