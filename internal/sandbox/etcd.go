package sandbox

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.uber.org/zap"
)

const etcdSocket = "etcd.sock"

// Etcd returns a client of the hub's store, which the caller closes. It is for a test that must
// watch while the API server is down, or store objects with the UIDs that they had elsewhere.
func (s *Sandbox) Etcd() *clientv3.Client { return v3client.New(s.hub.etcd.Server) }

// startEtcd serves on a Unix socket in a private folder, since etcd checks no credentials here.
func (p *controlPlane) startEtcd(ctx context.Context, socket string) error {
	cfg := embed.NewConfig()
	cfg.Dir = filepath.Join(p.dir, "etcd")
	cfg.ListenClientUrls = []url.URL{{Scheme: "unix", Path: socket}}
	cfg.ListenPeerUrls = nil
	cfg.EnableGRPCGateway = false
	cfg.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	// The data ends with the process.
	cfg.UnsafeNoFsync = true
	// The API server compacts every minute; this is room for a minute of heavy writing.
	cfg.QuotaBackendBytes = 8 << 30
	// Raft's log is kept in memory, and a lone member has no follower that needs it.
	cfg.SnapshotCount, cfg.SnapshotCatchUpEntries = 2000, 100
	// A lone member still waits for its election.
	cfg.TickMs, cfg.ElectionMs = 50, 250

	etcd, err := embed.StartEtcd(cfg)
	if err != nil {
		return err
	}
	p.etcd = etcd
	p.onStop(etcd.Close)
	go func() {
		<-etcd.Server.StopNotify()
		p.fail(errors.New("etcd stopped"))
	}()
	select {
	case <-etcd.Server.ReadyNotify():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
