package lower

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca/manifest"
)

const maxLookups = 200

func lookupPlaceholder(service string) string { return "<cluster IP of " + service + ">" }

// markLookups puts a placeholder for each ${KEY} that is used, since a Service's namespace is known only once the manifest is parsed.
func markLookups(text, lookups string) (marked string, services []string, err error) {
	if strings.Count(lookups, ",") >= maxLookups {
		return "", nil, fmt.Errorf("there are over %d look-ups", maxLookups)
	}
	var pairs []string
	for entry := range strings.SplitSeq(lookups, ",") {
		key, service, found := strings.Cut(entry, ":")
		key, service = "${"+strings.TrimSpace(key)+"}", strings.TrimSpace(service)
		if !found || !strings.Contains(text, key) {
			continue
		}
		if len(validation.IsDNS1123Label(service)) > 0 {
			return "", nil, fmt.Errorf("%s looks up %q, which is not a valid name for a Service", key, service)
		}
		pairs, services = append(pairs, key, lookupPlaceholder(service)), append(services, service)
	}
	if len(pairs) == 0 {
		return text, nil, nil
	}
	return strings.NewReplacer(pairs...).Replace(text), services, nil
}

func (s *session) resolveLookups(n *node, sp spec) error {
	at := n.source.Properties["service_dependency_lookups"]
	var pairs []string
	for _, name := range sp.lookups {
		service := ref(manifest.Service, n.Namespace, name)
		owner := s.t.owners[service]
		switch live, read := s.live.Objects[service]; {
		case (owner != nil && owner.headless) || (live != nil && !hasClusterIP(live.Object, false)):
			return at.Errorf("the %s is headless, so it has no cluster IP to look up", service)
		case live != nil:
			pairs = append(pairs, lookupPlaceholder(name), manifest.String(live.Object, "spec", "clusterIP"))
		case read:
			return at.Errorf("the %s does not exist", service)
		case owner != nil && !owner.Idle:
			s.need(Need{Kind: NeedObject, Object: service, Node: owner.Unit})
		default:
			s.need(Need{Kind: NeedObject, Object: service})
		}
	}
	if len(pairs) > 0 {
		manifest.Replace(sp.object, strings.NewReplacer(pairs...).Replace)
	}
	return nil
}

// hasClusterIP reports whether a Service has an address, or will get one if it is yet to be created.
func hasClusterIP(service manifest.Object, planned bool) bool {
	address := manifest.String(service, "spec", "clusterIP")
	return address != "None" && (address != "" || (planned && manifest.String(service, "spec", "type") != "ExternalName"))
}
