package yorc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// The Topology keeps the inputs and the operation of each recent task, and has to fit into the hub.
const (
	maxInputs    = 8 << 10
	maxOperation = 256
)

func (c *call) scale(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	node, err := findNode(http.StatusNotFound, t, c.request.PathValue("node"))
	if err != nil {
		return reply{}, err
	}
	text := c.request.URL.Query().Get("delta")
	delta, err := strconv.ParseInt(text, 10, 32)
	if err != nil || delta == 0 {
		return reply{}, badRequest("delta must be a whole number other than 0, not %.40q", text)
	}
	return c.start(ctx, http.StatusAccepted, t, v1alpha1.TopologyRequest{Action: v1alpha1.AskScale, Node: node.Name, Delta: int32(delta)})
}

func (c *call) command(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	var body struct {
		Node      string   `json:"node"`
		Interface string   `json:"interface"`
		Name      string   `json:"name"`
		Inputs    inputs   `json:"inputs"`
		Instances []string `json:"instances"`
	}
	if err := c.decode(&body); err != nil {
		return reply{}, err
	}
	operation := cmp.Or(body.Interface, "custom") + "." + body.Name
	switch {
	case body.Node == "" || body.Name == "":
		return reply{}, badRequest("a custom command needs a node and a name")
	case len(operation) > maxOperation:
		return reply{}, badRequest("the interface and the name are over the limit of %d bytes", maxOperation)
	}
	_, unknown := findNode(http.StatusBadRequest, t, body.Node, body.Instances...)
	texts, err := body.Inputs.texts()
	if err := cmp.Or(unknown, err); err != nil {
		return reply{}, err
	}
	return c.start(ctx, http.StatusAccepted, t, v1alpha1.TopologyRequest{Action: v1alpha1.AskCall, Node: body.Node, Operation: operation, Inputs: texts})
}

// inputs are each a value, or one wrapped as {"type": 0, "value": …}.
type inputs map[string]json.RawMessage

// texts gives them as the compiler takes them. A null counts as not given.
func (in inputs) texts() (map[string]string, error) {
	texts, size := map[string]string{}, 0
	for _, name := range slices.Sorted(maps.Keys(in)) {
		value := unwrap(in[name])
		if value == nil {
			return nil, badRequest(`the input %.100s has no value. Yorc's CLI drops a number without quotes: write -i '%.100[1]s="3"'`, name)
		}
		if bytes.Equal(value, []byte("null")) {
			continue
		}
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		if texts[name], size = text, size+len(name)+len(text); size > maxInputs {
			return nil, badRequest("the inputs are over the limit of %d KiB", maxInputs>>10)
		}
	}
	return texts, nil
}

// unwrap is nil for a wrapping with nothing in it.
func unwrap(raw json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(raw, &fields) != nil {
		return raw
	}
	value := fields["value"]
	delete(fields, "value")
	if kind := string(fields["type"]); len(fields) != 1 || !slices.Contains([]string{"0", "1", "2", "3"}, kind) {
		return raw
	}
	return value
}
