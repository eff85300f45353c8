package sandbox

import (
	"context"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
)

// RestartAPIServer kills the API server, and returns once another serves at its address. Calls must not overlap each other or Stop.
func (s *Sandbox) RestartAPIServer(ctx context.Context) error {
	s.hub.endAPIServer()
	for attempt := 1; ; attempt++ {
		// An outgoing connection may have the port for a moment.
		if err := s.hub.runAPIServer(ctx); !portTaken(err) || attempt == portAttempts {
			return err
		}
	}
}

// Etcd returns a client of the cluster's store, which the caller closes. A watch there misses nothing while the API server is down.
func (s *Sandbox) Etcd() *clientv3.Client { return v3client.New(s.hub.etcd.Server) }
