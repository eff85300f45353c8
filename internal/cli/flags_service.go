package cli

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client/backing"
	"github.com/davit-io/davit/internal/render/values"
	"github.com/davit-io/davit/internal/textfile"
)

// addServerFlags registers the flags that choose between a broker and an account in Service Manager.
func (g *globals) addServerFlags(cmd *cobra.Command, broker, credentials *string, brokerUsage string) {
	cmd.Flags().StringVar(broker, "broker", "", brokerUsage)
	cmd.Flags().StringVar(credentials, "credentials", "", "`name` of a Secret for Service Manager in the management namespace (default: the namespace's, or the cluster's)")
	_ = cmd.RegisterFlagCompletionFunc("broker", g.completeKind("ServiceBroker")) // the flag exists
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		// An unset shell variable must not choose another server.
		if cmd.Flags().Changed("broker") && *broker == "" {
			return errors.New("--broker names no ServiceBroker: for Service Manager, leave it out")
		}
		return atMostOne(cmd.Flags(), "broker", "credentials")
	}
}

// parameterFlags give the parameters of an instance or a binding.
type parameterFlags struct {
	inline valueFlags
	from   []string
}

func (p *parameterFlags) add(cmd *cobra.Command) {
	p.inline.add(cmd)
	cmd.Flag("values").Usage = "parameters from a YAML or JSON `file`, or - for the standard input; a later one wins"
	cmd.Flags().StringArrayVar(&p.from, "parameters-from", nil, "secret parameters from a JSON object in a Secret of the namespace, as `SECRET:KEY` (repeatable)")
}

func (p *parameterFlags) read(in *input) (parameters backing.Parameters, err error) {
	for _, text := range p.from {
		name, key, _ := strings.Cut(text, ":")
		// The error quotes nothing: these may be the parameters themselves.
		if len(validation.IsDNS1123Subdomain(name))+len(validation.IsConfigMapKey(key)) > 0 {
			return parameters, errors.New("--parameters-from takes the name of a Secret and one of its keys, as SECRET:KEY")
		}
		parameters.From = append(parameters.From, services.ParametersSource{SecretKeyRef: &services.SecretKeyRef{Name: name, Key: key}})
	}
	layers, err := p.inline.layers(in)
	if err != nil || len(layers) == 0 {
		return parameters, err
	}
	for i := range layers {
		// YAML refuses some escapes that JSON allows.
		if text := textfile.Decode(layers[i].Text); layers[i].Kind == values.File && json.Valid([]byte(text)) {
			layers[i].Kind, layers[i].Text = values.JSON, text
		}
	}
	merged, err := values.Stack{Groups: [][]values.Layer{layers}}.Merge()
	if err != nil {
		return parameters, err
	}
	if hasRoundedNumber(merged) {
		return parameters, errors.New("a number in the parameters is too large to keep its digits: give it with --set, or in a Secret with --parameters-from")
	}
	parameters.Inline, err = json.Marshal(merged)
	return parameters, err
}

// hasRoundedNumber finds what Helm's readers of YAML and JSON, which make a float of each number, may have changed.
func hasRoundedNumber(value any) bool {
	switch v := value.(type) {
	case float64:
		return math.Abs(v) >= 1<<53
	case []any:
		return slices.ContainsFunc(v, hasRoundedNumber)
	case map[string]any:
		return hasRoundedNumber(slices.Collect(maps.Values(v)))
	}
	return false
}
