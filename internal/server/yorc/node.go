package yorc

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/server"
)

// maxInstances is how many of a node's are listed or get events. A count is a caller's to choose, and must not fill the memory.
const maxInstances = 1000

// instanceIDs are some of a node's, which are numbered from 0.
func instanceIDs(first, count int32) []string {
	var ids []string
	for i := range int(min(count, maxInstances)) {
		ids = append(ids, strconv.Itoa(int(first)+i))
	}
	return ids
}

// findNode checks that a node has some instances. The status of its error differs by route.
func findNode(code int, t *v1alpha1.Topology, name string, instances ...string) (*v1alpha1.TopologyNode, error) {
	node := t.Status.Node(name)
	if node == nil {
		return nil, server.Refuse(code, "there is no node %.100q", name)
	}
	for _, id := range instances {
		if i, _ := strconv.Atoi(id); strconv.Itoa(i) != id || i < 0 || i >= int(node.Instances) {
			return nil, server.Refuse(code, "the node %s has no instance %.40q", name, id)
		}
	}
	return node, nil
}

func (c *call) getNode(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	node, err := findNode(http.StatusNotFound, t, c.request.PathValue("node"))
	if err != nil {
		return reply{}, err
	}
	self := hrefOf(t.ID()).to("nodes", node.Name)
	return show(struct {
		Name  string `json:"name"`
		Links []link `json:"links"`
	}{node.Name, append([]link{self.as("self"), hrefOf(t.ID()).as("deployment")}, self.to("instances").each("instance", instanceIDs(0, node.Instances))...)}), nil
}

// An instance is one of a node's, in TOSCA's sense.
type instance struct {
	*v1alpha1.TopologyNode
	id         string
	node, self href
}

func (c *call) instance(t *v1alpha1.Topology) (instance, error) {
	name, id := c.request.PathValue("node"), c.request.PathValue("instance")
	node, err := findNode(http.StatusNotFound, t, name, id)
	path := hrefOf(t.ID()).to("nodes", name)
	return instance{node, id, path, path.to("instances", id)}, err
}

// attributes include those that the status leaves out.
func (i instance) attributes() map[string]string {
	all := map[string]string{"state": i.State, "tosca_name": i.Name, "tosca_id": i.Name + "-" + i.id}
	maps.Copy(all, i.Attributes)
	return all
}

func (i instance) attributeLinks() []link {
	return i.self.to("attributes").each("attribute", slices.Sorted(maps.Keys(i.attributes())))
}

func (c *call) getInstance(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	i, err := c.instance(t)
	if err != nil {
		return reply{}, err
	}
	return show(struct {
		ID     string `json:"id"`
		Status string `json:"status"`
		Links  []link `json:"links"`
	}{i.id, i.State, append([]link{i.self.as("self"), i.node.as("node"), hrefOf(t.ID()).as("deployment")}, i.attributeLinks()...)}), nil
}

func (c *call) listAttributes(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	i, err := c.instance(t)
	if err != nil {
		return reply{}, err
	}
	return show(map[string][]link{"attributes": i.attributeLinks()}), nil
}

func (c *call) getAttribute(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	i, err := c.instance(t)
	if err != nil {
		return reply{}, err
	}
	return c.pick("attribute", i.attributes())
}
