package view

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/internal/client/backing"
)

// Marketplace prints one row for each plan.
func Marketplace(w io.Writer, offers []backing.Offer) {
	rows := [][]string{{"OFFERING", "PLAN", "BROKER", "FREE", "BINDABLE", "DESCRIPTION"}}
	for _, o := range offers {
		from := brokerCell(o.Broker)
		if o.DataCenter != "" {
			from += " in " + oneLine(o.DataCenter)
		}
		rows = append(rows, []string{cell(o.Offering), cell(o.Name), from, yesOrNo(o.Free), yesOrNo(o.Bindable), shortened(o.Description)})
	}
	write(w, columns("", rows)...)
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// Plans prints each plan with its parameters.
func Plans(w io.Writer, offers []backing.Offer) {
	var lines []string
	for i, o := range offers {
		if i > 0 {
			lines = append(lines, "")
		}
		facts := []string{"Plan id: " + o.ID, "free: " + yesOrNo(o.Free), "bindable: " + yesOrNo(o.Bindable)}
		if o.DataCenter != "" {
			facts = append(facts, "data centre: "+o.DataCenter)
		}
		lines = slices.Concat(lines,
			[]string{strong.Render(oneLine(fmt.Sprintf("%s %s, from %s", o.Offering, o.Name, backing.ServerName(o.Broker))))},
			indent("  ", oneLine(o.Description), oneLine(strings.Join(facts, ", "))),
			parameterTable("create", o.Schemas.Create))
		if update := o.Schemas.Update; update != nil && (o.Schemas.Create == nil || !bytes.Equal(update.Raw, o.Schemas.Create.Raw)) {
			lines = append(lines, parameterTable("create --update", update)...)
		}
		lines = append(lines, parameterTable("bind", o.Schemas.Bind)...)
	}
	write(styled(w), lines...)
}

func parameterTable(command string, schema *apiextensionsv1.JSON) []string {
	if schema == nil {
		return nil
	}
	rows := parameterRows(schema.Raw)
	if len(rows) == 0 {
		return []string{"  The schema for " + command + " lists no parameters: -o yaml shows it whole."}
	}
	return append([]string{"  Parameters of " + command + ":"}, columns("    ", rows)...)
}
