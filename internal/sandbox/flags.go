package sandbox

import (
	"strconv"

	"github.com/davit-io/davit/internal/sandbox/simulation"
)

// Every path here is relative to the programs' working directory, which keeps
// the sockets' addresses short however long that directory's name is.

func apiServerArgs(port int) []string {
	return []string{
		"--bind-address=127.0.0.1",
		"--advertise-address=127.0.0.1",
		"--secure-port=" + strconv.Itoa(port),
		// A loopback address is not valid in the kubernetes Service's endpoints.
		"--endpoint-reconciler-type=none",
		"--etcd-servers=unix://" + etcdSocket,
		"--etcd-compaction-interval=1m",
		"--egress-selector-config-file=" + egressConfigFile,
		"--kubelet-preferred-address-types=InternalIP",
		"--service-cluster-ip-range=" + simulation.ServiceRange,
		"--service-node-port-range=20000-32767",
		"--authorization-mode=Node,RBAC",
		"--allow-privileged=true",
		"--cert-dir=.",
		"--client-ca-file=" + caFile,
		"--tls-cert-file=" + servingCertFile,
		"--tls-private-key-file=" + servingKeyFile,
		"--service-account-issuer=https://kubernetes.default.svc.cluster.local",
		"--service-account-key-file=" + signingKeyFile,
		"--service-account-signing-key-file=" + signingKeyFile,
	}
}

func controllerManagerArgs() []string {
	return append(controllerArgs(),
		"--root-ca-file="+caFile,
		"--service-account-private-key-file="+signingKeyFile,
		// The default is a system folder, which the program would create.
		"--flex-volume-plugin-dir=volume-plugins",
		// Simulated nodes cannot fail, so they send no heartbeat. This also lets a sandbox survive a laptop's sleep.
		"--node-monitor-grace-period=87600h",
		"--node-startup-grace-period=87600h",
		"--concurrent-deployment-syncs=20",
		"--concurrent-replicaset-syncs=20",
		"--concurrent-statefulset-syncs=20",
		"--concurrent-daemonset-syncs=10",
		"--concurrent-job-syncs=20",
		"--concurrent-gc-syncs=50",
		"--concurrent-namespace-syncs=20",
	)
}

func schedulerArgs() []string { return controllerArgs() }

func controllerArgs() []string {
	return []string{
		"--kubeconfig=" + kubeconfigFile,
		"--secure-port=0",
		"--leader-elect=false",
		"--kube-api-qps=2000",
		"--kube-api-burst=4000",
	}
}
