package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
)

// A listing is what a list command has found.
type listing[Row any] struct {
	rows []Row
	// what completes "No %s found", and where follows that.
	what, where string
	table       func(io.Writer, []Row)
	// name, if set, has only the names printed, and nothing for no rows.
	name func(Row) string
	// shards have written the rows' statuses, beside the main operator.
	shards []string
}

func (l listing[Row]) show(cmd *cobra.Command, h hub, output format) error {
	defer h.warnIfNoOperator(cmd.Context(), cmd.ErrOrStderr(), l.shards...)
	return output.write(cmd.OutOrStdout(), l.rows, func() {
		switch {
		case l.name != nil:
			for _, row := range l.rows {
				view.Say(cmd.OutOrStdout(), "%s", l.name(row))
			}
		case len(l.rows) > 0:
			l.table(cmd.OutOrStdout(), l.rows)
		default:
			view.Say(cmd.ErrOrStderr(), "No %s found%s.", l.what, l.where)
		}
	})
}

// rowsOf is never nil, so that no objects are [] in JSON.
func rowsOf[Object, Row any](objects []Object, summarize func(*Object) Row) []Row {
	rows := make([]Row, len(objects))
	for i := range objects {
		rows[i] = summarize(&objects[i])
	}
	return rows
}

// asOfNow is for a table that shows ages.
func asOfNow[Row any](table func(io.Writer, []Row, time.Time)) func(io.Writer, []Row) {
	return func(w io.Writer, rows []Row) { table(w, rows, time.Now()) }
}

// A lister prints the objects of one kind in the command's namespace, or in all.
type lister func(cmd *cobra.Command, h hub, output format, allNamespaces bool) error

func listerOf[Row any](what string, table func(io.Writer, []Row), read func(h hub, ctx context.Context, namespace string) ([]Row, error)) lister {
	return func(cmd *cobra.Command, h hub, output format, allNamespaces bool) error {
		rows, err := read(h, cmd.Context(), h.scope(allNamespaces))
		if err != nil {
			return err
		}
		return listing[Row]{rows: rows, what: what, where: h.selection(allNamespaces), table: table}.show(cmd, h, output)
	}
}

// command is the `list` of a kind that has no flags of its own.
func (list lister) command(g *globals, short string) *cobra.Command {
	var (
		output        format
		allNamespaces bool
	)
	cmd := &cobra.Command{
		Use:               "list",
		Aliases:           []string{"ls"},
		Short:             short,
		Args:              takes(0, 0),
		ValidArgsFunction: positions(),
		RunE:              g.onHub(func(cmd *cobra.Command, h hub, _ []string) error { return list(cmd, h, output, allNamespaces) }),
	}
	output.addFlag(cmd)
	cmd.Flags().BoolVarP(&allNamespaces, "all-namespaces", "A", false, "list every namespace")
	return cmd
}
