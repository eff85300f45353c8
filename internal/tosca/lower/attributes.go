package lower

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/davit-io/davit/internal/tosca/manifest"
)

type attributeKey struct{ capability, name string }

// An attribute reads a run-time value. It is not known while Live lacks something, and empty when it is unset.
type attribute func(s *session, n *node) (text string, known bool, err error)

func (n *node) declare(capability, name string, read attribute) {
	n.attributes[attributeKey{capability, name}] = read
}

func (n *node) declareAttributes() {
	n.attributes = map[attributeKey]attribute{}
	n.declare("", "tosca_name", func(*session, *node) (string, bool, error) { return n.Name, true, nil })
	n.declare("", "tosca_id", func(s *session, _ *node) (string, bool, error) {
		return n.Name + "-" + strconv.Itoa(min(s.instance, max(n.Instances()-1, 0))), true, nil
	})
	n.declare("", "state", func(s *session, _ *node) (string, bool, error) {
		return cmp.Or(s.live.States[n.Unit], "initial"), true, nil
	})
	switch n.Kind {
	case Deployment, StatefulSet:
		n.declare("", "replicas", replicas)
		n.declare("", "deployment_id", func(s *session, n *node) (string, bool, error) { return s.planned(n, n.main, n.main.Name) })
	case Job:
		n.declare("", "job_id", func(s *session, _ *node) (string, bool, error) { return s.live.JobIDs[n.Name], true, nil })
	case Service:
		n.declareService()
		n.declare("cluster_endpoint", "ip_address", clusterIP)
		n.declare("cluster_endpoint", "port", firstPort)
	}
}

func (n *node) declareService() {
	n.declare("", "ip_address", clusterIP)
	n.declare("", "port", firstPort)
	n.declare("", "node_port", nodePort)
	n.declare("", "k8s_service_url", serviceURL)
	n.declare("", "node_url", nodeURL)
}

func (n *node) declareApplication() {
	address := func(s *session, n *node) (string, bool, error) {
		switch {
		case s.unit != nil && s.unit.Name == n.Unit:
			return "localhost", true, nil
		case n.service.Name == "":
			return "", true, nil
		}
		return clusterIP(s, n)
	}
	if n.service.Name != "" {
		n.declareService()
		n.declare("", "port", func(s *session, n *node) (string, bool, error) {
			return s.planned(n, n.service, fmt.Sprint(n.ports[0].number))
		})
	}
	n.declare("", "ip_address", address)
	for _, endpoint := range n.source.CapabilitiesOf(endpointType) {
		n.declare(endpoint.Name, "ip_address", address)
	}
}

func (n *node) declareLegacyService(r *reading) {
	name := func(s *session, n *node) (string, bool, error) { return s.planned(n, n.service, n.service.Name) }
	n.declare("", "ip_address", name)
	n.declare("", "k8s_service_name", name)
	n.declare("", "k8s_service_url", legacyURLs)
	n.declare("endpoint", "ip_address", name)
	for _, endpoint := range n.source.CapabilitiesOf(endpointType) {
		n.declare(endpoint.Name, "ip_address", name)
		mapping := r.text(endpoint.Properties["docker_bridge_port_mapping"])
		for _, p := range n.ports {
			if mapping == fmt.Sprint(p.number) && endpoint.Type.Is(endpointType+".Public") {
				n.declare(endpoint.Name, "ip_address", (*session).address)
				n.declare(endpoint.Name, "port", ofService(func(service manifest.Object) string { return nodePortOf(service, mapping) }))
			}
		}
	}
}

// object returns one of a node's live objects, or notes that it is needed.
func (s *session) object(n *node, ref ObjectRef) (manifest.Object, bool) {
	if live := s.live.Objects[ref]; live != nil {
		return live.Object, true
	}
	s.need(Need{Kind: NeedObject, Object: ref, Node: n.Unit})
	return nil, false
}

// planned is a value that a rendering may use at once, and that is reported only when its object exists.
func (s *session) planned(n *node, ref ObjectRef, text string) (string, bool, error) {
	if s.unit != nil && text != "" {
		return text, true, nil
	}
	_, known := s.object(n, ref)
	return text, known, nil
}

func (s *session) address(n *node) (string, bool, error) {
	written, err := s.Text(n.source.Properties["node_address"], n.source, nil)
	if err != nil || written.String() != "" {
		return written.String(), !written.Pending, err
	}
	if s.live.Address == "" {
		s.need(Need{Kind: NeedAddress})
	}
	return s.live.Address, s.live.Address != "", nil
}

func number(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func replicas(s *session, n *node) (string, bool, error) {
	workload, known := s.object(n, n.main)
	return number(manifest.Get(workload, "spec", "replicas")), known, nil
}

func ofService(read func(manifest.Object) string) attribute {
	return func(s *session, n *node) (string, bool, error) {
		service, known := s.object(n, n.service)
		return read(service), known, nil
	}
}

var (
	clusterIP = ofService(func(service manifest.Object) string {
		if !hasClusterIP(service, false) {
			return ""
		}
		return manifest.String(service, "spec", "clusterIP")
	})
	firstPort = ofService(func(service manifest.Object) string {
		if ports := manifest.Maps(service, "spec", "ports"); len(ports) > 0 {
			return number(ports[0]["port"])
		}
		return ""
	})
	nodePort = ofService(func(service manifest.Object) string { return nodePortOf(service, "") })
)

// nodePortOf is the node port of one of a Service's ports, or with none named, of the last that has one.
func nodePortOf(service manifest.Object, port string) string {
	found := ""
	for _, p := range manifest.Maps(service, "spec", "ports") {
		if assigned := number(p["nodePort"]); assigned != "" && assigned != "0" && (port == "" || port == number(p["port"])) {
			found = assigned
		}
	}
	return found
}

func serviceURL(s *session, n *node) (string, bool, error) {
	port, known, _ := nodePort(s, n)
	if known && port == "" {
		return "", true, nil
	}
	address, addressKnown, err := s.address(n)
	return "http://" + net.JoinHostPort(address, port), known && addressKnown, err
}

func nodeURL(s *session, n *node) (string, bool, error) {
	base, known, err := serviceURL(s, n)
	if base == "" || err != nil {
		return "", known, err
	}
	path, err := s.Text(n.source.Properties["context_path"], n.source, nil)
	return base + path.String(), known && !path.Pending, err
}

func legacyURLs(s *session, n *node) (string, bool, error) {
	service, known := s.object(n, n.service)
	address, addressKnown, err := s.address(n)
	var lines []string
	for _, p := range n.ports {
		if assigned := nodePortOf(service, fmt.Sprint(p.number)); assigned != "" {
			lines = append(lines, fmt.Sprintf("%d ==> http://%s", p.number, net.JoinHostPort(address, assigned)))
		}
	}
	return strings.Join(lines, "\n"), known && addressKnown, err
}
