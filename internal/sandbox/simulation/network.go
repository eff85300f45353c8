package simulation

import (
	"context"
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The cluster's addresses. Nothing listens on them, and nothing dials them.
const (
	// ServiceRange holds the cluster IPs of Services.
	ServiceRange      = "10.96.0.0/16"
	nodeRange         = "10.1.0.0/16"
	podRange          = "10.128.0.0/9"
	loadBalancerRange = "198.18.0.0/15"

	kubeletPort = 10250
)

// IsKubelet reports whether the API server means a kubelet by this host and port.
func IsKubelet(hostPort string) bool {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil || port != strconv.Itoa(kubeletPort) {
		return false
	}
	// Webhooks like this port too, but are reached through a Service or by name.
	addr, err := netip.ParseAddr(host)
	return err == nil && !netip.MustParsePrefix(ServiceRange).Contains(addr)
}

// An addressPool hands out the IPv4 addresses of a range in turn, and starts over at its end.
type addressPool struct {
	prefix netip.Prefix
	taken  atomic.Uint32
}

func newAddressPool(cidr string) *addressPool {
	return &addressPool{prefix: netip.MustParsePrefix(cidr)}
}

func (p *addressPool) next() string {
	addr := p.prefix.Addr().As4()
	offset := p.taken.Add(1) % (1 << (32 - p.prefix.Bits()))
	binary.BigEndian.PutUint32(addr[:], binary.BigEndian.Uint32(addr[:])+offset)
	return netip.AddrFrom4(addr).String()
}

// simulateLoadBalancers gives each LoadBalancer an address. The API server
// itself clears it when the Service's type changes.
func (s *simulator) simulateLoadBalancers(ctx context.Context) error {
	pool := newAddressPool(loadBalancerRange)
	return control(ctx, s, s.informers.Core().V1().Services().Informer(), func(ctx context.Context, svc *corev1.Service) (time.Duration, error) {
		if svc.Spec.Type != corev1.ServiceTypeLoadBalancer || len(svc.Status.LoadBalancer.Ingress) > 0 {
			return 0, nil
		}
		svc = svc.DeepCopy()
		svc.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: pool.next()}}
		_, err := s.client.CoreV1().Services(svc.Namespace).UpdateStatus(ctx, svc, metav1.UpdateOptions{})
		return 0, err
	})
}
