package lower

import "slices"

// group finds each editor node's unit. An application or a runtime with no host is a unit itself.
func (c *compilation) group() error {
	if err := c.each(c.placeContainer); err != nil {
		return err
	}
	if err := c.each(c.placeVolume); err != nil {
		return err
	}
	for _, n := range c.nodes {
		if n.inEditorForm() {
			c.byName[n.Unit].members = append(c.byName[n.Unit].members, n)
		}
	}
	return c.each(func(n *node) error {
		if n.inEditorForm() && n.Kind != Part && len(n.applications()) == 0 {
			return n.source.Source.Errorf("no application is hosted on this node, so its pod would have no container")
		}
		return nil
	})
}

func (n *node) applications() []*node {
	return slices.DeleteFunc(slices.Clone(n.members), func(member *node) bool { return member.role != editorApplication })
}

func (c *compilation) placeContainer(n *node) error {
	if n.role != editorRuntime && n.role != editorApplication {
		return nil
	}
	top := n
	for top.role != editorUnit && top.source.Host != nil {
		host := c.byName[top.source.Host.Name]
		if host.role != editorUnit && (host.role != editorRuntime || top.role != editorApplication) {
			return top.source.Source.Errorf("cannot be hosted on %s: an application goes on a ContainerRuntime, and that on a unit", host.Name)
		}
		top = host
	}
	if n.Unit = top.Name; top == n {
		n.Kind = Deployment
	}
	return nil
}

func (c *compilation) placeVolume(n *node) error {
	if n.role != editorVolume {
		return nil
	}
	for _, req := range n.source.Requirements {
		target := c.byName[req.Target.Name]
		switch attached := isAttachment(req); {
		case !attached && req.Target != n.source.Host:
			continue
		case attached && target.role != editorApplication:
			return req.Source.Errorf("a volume is attached to an application, and %s is not one", target.Name)
		case !target.inEditorForm() || target.role == editorVolume:
			return req.Source.Errorf("a volume is hosted on a unit, and %s is not one", target.Name)
		case n.Unit != n.Name && n.Unit != target.Unit:
			return req.Source.Errorf("the volume is an emptyDir, which the units %s and %s cannot share", n.Unit, target.Unit)
		}
		n.Unit = target.Unit
	}
	return nil
}
