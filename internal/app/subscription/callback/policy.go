package callback

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// A Policy says where calls may go. Its zero value allows every address that is not guarded.
type Policy struct {
	networks []netip.Prefix
	hosts    []string
}

// guarded are the link-local networks, and the other addresses at which clouds hand out credentials.
// Only a rule that lies inside one of them opens it.
var guarded = []netip.Prefix{
	netip.MustParsePrefix("169.254.0.0/16"), netip.MustParsePrefix("fe80::/10"),
	netip.MustParsePrefix("fd00:ec2::/32"), netip.MustParsePrefix("fd20:ce::254/128"), netip.MustParsePrefix("100.100.100.200/32"),
}

// nat64 holds IPv4 addresses, which a gateway reaches.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// ParsePolicy allows only what a rule names: a network, an address, a host, or with "*.domain" the hosts below a domain.
func ParsePolicy(rules []string) (Policy, error) {
	var p Policy
	for _, rule := range rules {
		host := hostName(rule)
		if network, err := netip.ParsePrefix(rule); err == nil {
			p.networks = append(p.networks, network)
		} else if address, err := netip.ParseAddr(rule); err == nil {
			p.networks = append(p.networks, netip.PrefixFrom(plain(address), plain(address).BitLen()))
		} else if len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) == 0 {
			p.hosts = append(p.hosts, host)
		} else {
			return Policy{}, fmt.Errorf("%.80q is no network, address or host, such as 10.0.0.0/8, hooks.example or *.svc.cluster.local", rule)
		}
	}
	return p, nil
}

func hostName(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

// plain undoes the ways of spelling one address as another.
func plain(address netip.Addr) netip.Addr {
	if address = address.WithZone("").Unmap(); nat64.Contains(address) {
		return netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address
}

// Check judges the address that a host has resolved to.
func (p Policy) Check(host string, address netip.Addr) error {
	address, host = plain(address), hostName(host)
	opens := func(bits int) bool {
		return slices.ContainsFunc(p.networks, func(network netip.Prefix) bool { return network.Contains(address) && network.Bits() >= bits })
	}
	named := slices.ContainsFunc(p.hosts, func(rule string) bool {
		domain, wild := strings.CutPrefix(rule, "*")
		return rule == host || wild && strings.HasSuffix(host, domain)
	})
	switch i := slices.IndexFunc(guarded, func(network netip.Prefix) bool { return network.Contains(address) }); {
	case address.IsUnspecified() || address.IsMulticast():
		return fmt.Errorf("%s is no address of one host", address)
	case i >= 0 && !opens(guarded[i].Bits()):
		return fmt.Errorf("%s is a link-local or metadata address, which the operator calls only if --allow-callback names it", address)
	case len(p.networks)+len(p.hosts) > 0 && !named && !opens(0):
		return fmt.Errorf("the operator's --allow-callback does not cover %s", host)
	default:
		return nil
	}
}

// CheckURL finds what can be told without asking for a host's address. Its error does not quote the URL, which may hold a token.
func (p Policy) CheckURL(text string) error {
	target, err := url.Parse(text)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		return errors.New("the URL must start with http:// or https:// and name a host")
	}
	if address, err := netip.ParseAddr(target.Hostname()); err == nil {
		return p.Check(target.Hostname(), address)
	}
	return nil
}
