apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: upgraded}
spec:
  bundle: app
  values: {random: true, show: 1, heldJob: pre-upgrade, pods: {post-upgrade: {run-for: 0s}}}
  timeouts: {hook: 1h}
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: removed}
spec:
  bundle: app
  values: {show: 1, pods: {pre-delete: {run-for: 1h}, post-delete: {run-for: 0s}}}
  timeouts: {hook: 1h}
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: configured}
spec: {bundle: app, values: {random: true}, timeouts: {ready: 1h}}
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: watched}
spec: {bundle: app, values: {show: 1}}
