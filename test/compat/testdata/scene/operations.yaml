apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: installed}
spec:
  bundle: app
  values: {random: true, startAfter: 1h, pods: {pre-install: {run-for: 0s}, post-install: {run-for: 0s}}}
  timeouts: {ready: 1h}
---
apiVersion: davit.io/v1alpha1
kind: Config
metadata: {name: slow}
spec: {instance: configured, values: {startAfter: 1h}}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata: {name: slow}
spec: {broker: market, serviceOfferingName: postgres, servicePlanName: small}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata: {name: slow}
spec: {serviceInstanceName: db}
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata: {name: workers}
spec: {asgName: unfinished, strategy: {mode: eager}, replacementTimeoutSeconds: 3600}
