apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    kubernetes.io/metadata.name: settled
  managedFields: []
  name: settled
  resourceVersion: "322"
  uid: 5e60221e-4c68-407f-93e6-b1ae67a216a8
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    kubernetes.io/metadata.name: settled-a
    name: settled-a
  managedFields: []
  name: settled-a
  resourceVersion: "361"
  uid: e2f1373b-1f71-4ec1-b247-dd97ab599140
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    kubernetes.io/metadata.name: settled-b
    name: settled-b
  managedFields: []
  name: settled-b
  resourceVersion: "374"
  uid: 21b3677e-bbe1-44a4-9101-8710dff07c36
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    davit.io/created-for: settled/settled-shop
    meta.helm.sh/release-name: settled-shop-3f3700c5
    meta.helm.sh/release-namespace: settled-shop
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: d54bf3c72a904a534482
    kubernetes.io/metadata.name: settled-shop
    name: settled-shop
    tosca.davit.io/deployment: settled-shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/created-for: {}
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:tosca.davit.io/deployment: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:19Z"
  name: settled-shop
  resourceVersion: "657"
  uid: 97d92235-4bec-4d89-9d44-ad8dbdd2f484
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    kubernetes.io/metadata.name: unfinished
  managedFields: []
  name: unfinished
  resourceVersion: "325"
  uid: 34875ef8-ac9f-47c1-a99e-a6a8eaa2d76e
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    kubernetes.io/metadata.name: unfinished-a
    name: unfinished-a
  managedFields: []
  name: unfinished-a
  resourceVersion: "508"
  uid: 8987dfdd-6bd4-4394-9688-495fcd2a83c6
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    kubernetes.io/metadata.name: unfinished-b
    name: unfinished-b
  managedFields: []
  name: unfinished-b
  resourceVersion: "531"
  uid: 3831b460-d4ca-4d60-af8e-c7a3d9ddc868
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    davit.io/created-for: unfinished/unfinished-shop
    meta.helm.sh/release-name: unfinished-shop-c346a086
    meta.helm.sh/release-namespace: unfinished-shop
  creationTimestamp: "2026-12-31T06:33:23Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 22108329ab9f8923fba4
    kubernetes.io/metadata.name: unfinished-shop
    name: unfinished-shop
    tosca.davit.io/deployment: unfinished-shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/created-for: {}
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:tosca.davit.io/deployment: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:23Z"
  name: unfinished-shop
  resourceVersion: "835"
  uid: b477f76d-e2af-4b31-8828-124b60ee0c87
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    davit.io/rotation: '{"namespace":"unfinished","name":"workers","uid":"f37ca368-2e7f-4e49-974b-e0bee9c53676"}'
    node.alpha.kubernetes.io/ttl: "0"
  creationTimestamp: "2026-12-31T06:33:14Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    davit.io/rotation: f37ca368-2e7f-4e49-974b-e0bee9c53676
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-26620fd1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: simulated
    sandbox.davit.io/group: unfinished
    sandbox.davit.io/image: ami-old
    topology.kubernetes.io/region: sandbox
    topology.kubernetes.io/zone: sandbox-a
  managedFields: []
  name: node-26620fd1
  resourceVersion: "752"
  uid: d6201a41-0da7-49c6-82ce-5071a94274ce
spec:
  providerID: aws:///sandbox-a/i-03b4a803d26620fd1
  taints:
  - effect: NoSchedule
    key: test.davit.io/rotated
  - effect: PreferNoSchedule
    key: davit.io/rotation
status:
  addresses:
  - address: 10.1.0.8
    type: InternalIP
  allocatable:
    cpu: 10k
    ephemeral-storage: 1Pi
    memory: 100Ti
    pods: 100k
  capacity:
    cpu: 10k
    ephemeral-storage: 1Pi
    memory: 100Ti
    pods: 100k
  conditions:
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: RouteController created a route
    reason: RouteCreated
    status: "False"
    type: NetworkUnavailable
  daemonEndpoints:
    kubeletEndpoint:
      Port: 10250
  nodeInfo:
    architecture: amd64
    bootID: ""
    containerRuntimeVersion: kwok-0.8.0
    kernelVersion: kwok-0.8.0
    kubeProxyVersion: kwok-0.8.0
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: linux
    osImage: ""
    systemUUID: ""
  phase: Running
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    davit.io/rotation: '{"namespace":"unfinished","name":"workers","uid":"f37ca368-2e7f-4e49-974b-e0bee9c53676"}'
    node.alpha.kubernetes.io/ttl: "0"
  creationTimestamp: "2026-12-31T06:33:14Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    davit.io/rotation: f37ca368-2e7f-4e49-974b-e0bee9c53676
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-59c15799
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: simulated
    sandbox.davit.io/group: unfinished
    sandbox.davit.io/image: ami-old
    topology.kubernetes.io/region: sandbox
    topology.kubernetes.io/zone: sandbox-b
  managedFields: []
  name: node-59c15799
  resourceVersion: "754"
  uid: caff67db-9c63-4841-8679-9b462648ffbe
spec:
  providerID: aws:///sandbox-b/i-4cf29708759c15799
  taints:
  - effect: NoSchedule
    key: test.davit.io/rotated
  - effect: PreferNoSchedule
    key: davit.io/rotation
status:
  addresses:
  - address: 10.1.0.6
    type: InternalIP
  allocatable:
    cpu: 10k
    ephemeral-storage: 1Pi
    memory: 100Ti
    pods: 100k
  capacity:
    cpu: 10k
    ephemeral-storage: 1Pi
    memory: 100Ti
    pods: 100k
  conditions:
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  - lastHeartbeatTime: "2026-12-31T06:33:14Z"
    lastTransitionTime: "2026-12-31T06:33:14Z"
    message: RouteController created a route
    reason: RouteCreated
    status: "False"
    type: NetworkUnavailable
  daemonEndpoints:
    kubeletEndpoint:
      Port: 10250
  nodeInfo:
    architecture: amd64
    bootID: ""
    containerRuntimeVersion: kwok-0.8.0
    kernelVersion: kwok-0.8.0
    kubeProxyVersion: kwok-0.8.0
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: linux
    osImage: ""
    systemUUID: ""
  phase: Running
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    node.alpha.kubernetes.io/ttl: "0"
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-a82b56a6
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: simulated
    sandbox.davit.io/group: settled
    sandbox.davit.io/image: ami-new
    topology.kubernetes.io/region: sandbox
    topology.kubernetes.io/zone: sandbox-a
  managedFields: []
  name: node-a82b56a6
  resourceVersion: "478"
  uid: 379e5a80-0925-4742-a45c-91931578275c
spec:
  providerID: aws:///sandbox-a/i-030772728a82b56a6
  taints:
  - effect: NoSchedule
    key: test.davit.io/rotated
status:
  addresses:
  - address: 10.1.0.9
    type: InternalIP
  allocatable:
    cpu: 10k
    ephemeral-storage: 1Pi
    memory: 100Ti
    pods: 100k
  capacity:
    cpu: 10k
    ephemeral-storage: 1Pi
    memory: 100Ti
    pods: 100k
  conditions:
  - lastHeartbeatTime: "2026-12-31T06:33:17Z"
    lastTransitionTime: "2026-12-31T06:33:17Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-12-31T06:33:17Z"
    lastTransitionTime: "2026-12-31T06:33:17Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-12-31T06:33:17Z"
    lastTransitionTime: "2026-12-31T06:33:17Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-12-31T06:33:17Z"
    lastTransitionTime: "2026-12-31T06:33:17Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  - lastHeartbeatTime: "2026-12-31T06:33:17Z"
    lastTransitionTime: "2026-12-31T06:33:17Z"
    message: RouteController created a route
    reason: RouteCreated
    status: "False"
    type: NetworkUnavailable
  daemonEndpoints:
    kubeletEndpoint:
      Port: 10250
  nodeInfo:
    architecture: amd64
    bootID: ""
    containerRuntimeVersion: kwok-0.8.0
    kernelVersion: kwok-0.8.0
    kubeProxyVersion: kwok-0.8.0
    kubeletVersion: v1.34.3
    machineID: ""
    operatingSystem: linux
    osImage: ""
    systemUUID: ""
  phase: Running
---
apiVersion: v1
data:
  credentials: eyJwYXNzd29yZCI6ImZyb20tdGhlLWJyb2tlciJ9
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/binding: settled/db
  creationTimestamp: "2026-12-31T06:33:16Z"
  managedFields: []
  name: davit.binding.90501151-a2b1-4761-b6a7-2defa427104b
  namespace: davit-system
  resourceVersion: "405"
  uid: ab718e90-203e-4334-b69e-8f3699578ee7
type: Opaque
---
apiVersion: v1
data:
  key: U05DQ1dLQ0hSSUJCUUMzVlM0WkJUNDI1VFE=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:12Z"
  managedFields: []
  name: davit.services.key
  namespace: davit-system
  resourceVersion: "306"
  uid: 2343919b-1194-47d3-8324-0ba8308702f3
type: Opaque
---
apiVersion: v1
data:
  INITIAL_CLUSTER_ID: cmVjb3JkZWQ=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:12Z"
  managedFields: []
  name: sap-btp-operator-clusterid
  namespace: davit-system
  resourceVersion: "304"
  uid: 4be4b3eb-898e-4669-a479-58c9f84cc966
type: Opaque
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTUnpZcmNNQXlBWDhXb1YyZld6clFMMWJXbkhucnEwa014TEdxaWROejFIN0ZteWhEeTdzVXB5YmJIQllFdFllUlBueFpJRkJrUXBzQXNvTUduS1FNdU1QbTV5dlBJSmVRN2o0RFFtLzZ4czMxM3RrL21FYzludEI5T0gvdjMxdGp2b0NIUVcxNlBYSWZaRi9FNUFjTG5WSVZDVUVPT0piQXdhS2hDY3EyQWNBQ3NHb1lMemRMWUlndU5KQVI0NEZNcG9PSEdjLzNiMDU3TXlZQUdLdjdiVWJ6MXJVM0l3d3RndW9hZ1FUaVdRTUoxTDl3b1hGK3pPbHc0MHY5WnpLUDRUWmt4eG5aYlBCbURXelFWa3c5N2h3YWQwK1IvTnRKNnliL2JlVURhZGRVUUtmbUpxd0JDMTNVdXZWTmY4M1VlR0JXVjhuRHdQZVFmdjNpUWVycFREQzY5am9YcVpsMTY4V2xFOVduNzZ3c1ZsM1pGcUphMllGVGJmbGVYbWpkVVM0TkI1V0J4enUxRTdZcDJkYkM2NU5LL09xM2VQTmRDUXh1OHNramdzYU5OY0FuMzU4aHl5U01nMUVxdy9oa0FNVUx4WVZVQ0FBQT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    createdAt: "1798698795"
    davit.io/created-by: 82d875d4-1-jc7mzgzv
    davit.io/salt: QJQZJU5AQGN6YCSY3TMMR3Z6JY
    modifiedAt: "1798698796"
    name: fleet
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.fleet.v1
  namespace: settled-a
  resourceVersion: "366"
  uid: 2c9ee452-22e2-43e1-9ac6-25cbf0560429
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTUnpZcmNNQXlBWDhXb1YyZld6cFNCNnRwVER6MTE2YUVZRm0yaWROejFIN0ZteWhEeTdzVXBrMm1QQ3dKYndzaWZQaTJRS0RJZ1RJRlpRSU5QVXdaY1lQSnpsWmVSUzhnM0hnR2hOLzJwczMxM3RNL21oTWNqMnRQQjlwL002ZU1QMEJEb1BhOUhyc1BzaS9pY0FPRkxxa0locUNISEVsZ1lORlFodVZSQTJBRldEY09aWm1sc2tZVkdFZ0xjOGFrVTBIRGx1Zjd0YVEvbVlFQURGZjk5TDE3NzFpYms0UTB3WFVMUUlCeExJT0Y2TDF3cFhCNVpIYzRjNmY4czVsSDhwc3dZWTdzdG5vM0JMWnFLeVlkN2h3YWQwK1IvTnRKNnpyL2J1VVBhZGRVUUtmbUpxd0JDMTNVdWZWRGY4bVVlR0JXVjhyVHpQZVhYWHp4SVBkd29CcGNlWTZHNldwZmVmQnBSZmQ3KytrckZwYnNpVkV0Yk1LcHR2NnRMelJ1cXBjR2djckE0NSs1RTdZcDJkYkM2NU5LL09xM2VQTmRDUXh1OHNramdzWHZkQkpkd2U0a3M1endDUXEwRTY1OEJBRGZHamdKVkFnQUE=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    createdAt: "1798698796"
    davit.io/created-by: 88f12c51-1-2jr35aqv
    davit.io/salt: 7QI72PMDOJXCALJETAO7QJRFWQ
    modifiedAt: "1798698796"
    name: fleet
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.fleet.v1
  namespace: settled-b
  resourceVersion: "380"
  uid: 604201ad-a95a-4f19-9fa9-adba4bdfcad8
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVSVFVXdmJNQkQrSytIMktqbXkzYVpNYnh0cldTbGtZUzE5R0lKeXM4OUVxeXdKNnhJSXdmOTkyR2tjYit4aEJUMzRQdWsrN3Z2dTh4RTh0Z1FhRWpFN3FtWGFoaWpMcHJ4UnFyb0dBZFkzQWZRUkd0c2xmcWtwdW5DZ0dqUVVxbGpKdkpCbC9xUld1aXgxL2pHN1VkZXJxOVVQRU9Ed1BhOXJTbFZuSTl2Z1FjTzlUNHpPTGFyUVJrZE1JQ0F4OGk2QmhtbUFYa0MxeFk2SDJWcGlySkVSOUNTblJXOGJTcHhBd0o2NmRHSldtY29VQ01Cb255ZHdYd3lJOTRGeEdDQU5MRFh1TFdjMkxLTkQ2K1dGVFFOM080SytGK0JDOVFyYTc1d1R3TlJHaDB6cERPelI3UzVWcXJiVTRwOVZHMnEyby9WS3FWeU81MGtwUFo3QndzYTZNME12SmtHZ1FVcHAvSWZGWTloMUZlbkYrU1l0TDE5S0RtdE5FU3ZLZnFYZ2pUK2FtV29EMnNBK055QU12RnBmai9YNjNESENaMDhONktPWjIzTUNKb09xanBDcGxrM29ScGEzSEMzbmVUTFFDd01PZjVKN2ErZVFLc3dta3ROV1cvSTg1NWoxRG1yK2RkVWIveDl1SkhTY0hiQjE0OE83NHY3N3czcDl1L255NmU2aGZDeFdYemUzbTgvUFY5K01uNGNsRnpCNStOZi9NZVFsUm5kNGFZbTNvUVlOS1NIMHZ3Y0FBVGFqZlV3REFBQT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    createdAt: "1798698799"
    davit.io/created-by: 9e58a93f-1-vzkby2m7
    davit.io/salt: TGBV6LKELSWRCZU7ZHOAN5XHAP
    modifiedAt: "1798698799"
    name: settled-shop-3f3700c5
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.settled-shop-3f3700c5.v1
  namespace: settled-shop
  resourceVersion: "658"
  uid: 87945559-396d-4809-93a6-e16beae5e5f5
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzZ4VTNVN2NQQkI5RlRUZnJST1NMTjhXZk5jS1VCRVZSUVZScVhXRkJtZVdkZkdmNHRtbGFKVjNyNXhsc3d0cXBWYXFsQXY3ZU9iTW1UTjJWdURSRVVoSXhHeXBMZEk4eE9LUjdvb2ordjl3K3FZK0FBSEd6d0xJRmN4TWwvaTJwV2pERTdVZ29hbWFhVkUzeGFTK3JxWnlNcEgxVVhuVVRLckQ2UmNRWVBGdm9sdEt1ak9SVGZBZzRjd25SbXYzZEhEUkVoTUlTSXk4U0NCaEZOQUwwSFBzT0d0enhOZ2lJOGl4SllmZXpDaHhBZ0ZMNnRLYXVTcXJzZ0lCR00zTkNDNmJqSGdmR0xPQWxGbGFYQm91VGRpUEZvMHZ0bXdTdUZzUTlMMEFHL1FEU0wrd1ZnQ1RpeGFaMGdaWW9sMXNkMG5QeWVITG5Rc3RtOEgrcXFycVl2aXVxMG9PWDdad1p1eUdvUmRqUXlDaEtBcmwvOXU3Q290T2s5emJuS1Q5N2FvcTFrWTU4bHgrVDhFcnYxSTdiU3VRZVJ2VC9ySldJQlE4R044TzRQR1lOK0FiYXhYSWxRS0xkMlRUZXMwaGFTeEhvN2IxQnByZEt6VVF2UXIzb2FVaDhEUGRLZWlGR2dZM0lJOFplUVpTUkUyL0lNd0pLWkplUytrb1dxTXhDNnZ6QVZuU0hMcjFvVVBXOHc4N3dqSEdiWjArTTIybTk1encyNVpmWklwL2JNSExsblR3ak1aVGwwdC9YU2t3RHUrelFBWCszdmdmbzBNRDVOQjRCZjIzdnU5NzVmL2dmaVMwWEQ2aHMwUGdhWFAyNmZ6aTR1VHkrTzNwK2VTcW1iNi9QTGw4ZDNQd1VmbmQ1MU9MN1V4ZS9UWHlDNHJSUHQwNjRubG9RVUpLQ1AzUEFRQkptUUJmWWdRQUFBPT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    createdAt: "1798698799"
    davit.io/created-by: 09619c3b-1-yi54bwqn
    davit.io/salt: 3IKVX4QLYPLLTLDGAROKCWULZ5
    modifiedAt: "1798698800"
    name: settled-shop-web-9e586714
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.settled-shop-web-9e586714.v1
  namespace: settled-shop
  resourceVersion: "685"
  uid: 3d53bf70-ac03-460b-8ce1-00fbe78c7a04
type: helm.sh/release.v1
---
apiVersion: v1
data:
  zstd: KLUv/UQAKAGFCQBymUYeYEcrAIcIKLdFDXNYdfr3Pfqp7f9oiqKoKgH4888qlaDWeuiUMQs1Vzh32p6OjRlcVusaMq9RMXFqlppbSTGMK200SR6DnGmoJYRErfULwI1Q2vPvHdcwm7ACtAuUpV/eJ0UMVjafuEzHpKMSksVimLbtai6xQagjY+RUmyWb6mYnMXMOM4adczilhEyS5rGF1ljeuQuFw3DiC9D0mH9v5JCJYjhR6/fvTQ+k4QYYkS7hy7uS0NhIzy8D77P5UJQ+JCdqree9kBxT6cOX94PEmF/eZxsgezhRzw4qIrdrBNmxGBufpprRWS3FQraERqbmikKyUtEVnCIXEK4FeS0X4WMLrTH/TgtNC0n88k6VNeKX96aLGAhNvwQGAAAABRAZ0FJXGtIAKNexYQhoua1s+Q==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-08882af4e4d951f408517e759108d903c5ee8329b5781d8186d79eca59de03f4
  namespace: settled
  resourceVersion: "352"
  uid: c262913a-56b3-4faf-b0f9-991ae67a0df5
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQAC4UHACKMJyJQa5sAxDG0JCPcIqtyySZgVmVK4AHBjjJsos9jN2YidkYGMcbcfk5DPqTjKax4HUYXKt3jgdeOp3CKCvuxADHmNi1Qy7rMGqh8nieZtjK0t6VGCRSWBPcUyRhuYUgrQSCSlQiso3Mj7MLBC+BtZZq2na6uViMp7Mcm26YuIY1k7i0Md7E0mgm12XmilfhaRwhJ/Oj//yOmqYNqqIoiHACsQQWmpiIrBwR5qTzyIA8ZboCsfoWM7U2CViYAGDuKIYQH8rSRoIK/QRZ2CIcToxAgAdgg/AwGASe4eRgcgCZmIsoAcOnKDCoYNybnBUjm2q8=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-0a9af6762eebc9c5369f1a05f6a03a73a989a793e242657ccc204027f92188db
  namespace: settled
  resourceVersion: "349"
  uid: cd2a8809-323b-469e-b6cc-effb86aa2cc6
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAoQAAeyJwcm9maWxlIjoic2l0ZS1hIn1Z6vqX
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
  namespace: settled
  resourceVersion: "348"
  uid: 4a60a84d-4caa-4898-b172-d9052d53189d
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQAD60NADIYSSUAcSwAiAu6Kdk0mIDwRIzXe9nGaykZgnQBWqNHyv/4LP2/ShNaDRLEgMRAghCBHiKFA4ECiQEDg4JDAnTwwAAgUgAEifYxva7rmrgeHcO3a0RXEd/eFQzdLYl2WnV0XKOcrPau/Cbs+ua65uQFylQZ3mqvZJ36NX3ztFOe3Jtd3WqfetI3V0886Sed8faGHN9cn3TE25uSsfmUFOqg+tXa9O0OT1TWW+309YTfrXauTHFt+OYFb6eiu3jzp/Kgc/Lbb0FRJEFSZHfZZaOkFk6NDTfkm0059sG8Map61hzR8ZsP6ZzqKkwxxjQapatcZYzMrLPOVhhaaVO4yJC1hhwZqMJalI5WDeEmM1ZxpRjLFgmyzxOJnl12d3d3eZA3nFoxhSAzAP2JUIGBBAAVPqtuDKgEdANwQAyAcwbIG7AR5VTsPzvODCDYTqiZCVNhgGq1buGcSKZpJKAXzAF3CkESse0P5OJeEIUVkDc8BhQNkDF4KRoMDAaqjLAoCMAAxe3STA2rGmQx51Ar/fBD/Cx8AoAJojZgGgGiyYAoHIDR4AA0MZOXGuEmQSsTqGDcmJwXY4PzRg==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-14dbc977a1c26c4b35fb7e9834a7a03d26c288d2d3d21eb2f7a609c60cccfc4e
  namespace: settled
  resourceVersion: "661"
  uid: ad11026d-4339-4afb-9113-9816b632b94d
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAsQAAeyJzaG93Ijp7InZlcnNpb24iOjF9fTXs1Rg=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
  namespace: settled
  resourceVersion: "358"
  uid: c027b9cf-bd50-44d8-83c2-8dda721ccfde
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAsQQAeyJpbnN0YW5jZSI6eyJuYW1lc3BhY2UiOiJzZXR0bGVkIiwibmFtZSI6IndhdGNoZWQiLCJyZXZpc2lvbiI6MSwicmVhZHkiOnRydWUsInJlYXNvbiI6IlN1Y2NlZWRlZCIsIm1lc3NhZ2UiOiJyZXZpc2lvbiAxIGlzIGRlcGxveWVkIn0sIm9iamVjdHMiOm51bGx9D2DdLQ==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:20Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-2099a5d651069edbee01f4c5cd97bb70ccce4dde0aa99d5496252fb1518d5a6a
  namespace: settled
  resourceVersion: "695"
  uid: 4e557d85-c558-4dc4-9780-a16da2ff0374
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAOQMAeyJ2ZXJzaW9uIjoxLCJzYWx0IjoiWTZJVkxDTDRVSUpXU09JWFRHSFo1Wk9DWFAiLCJncm91cHMiOltbeyJraW5kIjoic2V0IiwidGV4dCI6ImMyaHZkejF6ZEc5eVpXUT0ifV1dfSrNDrk=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-21236645a1993a94fa14ce05e3a660a21d763e433540a52b85635a19f68d8245
  namespace: settled
  resourceVersion: "599"
  uid: c4d9e46d-591a-459d-9323-518278f58929
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAoQUAeyJzb3VyY2VzU2FsdCI6IjBhM2U4OGEzMzg5NWM5NmQ4NjJiYWE3MjFiMDJlZDRlOGIwZWZmMDVhZjI0OWY0NGQwMzA4ZGNkODMzMTlhNDUiLCJwYXJ0cyI6W3sia2luZCI6IlNlY3JldCIsIm5hbWUiOiJ2YWx1ZXMiLCJrZXkiOiJ2YWx1ZXMueWFtbCIsInRleHQiOiJjMmh2ZHpvZ2UzTmxZM0psZERvZ01YMD0ifV19z49Meg==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-26c28441e90ab4d493eba226e33a320a592a2da6495867e535183cc0bcb86388
  namespace: settled
  resourceVersion: "434"
  uid: f1edd631-c1af-47f3-aac0-109e4e42079a
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQADw0LAJLRNyQwqbgBBdQTD01JVmdCDb6gQSGD8QgnzrPFurfEzgDEKyiGAbQHUkTgsXgUJCLIocEIIHgsHI4GgkHEgDAAhKSIDgt5Xjqyv3e0SEj11Fgy5evldMJOYKjORSlJmY9havjfU51WcvJM/dyVRC+nejnl54m/ozrqUKeTvwV1FLLUqV4LQRJCEe0yy6zLqdBawtTsyP6sodGuVK/MPf4YUgb52j+LJ8YaN12+55fu3GzbtlYzf/bkOUfmOrI3kcWcyzerjjyKGav4Z2UZIyEWghIHaJnd3d1lYGRL+4opAwEuAP2JUIGBBAAVPqtuDKgEIAjwQAyAcwbIG9gBBWdKoFfnpKwaBGGjjshlWMkClAyBbCoJgoAC8tbGgMoBMg4vRYOBwUCVERYFAR6gvV0aqGFVgSzmHGqlH36In4VPADBB1AZMI0A0GRCFAzAaHIAmZvJSI9wkaGUCFYwbk/MCW0p9aQ==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-4084aca4b909c80856a3c11c66a307d2cba8afd4a12c90d747b3f83c852c1893
  namespace: settled
  resourceVersion: "635"
  uid: dbde90ba-4e8c-40e2-af80-cedcd4874bf4
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/UQAUgAdBwAyEzUfYEnbAA2dhonsbAqHHRRvRmykjYhKgBJhqwwR4FS+AkVDHA659eoMLQZnZ7RCa60hWoKihB4+kQqdoSjV4VVqczhkdkXZuklrDlkXdfaq5hkNOcLhWtkccjqS6fCdaal3c5h88RkNOcLhVWpzmJ1K9lVTOEy++Dxhy/JZc8hHzb6WrTOesGX5Aq1XzKb1gIO/mD7QyoPfV3ZkKTj4yuqRsGUOv5huDpEP3BXIV1avwHempd6HSWzatV0YjuEAnMTK0aOUh7qI2Q8O66JGigiunEx4OwMAM8L2FkxxGaaYZ8Zo99Q=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-80880df8ca0cf2e358d22a9e76be114f4ce72be74373c63a7795cc38ae894fc4
  namespace: settled
  resourceVersion: "622"
  uid: 33f2cc11-66e3-4aeb-9a30-5e779fab8fa6
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAAQEAeyJjb21tb25MYWJlbHMiOnsidGVhbSI6InNob3AifX1N+OqA
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-935ea6228888bf023042f363488e806828c2b4e7861b971b180ee72574e1c113
  namespace: settled
  resourceVersion: "423"
  uid: 398d172c-f5f3-4e46-970c-275bb124e2a7
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQBEKURALJjciMAp/jg2CEjbVVoo2g4FJkSS0//fvbT8gVStp7wJerS//8fQgcJ3SRLRJ2kfdG59sdO1kIlIHhw25I5b63INeZu4AXZIfq6JJO0FIPTYUpsAVmx+dNPNjPci98kMWiNpNK+y+/wWOKLA/KQSjD8jTTkSPQiRhCpijTl2Mg1RiC5giwIlWQqs7QXv8miGqtQCQYqfhOV9oqok25+LW+dFMtJLdSFvTjngWTW0Rv6JLiON1tshIxK1tskArN5/aY0QgilkiaBUpoOvNlio+mdaGE2UmQLe2FpJfW/QDjngWRlBFpmhOFeVuxPfUY3aXonWlkZgVvg8Q6vujBJpNj+AibOSFvhBzPTYR6dCGXmZ7RFwbd14rcpn+FpBvP4XBiEp266MNu4Nmi6GGpYbOHz3hM3BRA+9fZ+yKhUDfZHEKM4Kf/VhU2ea/9KEi8278dALzM+sLSS+n+84y8aM8cOM493mI7WKtSV6a/g3tNdz72q4cuDu/vAy7UwetMIvueFLj4vPi90791lpLv5CLnnMY+KqCWpebwWKmf23hZrGDhsa7kBw7ZoAl3jBu7Qmc5ZWxG1DD05kr0LPVcLVSNLtAPsflZE3XxFMAgmAJMKCz756Q9IZy2S+WCGhRQKhRP+zByADAvOsFRz0ACkZtJvlV0Ab42VPxgqc9ggCWAhp6kDgwpYa0OPh9qeBRR0hAgvAv6Gg0AEVM0AKAgziEOT4lAHwA1oFzgC3Ky4u8Ook6bODHD5JCI=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-96bbb8bf72ab2e44367e3386ab93acb2e52b7a25e9f913faeff179c6c2cc107e
  namespace: settled
  resourceVersion: "602"
  uid: abe7a2c7-0851-4afe-86ca-2f34a8875a20
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQA0QMAeyJwcm9maWxlIjoic21hbGwiLCJ2YWx1ZXMiOiJleUp6YUc5M0lqcDdJbkJ5YjJacGJHVWlPakY5ZlE9PSIsImZpbGVzIjp7InRlbXBsYXRlcy9OT1RFUy50eHQiOiJSbkp2YlNCMGFHVWdVSEp2Wm1sc1pTND0ifX0PmKwE
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-9e20302acc6744865b34359d6ad3fe0baab1d18a34f87ed6a6e2cf6b3273887d
  namespace: settled
  resourceVersion: "429"
  uid: 240e18e0-9ccf-4531-8bfd-a360855c7b82
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQA0QAAU0YySVJLTk5FUERBRkszUzI2SFBFUEJWNE95Edhi
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-a5a3c84931b89c898c5c8578cc66477c5962f394f6b1b20ec97237459f4cd780
  namespace: settled
  resourceVersion: "624"
  uid: 1c3c4d14-d569-4025-a4ef-a9cba2f83a33
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WRqEKUTABKofyMAx/hQjUsLzY6pJasCBaqmt58+mOCHjkXKh8wwwHXp//8PIQUH9WG0fKBSruREXWmIlFOGVPMoukulEipT4M3VusCvw/lB867h3Hkc5na84Gh9v9GPp0k46OfERFRK2hd9d7/sk0qoAgIPjzOY5+0V0UqsG/YAd5DCLuGmLs0idaASvIApuEc9ZbG7PRlSEkPWTaq0a/M7fJ4284h7rBIMj6UseiQZQ0qQyZKy6rERrYxAMCu6IosEq7gr82RIWUu2XaoEw0KGVJX2iqiUfv4O431CmpRKqAureQ8E4eyTcQuU8L7daLIxMi5YximSiJ3Y60pjhFSsiXLMiTrsRpONpn/ktVlJwS2stqXW1D8D8R4IwpmSeJ2Ru0FMoX/1GR+l6R95caYkagfyDtDSNomk4J8RE6iUXeMXufO5j4+MuPPfbjEQ8o8MdeXfnWIiVkLaFmXqo7TNNjQeUThHDZuvjGKM5mYgymimwT8yLlaz/VLcKk+6v6VtFEjT35pInE8cMiz4lo8ttab+Ie/4TLad5Zcv5B3nk3WXSuOyr9gg9GG/QavZDJQ//MgMvrIFp5GMURzhjOKM4ghjrE0p6+dj3CB4HxVRzUkH7kqo+2rNGWsIOGhrvQADZzqnd9vgHfrtnrUVUc3RT8pJ/0bvVULtJqalA+iOVkTlvhoQBCkAfBvjAcSZxTIQx8lJhRqf/PQHpLMWyXwww0IKhcIJf2YOQIYFZ1iqOWgAUjPpt8ougLfGyh8MlTlskASwkNPUgUEFrLWhx0NtzwIKOkKEFwF/w0EgAqpmABSEGcShSXGoA+AGtAscAW5W3N1h1ElTZwYxL1dc
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-aa5131990d091163cca0b4a5eb1560af5d399f5afce644ee2511b21284238a48
  namespace: settled
  resourceVersion: "618"
  uid: fad85367-f727-42e3-b6ca-4955e9618e3a
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQAD60VAGIpdCUQrVYAU2BrnxxFmpgw4tdcVMAcfpcS+cjho+E0lgQiAgBgEVEoDqWUntX6DV8ap5SAnTFvM407Nnz5/19d1XpKnV+1yDBbnAjYLdBJ5p6NOxpyhhtnC1wpOcMLEeRMxooDMXKdNY6mg+5Aclcms8EIscPrvsQYPaL5SI+j9jhyKBEhgnoplIjQHkeMuVnNmzAa5kHQndIziKf5/6pWyV1Zp+X2fET3tMtseygipcGd9GzC6Ho7Qrh3vP9X7Fd1mpaezceUTYigXomeydgQP56/YhBPE7K0iW9ig8ecppXclUnLbQiyRIDyikcglzALG01v0uDKU3rWZNTMuVOzhNhBOY6jar0UG1xZcfXcETPxij+HcSLE1sRoqlorpWfb27ZZUtMqWFwFxoKzBt1FQVSt18RoPpMxbx+eR+00dyhVtZ6lXXh4Lj9ueE7AztLCxh1KVa1vkE9pjajQrXTGlpXcHdCtdMbSQgpxNiVDtw0jdEetf07p2QZyLzK03J4saa1ntDgxztBVuN2hVEAiAYgISCKLNRtiCUp8TO59k8St1rMeSEZN056xtFBFMmcwuin5wU27WL/cnpj1xYBkQSABay3WWmuttXjSbp6WGxUEUQAVQQWz6wAVhugHaAQAquQ3Vx0QwQH8hatVxASnDqBZVCwTMSoOig0gaM0agRxthmw4ljloFpw1ogGdRYkLRRsnSz+UbSZmm2XTMvRaYvWMo01DXvVep7Pwy1l6efbE8xpAvAiXSpBGOaIoWpc4WKbQkAThF8mv9PiETNMco49jZVCL0a/CXjUMAYiURx2+4MlM4IcMoOUeR1J0GMRzXQWTfMgxoGiA7MDNl1YmABg7iiGEB/K0s6CCJrhiTmIQRRqMIXwmAcD4NUMQhQMwGhyAJmbyUiPcLGZlAhWMG5PzAgsYTnw=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  namespace: settled
  resourceVersion: "334"
  uid: 92166a06-1639-4d4a-9ccf-3eecfa5ca7c8
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAqQAAeyJzaG93Ijp7ImNvbmZpZyI6MX19q7MKiA==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-c876203008b4c3193b469602a9d7578990644ef10b0fecc5eede2a2373c071bc
  namespace: settled
  resourceVersion: "615"
  uid: 14e24531-81e9-4251-9f16-13ef528e66b7
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQA2QMAeyJ2ZXJzaW9uIjoxLCJzYWx0IjoiNTNHRDRHVjRQQkRJUUlTWFJPSE5aNzRSTjUiLCJncm91cHMiOltbeyJraW5kIjoic2V0IiwidGV4dCI6ImNtRnVaRzl0UFhSeWRXVXNjMmh2ZHk1MlpYSnphVzl1UFRFPSJ9XV19lsA+wQ==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-ce5dc81b6aa5aa4af335d80304bba4bcfe53f7f38a88ecf7dcd5807b96580784
  namespace: settled
  resourceVersion: "561"
  uid: 25ddb12c-7394-459f-a283-e60d883bdc15
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAQQQAeyJwb2RzIjp7InByZS1pbnN0YWxsIjp7InJ1bi1mb3IiOiIwcyJ9fSwicmFuZG9tIjp0cnVlLCJzaG93Ijp7ImJpZyI6MTAwMDAwMDAwMDAsInJhdGlvIjowLjUsInRleHQiOiJcdTAwM2PDqVx1MDAzZSJ9LCJzdGFydEFmdGVyIjoiMHMifSFIHf4=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-d392da5d1c6ca0c4e2651a2b9b881b4b30d7cde2b2162d627e4581605a8d6544
  namespace: settled
  resourceVersion: "419"
  uid: f8c3c3c0-28bb-4693-8f9f-0610a4122535
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAMQEAeyJwb2RzIjp7InByZS1pbnN0YWxsIjp7ImZhaWwiOnRydWV9fX0A5lJ5
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-eeed3b081d064e27d24245821462a25161702c4b3758c6fb326a4ec88b936b58
  namespace: settled
  resourceVersion: "396"
  uid: a807e033-6598-4c53-8c95-1f4b3b4c3bfa
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQArQQAgkkiHzCLFwBgLW5yWfUy8QsJ2EEbyQyuuCmwWnW5dWFgUCqlZZVfFjESGSsd28UHMuZwo1rHfVsDZvnlsRKoUFcDupgiYw43iumJyuPhSltxMFhQYK/fjGx/fmf69bnjECerql4vQO/TPt8wj4UmAQFHOEkgymGigQFp8H3s63fi0p+B+s7j9JeFJwMCEAaHYTnAmQFyWjEB
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:18Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-fca9f1de6c911e8f28fd3e3b43e72e17b6d88bf782cd9f0496bbd207beed9ff3
  namespace: settled
  resourceVersion: "585"
  uid: 61afffdb-dc27-4838-9080-f6fc3e42c942
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAoQAAeyJwcm9maWxlIjoic2l0ZS1iIn29A096
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
  namespace: settled
  resourceVersion: "350"
  uid: c14793ed-b072-4c63-936a-a6d21ce254a3
type: davit.io/content
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/4zPwWrsIBTG8f19jG+tl2hqjK77CFlNKYNNTqYSR4NapsOQdy+B0umq7fbj8ON/bphoDel6plhhUajWQBMvr2kFA8WaPRXYpxuqPxMsZCM7LiRvxdB0tm2tMP+V0r3uDmBYfJxg8UhfJkOl95320VfvAjb2q2XE4Wfr3nz08bjmdMpUyp9o+Y0eXFnugfktRh9P+7DvFi/GqU41Iyc1j1y5WXPTP0iu2970JBo9jwSG/Xq4rgT7+TcYLikvc0gXWPhYqgsB2/P27yMAAP//I1+udm4BAAA=
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "224"
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/log: 3eff1518-cdc1-406e-9c8f-186bf66027a6
    davit.io/topology: settled-shop
  managedFields: []
  name: davit.log.settled-shop.3eff1518.1
  namespace: settled
  resourceVersion: "631"
  uid: 1a5486a0-80ea-4dba-8fbd-a1001c980f0f
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/6zQTWocMRBH8X2O8V9LTavl/qpDZGODwSEEjVSdiNGUGqmMbQbfPWSfpW/w3u+OxGepHzcWBaGzauFk+596woBFW+YO+nGH5huDMI3TYt1kvXsaF/Ke3D4sbl43/wKDa5YEwqPyCQPldwWhvYpk+Q0DDf0KwmUP8zKP0fJ8RDuHY7X79jDZ1W/7xm5cj8gweKvtepT6BkKWrqEUGHTlE4RnvvzK0jWUAoN6cguaq4CgtccwZFFuR4jcB6mJh5IPjh+x8PCoQVJoaYiNgzIMpCYG4ZkvMIj1VRTkPs0dmm8MwjROi3WT9e5pXMh7cvuwuHndHl5gcM2SQPheE8NA+f2fY2wcNH/Vs/w38Ofnt78BAAD//x/x38S+AQAA
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "294"
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/log: 3eff1518-cdc1-406e-9c8f-186bf66027a6
    davit.io/topology: settled-shop
  managedFields: []
  name: davit.log.settled-shop.3eff1518.2
  namespace: settled
  resourceVersion: "644"
  uid: 2db6b5ee-55f9-454d-a488-977f733e376f
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/6TOQQrCMBQE0L3HmHUqTYJF/s47CIIi0jYfDLZJaX5RKbm7VBBcCi4Hhnkzw/HQxWfPQUBILNKxK9I1DlDgIKPnBDrNEN8zCKY0VaFNYfW+rMhaMuVa243ZmiMUbj44EHYio28mYSgIP5blOzdQCNExCId3aOO0oFqhlk+fvv5cvENWf8v6N3fkofNtnZDPefUKAAD//3jrCaIXAQAA
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "168"
  creationTimestamp: "2026-12-31T06:33:20Z"
  labels:
    davit.io/log: 3eff1518-cdc1-406e-9c8f-186bf66027a6
    davit.io/topology: settled-shop
  managedFields: []
  name: davit.log.settled-shop.3eff1518.3
  namespace: settled
  resourceVersion: "687"
  uid: bab8fa38-c191-4234-bc1d-56f1427bfb0b
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/8SUy6rbMBRF5/2MPZaNH/VL4447SaCQUooiHafCjmSkE9IQ/O8lTWhz4YZAuOAfOCxttNYZhqbRn/bkGBKRmEcySfzlJwiQ42ApQn4/g+2eIFFkRZ3kRVLm66yWZSmLLM3bsmrKDQQG6wwkvnpDEGD6zZDQgRSTgQCrOEBi26mqrjKdUNXrpFJ9k3Tt5yJpyrZrKc+aXhMEjj4M/eiPkLAushpHCDhvCBLfaAsB7Q+OIfNZnMF2T5CP+arNQz7vers7BOt2EIsy1k8ZF5+xfYgYWQVefsMngEsP2DV3A66YLprx1RPjHX3MB4yXu38l+WldvJnjJwqKrXeQYB+1Sq1jCr3SFFPnDaWj7Umf9EjpipUzKphUB1JMEK96V1fZ3Xu//G/Nvzpc+0MGs3gWmbfH1ioOd2deGY9VHNaniSBvaHi3OvOP+dOfAAAA///m5MLdKQUAAA==
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "352"
  creationTimestamp: "2026-12-31T06:33:20Z"
  labels:
    davit.io/log: 3eff1518-cdc1-406e-9c8f-186bf66027a6
    davit.io/topology: settled-shop
  managedFields: []
  name: davit.log.settled-shop.3eff1518.4
  namespace: settled
  resourceVersion: "691"
  uid: 812a425a-dc2d-4d8e-9727-07a464b404ff
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/9zUQW/TMBQH8DufwnrnODhJ0yQ+wgBxAdSCJg0QcuznzpprR7azrqr63ZFVVBBU47ydEr3D3/JP7+8DKJys32/RJeAQMSWLisZbP0EB6FIwGIF/PUAyWwQONauXtKppU31mS940vGZl1bT1gt1AARbv0QKH9x/efoQCEj7k1E9ekZhEmiPhZIcj7cZBSt3qUdHtrusV4WQ1O2fchtBvM2MNkhUKtc8RIt4Bh3EQ7bJlkmKrJW2F7ujQL2raNf3QY8U6LREK2Plwp63fAQfjYhLWQgEx4QQcrnH8YVz8NfQTBpGMd8Ah+ShFaVzCoIXEWDqvsLRGo9xLi+U6CadEUKUMKBJCAc4rBA7XOMKxOMD/bIabP2yu3rz68i7fDB8yzgona6RYY/qLhpP1LCXGqGf7OuSDOTl9FZm8uiyZc5+BWFs9InZ13tgsxslaCmvc5jfkaYSKzBMJJ14S//ElOvgtYSR5Uj0XtuYRttzCS+XLWreoZov597xydk9EjGbjUGW887Pw8lJGRsyloc2TkPxegJxD9CECPwDeo0uRCDbioscROCx7BgVMXhFVVV0zjjVwaFDqtmcIx+OLnwEAAP//5R8sCTcFAAA=
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "467"
  creationTimestamp: "2026-12-31T06:33:20Z"
  labels:
    davit.io/log: 3eff1518-cdc1-406e-9c8f-186bf66027a6
    davit.io/topology: settled-shop
  managedFields: []
  name: davit.log.settled-shop.3eff1518.r1
  namespace: settled
  resourceVersion: "684"
  uid: 189d9eee-ced9-44a8-bf31-835b9b6f9e66
type: davit.io/log
---
apiVersion: v1
data:
  .metadata: eyJjcmVkZW50aWFsUHJvcGVydGllcyI6W3sibmFtZSI6InBhc3N3b3JkIiwiZm9ybWF0IjoidGV4dCJ9XSwibWV0YURhdGFQcm9wZXJ0aWVzIjpbeyJuYW1lIjoiaW5zdGFuY2VfbmFtZSIsImZvcm1hdCI6InRleHQifSx7Im5hbWUiOiJpbnN0YW5jZV9ndWlkIiwiZm9ybWF0IjoidGV4dCJ9LHsibmFtZSI6InBsYW4iLCJmb3JtYXQiOiJ0ZXh0In0seyJuYW1lIjoibGFiZWwiLCJmb3JtYXQiOiJ0ZXh0In0seyJuYW1lIjoidHlwZSIsImZvcm1hdCI6InRleHQifSx7Im5hbWUiOiJ0YWdzIiwiZm9ybWF0IjoianNvbiJ9XX0=
  instance_guid: ZWQ2MjYyMzctYjY4MC00NWRiLTg3ZTYtNjJmOTQyY2U1OTcx
  instance_name: ZGI=
  label: cG9zdGdyZXM=
  password: ZnJvbS10aGUtYnJva2Vy
  plan: c21hbGw=
  tags: WyJkYXRhYmFzZSIsInNxbCJd
  type: cG9zdGdyZXM=
kind: Secret
metadata:
  annotations:
    binding: db
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    services.cloud.sap.com/managed-by-sap-btp-operator: "true"
  managedFields: []
  name: db
  namespace: settled
  ownerReferences:
  - apiVersion: services.cloud.sap.com/v1
    blockOwnerDeletion: true
    controller: true
    kind: ServiceBinding
    name: db
    uid: eb402f26-2f3d-43d4-a234-8616b1ee56d3
  resourceVersion: "408"
  uid: 5ce6c2aa-e709-4ee5-a571-126c78e2db2b
type: Opaque
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTVDMycmNPaERHWDBYTXRkWnJidzRiMEFNYzZFM0pSZWhGNGhBbTFqaFdvMzk0WmsyWHhlOWVaTzhtbTdaUUNnSXowbWcwMzI4K255QmlJRERRby9Oa1FZT0xmUUp6Z3Q2TkxNK1dzazlIc21CZ1YrLzJtMmEzdVdudTY3MjV1VEhOdnZxdnVkM3ZieDlBZzhkL3liYkUzZWl5dUJUQndKZklndDZydFFlajhrZ2JkOTRiVW5wVGQ4a3FKaEZQZHJzbWJhNXpMdmVjc01ySm5tUFF3SUp5NEE5MXM0WnV3RkdLdmtDQ0ZnWEJ2RFBBbkVIRFJDT3ZmVFZWWGRXZ0FiUDc5cjQ1N1VvWm43bzNNUEhndlFhaGtEMEs4V1ZqUW4vNGlMZ2JLT0RuS0NRcmJ1RmUxM1d6V2RaOVhadGxQWUNHM3ZsTGhkSjBpcjE3TFozbVpIbjVmc2d2WWRFSFJzWUR6Zk9zb1VCak1JKy9UUGNhR21oNGM3SE05UzRWVkJsbFdCRnMzL1ZzMDh0MzZvU3JJNFp5SVdCMFBiR0F1VUppMU5TMHNkUXlaVTV0dklBMWJWU3F1TXVvMzU4dlp4aGpFaXdlNENWWHFZRjhxSGpZbHY0LzJXQTlab3oySmYyb0xFNU9LcGNXTHhqVlFoSGVRaHM1VTJmVWFTUVdIT1V1ZWRjZGpmcEtFNDFhZFNrS3VrZ2pHL1Y0V2hzTDZLSldMdURyT1ppZjVqYUNCcG9vU2tINGlmVFQyZWZqSVJicXl5dGtuMUgrYlBneXlDNkY3T2x2V1hsQUxtNzRmd0VGOC94MDVjTkdMMlBrakYzSk9mOElpeSt6UHo0SGtpRlpNTUNNTVA4Y0FNd1lWM3ZSQXdBQQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    createdAt: "1798698796"
    davit.io/created-by: f4cdbdce-1-6vcea4ff
    davit.io/salt: WLG5EQJSRAIOTBNPV5VZHE2LWS
    modifiedAt: "1798698797"
    name: failed
    owner: helm
    status: failed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.failed.v1
  namespace: settled
  resourceVersion: "457"
  uid: 0b76dabf-b5e7-43cc-b7be-9672a157a3cf
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiSjVCWldBQ1lKRlA0QjVNREJFNlVNVUdIQ1AiLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJRV0dZTWlLejFyYkMifX0=
  release: SDRzSUFBQUpib2dBLzZTUno0b1RRUkNIWDJVb3J6UFptY1NOVWxjOXFPQXB1eXRJdzFKMlYweTcvWS91bXNRd3pMdExqeVNySjVHRk9uUVZUZkhWOTVzZ2tHZEFrSlBWREMzWXNJK0FFK3h0THZKb09MbDRaZ01JNjM2OTdZWjF0eG51K2kxdU5qaThYZld2MzJ4dmI3OUNDNDcrNTdmaG9yTk5ZbU1BaEkraENEblg2T2lUWTZrVVJVakdBZ2hsVEp3TEd6WXd0NkFQbEtYU2VSWXlKQVI0UFlCU2doYU9uTXZ2cmNPcVgvWFFBaVg3Y0IwZTEzV05pL29KTUl6T3RTRHNreVBoY2hrY3lZM1BYZEVIOXZSMzU2TVJ1MGpyKzM3b2xycnJlMXlxeXRoYmQ5bFFvV1BZMisrVk5GTXcwUU5LSHJtRmNvaW5PcjBpRC9QY2dxZGc5MXdFRUxxdVUrRlZzNHRqMW93TnBYUnpwYjJKMzM2d2xySTZrM2NxUEIrSnpYRlE0Y2tHZzgyT2RXWlI0V0lMbTZtbWpjMFM5cXhDVllqTmxLaVVVOHdHbS9zSDgrSEwvWkIybS9oVCswL3ZaeFZVZURISHU4WEFaMHIvUnFsU3NGRXdLYVV1WnVvVGgxbkJyTUtmRVEvdGtuMUpwR3NZaFVVY215WHk1TTZQbnVVUURTQ1VRakQvR2dDY1g3QVM2UUlBQUE9PQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:18Z"
  labels:
    createdAt: "1798698798"
    davit.io/created-by: 7925d95f-1-aq5jnbdx
    davit.io/salt: MWYOUBGKUEKYRBDZK6HV2YDWIY
    modifiedAt: "1798698798"
    name: twice
    owner: helm
    status: superseded
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.twice.v1
  namespace: settled
  resourceVersion: "593"
  uid: 346a1d5c-1cfa-4414-b2ae-9b4aaf33a5d8
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiNDZHRFlVV1BYU1pLUlFHUURIQ0xQS0lPN0MiLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJIeXEwWUFyUGx5cjcifX0=
  release: SDRzSUFBQUpib2dBLzZTU1FXOGJMeERGdjhwcS90ZGRoMTBuOWw5elRLV3FQZVNVdEtvcXBHaktqbU1hRmhDTTdWaldmdmNLV2p2TktZZEtDSlpaZVByeDNwekEwOFNBSUFkckdGcXdmaE1BVDdDeEtjdmp5TkdGSTQrQU1LaGgxZlZEdCt3ZjFBcVhTK3ovWDZqcjllcm01anUwNE9qOTA5ZjlzRnJWMHlObmsyd1VHendnZklsUGlVWnVUSmlpWXlrVVdVaDJHUkF1QUhNTFprdEpDdHZFUWlNSkFWN3dLVVpvWWM4cC85YnNGMnFob0FXSzl1dWx1QitLakF2bUdkRHZuR3RCZUlxT2hQTzVzQ2UzZTkxbHMrV0ozdTZtTUlxdGxpbWwrcTZPQjZXd2p2SzRqWFZuaFFJZC9NWStGZEpFZmd3VG9LUWR0NUMzNFZDcXdpOVN0ZFovOHcvejNNSkUzbTQ0bDk5ZDEybi9YM01mZHNrd05oVGoxUVg5S3Z6NHlVYnk0a2lUMC83MXhkanNlKzJmclIreHVXZVRXTFEvVzRmTnFRU1BUYzE5MXI3NGljMHBVczZIa01xTlQrN2w3cU83TmU0Mjg3ZlB5MWw3N2YrWjQwTzE0NDdpK3lqRklXdzBuTFRXMWFheVlwbVVXcGVsTGRPZnlNc25Eck9HV2ZzM1JyYTFRM0lrVXlMTExPSjRySTBSM2ZGeFl0bUdFUkJ5SnBoL0RRRHhxdmYrRFFNQUFBPT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:18Z"
  labels:
    createdAt: "1798698798"
    davit.io/created-by: 7925d95f-2-6d5u5cdd
    davit.io/salt: RXY7UU77YJ67LNMMLEXDP6NQQR
    modifiedAt: "1798698798"
    name: twice
    owner: helm
    status: deployed
    version: "2"
  managedFields: []
  name: sh.helm.release.v1.twice.v2
  namespace: settled
  resourceVersion: "592"
  uid: 975cb582-94a8-427d-9cd9-d79339370e77
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTUXdXcnpNQkNFWCtWbnprcVFiSDRmOUFhOWh4NTZDWXUwd2FJclMxaWJsQkQ4N3NVdWNkdGpZUzR6U01PMzg4QkVtZUh4UVJwR2pqQkkwNlhBUDNCSmM5Tno1Q3JsemhFZW5lMkdnK3NPdlR2WndmZTlkOFB4dnh2NjNyM0JRT2d2cnlPM01LZXFxVXp3ZUptYWtzaS9VSElWVm9aQlU5SnJnOGNPc0JpRWtXWmQyVElyUlZLQzN3K2dXbUZ3NDdsOWRicWpQVm9ZVUUydmUzanIxaG9wNFIxK3Vvb1lLT2NxcE55ZXdZM2srdTFhR0RuVGI1ZEwxTFNOWnExMWgwMG5hLzJtZFlwTGttZkQ4Z1BKbVkyMVZRcnI1OGFxc2kxT3RjcjluRm5IRXVIUkdtSDVIQUE0NmtUQW1RRUFBQT09
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    createdAt: "1798698796"
    davit.io/created-by: cf3e5aad-1-me3idc2c
    davit.io/salt: PJR7D3ZS6DPVSKAV4XOYUDDYLZ
    modifiedAt: "1798698796"
    name: watched
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.watched.v1
  namespace: settled
  resourceVersion: "421"
  uid: b5cf81b2-ebc9-4302-a6c8-e99cd6baa122
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiT0lLRkpYWExEVlpaVzYyTE5NSEFNQUg1T0siLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJTcWFsVm1UTEllV0oifX0=
  release: SDRzSUFBQUpib2dBLzd5VjcyN2pOZ3pBWDBYZ1B0d1hPN1ViWERmbzIyRmJnZjFGZ2Q3Nm9kT2hZR3ptckZXV0JFbE9HaFI1b0QzSFhteWdIS2RPcmdkc3czQkNBRnNNVFpFL1V1UXpXT3dKSkd4cEJRVm91M1lnbjJHdFEwd1BMWG5qZHRTQ2hNdnE4cXFzTDh0bC9iNjZrc3Vscks4V2I1ZFg5ZktiZXlqQTRML1JiaWsyUWZ1a25RVUpQOWlZMEJqUnVONGJTZ1FGeElScGlDQWhEcDVDcEpaYUtNQzZSQ3k4RHE0WHFTTnhFOXhhRzFyQXZvQ213NURZODU0U3RwZ1E1REUwOUI0SzJGQ0k0NG4xb2xwVVVBQjZmWGNVYmk3WmpISE5JMGc3R0ZOQW90NGJ6R2VPZ2cyYTRXVVhtNDU2UE4zMXJrMDY0NnlxcWk3ejczMVZ5ZnhqVU96dndRSTc3ZXhhZjJSUHZXdGpmZ1lxOVFpRXQyR3c1ZG9Ga0ZCRjJPOExDR2hiMTROTVlhQUNZdWUyckxaaUkzVjFYQVg0RVEzSW1yOUoyb0dzRm04TGlOUUVTbG1jNkNtQkJEVlUxYkw1NjgvOEpHWVFFNGIwYnAxb09yZUFIcTFlVTJUOXNpeVYvVXJjdWlFMEpBVjZmM0VFZGVGV2YxQ1Q0bUtIdlZIMmhhOFVtMXBaVG90VVZnaVBNVzVkYUtYNGJYbmRyYTd2MDkzM1R6L2UzN1UvS2Z1b2JTdkZiZlpUMlNtYitUT0RLekl4dndxUkNIc3BZdWM4NzdtSXBkalNTdG4vdzBFR0s4V2JaOFZvMVNsYk5jRmxlYUZHdkdya3F3NkFEMzh4WWdWU2dUcFN6aStrWVA5bUN2WGJYQVMvb1ArUzBhTDM4WUp6TXVMK0xsLzBudXgvUXg0OU5kblJTSWFhNU1JaFJ6Mm1wdnQ1YmtMd3lZZXYyT0NZbDBsOW5teGVhSzFMWEwxMjRzQXJvbTFYN21uUjRrYW5oWFlYdVdCTDVJcVZvb3FUNWttNW5COHR4S2NSQ1hFTWhGZmpiRUp0S2J6WUtJWHU4U05KMGFPMmszQkNNWmNGeWs3ZE9LT2JuUlR2ekJaM1VWa29vSFB1TVlMOGZkNTR5L20xTDRCekFoSnVISGM5ajZrYmU5aG5FZ3NuMS9QOHpyRXRLVzVjZTViWVQ5RjJaUHBGN0M3WVFTbG1IaW43S3ZWRGI1cUkvNVBMT1k5elZqVm5vRitCZkFyNERPNnZ0S0dRMmRLR2JHSzRKMzMwdzJFK2hjRnlzOHlKb2ZZQjArdURpdHYwTklzK3EvVTFhL2tPSS9mNjI2RnBLQStwL2Y3RGJORFVSYzV4OU5pd1dxU1VUSjVrNkwzWlBmU1VPdGVDaEJnUjluOFBBTzIzdG5XSkJ3QUE=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    createdAt: "1798698796"
    davit.io/created-by: 0b0aefba-1-xyvruc66
    davit.io/salt: ZY2HDTRW7L7EGKTX4INBI23BEJ
    modifiedAt: "1798698799"
    name: web
    owner: helm
    status: superseded
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.web.v1
  namespace: settled
  resourceVersion: "608"
  uid: 5ebc4264-d862-41c5-b92a-1297b1503b1f
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiT0lLRkpYWExEVlpaVzYyTE5NSEFNQUg1T0siLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJTcWFsVm1UTEllV0oifX0=
  release: SDRzSUFBQUpib2dBLzZ5VnoyN2p0aFBIWDRXWTMyRXZraXpadndRTmI0dTJPZlFmQXV3Mmg1U0x4VmdhcjlSUUpFRlNkb3pBRDlUbjZJc1ZRMW1PN04yaTdTS0VZWnNqYXZpZHp3eUh6MkN3SjVDd296VmswSm1OQmZrTW04NkgrTEVocCsyZUdwQ3dMSmZYZWJYTVY5WDc4bHF1VnJLNkxxNVcxOVhxbXdmSVFPTS9yYjRweXB1YjZ2OVh2THFoVVB2T3hjNGFrUEN0Tlp2dTArQkoxTFozbWlKQkJpRmlIQUpJQ0lNakg2aWhCakl3TmhJYmI3M3RSV3hKM0htNzZUUVZjTWlnYnRGSDF0NVR4QVlqZ2p3Rmg4NUJCbHZ5WWR5ektzcWloQXpRZGZjbjQzYkpiclN0SDBHYVFlc01JdlZPWTlwek5HeFJEeSt6VUxmVTQvbXN0MDNzRXRDeUxLczhmZDZYcFV3ZkRwNzFIajJ3NkJROEszVzJDZW5YVTk2WkVGRnJudnJCNUJ2clFVSVo0SERJd0tOcGJBOHkrb0V5Q0szZDhiSTFPNm5LMDhqQWpXaEFWdnhPN0N6SXNyaktJRkR0S1NaenBLY0lFdFJRbHF2Nnp6L1NMekdERU5ISHQ1dEkwNzRaOUdpNkRRVmVuK2U1TXY4VDcremdhNUlDblZ1Y1FDM3MrbmVxWXlqMjJHdGxYdmhLc2EyVTRiUklaWVJ3R01MTytrYUtYMWUzN2ZyMklkNS8vL1REdzMzem96S1BuV21rZUpkMEtqTmxNNzJtY1UwNnBMOUNSTUplaXRCYXgzTXVZeWwydEZibU5RUXlXQ25lUEN0R3E4N1pxZ2t1MnpNMTRsVWpYM1VFZkh6RWlCVklCZXBFT2YwaEJZYzNVNmpqQ2ZnWjNXdEVPMVpVMGVDMmkwVm5GenRhRi9RVVBTN0c3LytjcWlNSkJTRmFUNDJDVjlHZEp6VmZuU3QwTGl4WTVxamt1OVNvZWpKZlZ6REJVWjNrQnRKVVIrdVBGZFpqck51ZjVpNEU3M3g4aXgyT1ZUVXRuNWNxRHpUR1JqNTdacUxCSTZCcDF2YnBKVVhwdU9YSTUwMktNa3dyejRyOWNtc2hQbzlJaUZNZ1BHcHJJbmFHL0l1UFhIUTlmaUlwZXV6TVpKeFF6RzJla3FnN3E3dDZMOFZidmNOOVVBWXlhSzE5RENCL20xOGMrYnhwWmNBNUFRbDNsbnUydzlpT0hmaHZFZ3RuemVXeVk3QXZLZTVzYzVIWXo5RzJwUHNpdEFzV0tNVk1rVEpmcEg3c3JCUHhmOU5hNW5IT3F1WUM5QmNnbndPK2dQc0xiY2tudHJRbEV4bnUyUzN3NFhpLytzRndxM2N0QnI1ZjRIRDRNTHZUbGxsS1NIQlk4OU5BTWVwMGFhSnpldit4cDlqYUJpU0VnSEQ0YXdCbDMrcDI5Z2NBQUE9PQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    createdAt: "1798698799"
    davit.io/created-by: 0b0aefba-2-wwqyer7n
    davit.io/salt: M7DDEUGLL3ZCCAPXGYO4CONFJ7
    modifiedAt: "1798698799"
    name: web
    owner: helm
    status: superseded
    version: "2"
  managedFields: []
  name: sh.helm.release.v1.web.v2
  namespace: settled
  resourceVersion: "640"
  uid: 032bc62d-6735-43cd-87c4-732410aab2c8
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiT0lLRkpYWExEVlpaVzYyTE5NSEFNQUg1T0siLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJTcWFsVm1UTEllV0oifX0=
  release: SDRzSUFBQUpib2dBLzZ5VnpZN2JOaERIWDRXWUhuS1JaTmxPakphM29PMGUrb1VGa3U1aHl5QVlTK05JWFlva3lMRzl4c0lQMU9mb2l4V2tKRnQyVXJSWkxHRllJa1VOLy9PYjBjd1RHT3dJSk94cERSbTBabU5CUHNHbTlZRS8xdVMwUFZBTkVoYmxZcFhQRi9seS9yNWN5ZVZTemxmRm0rVnF2dnoySGpMUStGKzd2eXRldjE0dGxvdTR1NlpRK2RaeGF3MUkrTjZhVGZ0cDYwbFV0bk9hbUNDRHdNamJBQkpPRWpJd2xpa3UzWGpiQ1c1STNIcTdhVFVWY015Z2F0QnpWTjRSWTQyTUlFK3VvWE9Rd1k1ODZFK2NGMlZSUWdibzJydlQ0bTRSeldoYlBZQTBXNjB6WU9xY3huUm12N0JEdlQzUFF0VlFoNWV6enRiY0pweGxXYzd6OUh0ZmxqTDlvdXRSNzJBaGlrNnVSNlhPMWlGZFBlV3RDWXhheDZuZm1ueGpQVWdvQXh5UEdYZzB0ZTFBc3Q5U0JxR3grN2h0SFkzTXk5TTRXNTVuNEhwSzZkNGp0eFprV2J6SklGRGxpZE15MHlPREJMVXR5MlgxOTEvcFNoRkhZUFQ4ZHNNMFNzaWdROU51S01UOWVaNHI4NDE0WjdlK0lpblF1ZG1KMmN5dS82U0tRM0hBVGl0elJpM0ZicTVNakpCVVJnaUhJZXl0cjZYNGZYblRyRy91K2U3SHg1L3U3K3FmbFhsb1RTM0Z1NlJUbVRHdzZUV05hOUloM1FyQmhKMFVvYkV1em1NK1M3R250VEl2SVRBeWx1TFZrNHFVMVNWbU5YQ095NWthU1ErenhGcjFzTlZBZTNnVWVTdVFDdFFKZWJvaEJjZFhvOS85ZC9FcnVwZHd2ZGRaMUxocnVXanRiRS9yZ2g3WjQ2ei8vK3E0RFZnVUJMYWVhZ1V2b2p0UGFwNGRPSFF1ektMTVhza1BxWFowWko2WFBjRlJsZVFHMGxTeDlVTzZkY2hWODh2VWhJZ25EMjlGZzMyS2pkdW5lUnNIR21NNUpvY1phY1FSME5SciszZ09VZnIyY293Zm54UmxHSGRlWlA3MTBVSjg3cEVRSjBmaXFLeGhiQTM1czQxY3RCMStJaWs2Yk0yNE9LS1lybmxLb202dGJxdURGRy8xSGc5QkdjaWdzZlloZ1B4ajJrN3lhVEhMSU1ZRUpOemFHakp3eUUxZm1mOGxzSEJSYWE3TFI3UWx4YTJ0cndMN09kcUdkRmVFWmhZRlNqRlJwTXdYcVE4VmR5VCtmK3JNMU05SjFseUIvZ0xrUzhCWGNIK2pIZm5FbG5aa09NSzk2QTRmaHE3cnR5YTJBTmRnaUgwSGpzY1BrMTYzekZKQWdzTXFQZzNFckZNelJlZjA0V05IM05nYUpJU0FjUHhuQUZpTENQTU1DQUFB
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    createdAt: "1798698799"
    davit.io/created-by: 0b0aefba-3-ey5yf7sk
    davit.io/salt: MGNWGZGF64GC2XZURR3SVZVWDW
    modifiedAt: "1798698799"
    name: web
    owner: helm
    status: deployed
    version: "3"
  managedFields: []
  name: sh.helm.release.v1.web.v3
  namespace: settled
  resourceVersion: "638"
  uid: d3927f3a-b81a-4cf1-9d24-954ec268fbfb
type: helm.sh/release.v1
---
apiVersion: v1
data:
  password: SHlxMFlBclBseXI3
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: twice
    meta.helm.sh/release-namespace: settled
  creationTimestamp: "2026-12-31T06:33:18Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 937f35ac13606593d97c
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:18Z"
  name: twice
  namespace: settled
  resourceVersion: "591"
  uid: b8c62824-a461-4134-ba53-bd4e0a54e96f
type: Opaque
---
apiVersion: v1
data:
  values.yaml: c2hvdzoge3NlY3JldDogMX0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  managedFields: []
  name: values
  namespace: settled
  resourceVersion: "379"
  uid: 835a6581-a99b-4cb8-9d30-476ca6b49f54
type: Opaque
---
apiVersion: v1
data:
  password: U3FhbFZtVExJZVdK
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: web
    meta.helm.sh/release-namespace: settled
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: bee0e98f8630b12b664f
    team: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:team: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: web
  namespace: settled
  resourceVersion: "470"
  uid: 3e2a633f-d123-41e5-98d8-401ed820beea
type: Opaque
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTUnpZcmNNQXlBWDhXb1YyZldUbUNYMWJXbkhucnEwa014TEdxc05PNzZqOWlaTW9TOGUzSEtaTnRqUVdCTEdQblRwdzBpQlFhRXlUTlhrT0RpbEFBM21OeFM2cXZsN05PTkxTRDBxbi9zZE44TitrVTk0akNnZnJvTXowUC8vUFFOSkhqNm45ZVd5N2k0WEYyS2dQQXBsa3JlaXpHRjdMa3lTQ2lWNmxvQW9heVpsOEtXTGV3U3hwbVcydWdDVjdKVUNmQWNnSElHQ1ZkZXlwK3UrcUl1Q2lSUWRsL1A0clZ2Ylh3YTN3RGo2cjJFeWlGN3FsenVoU3Y1OVQwcjQ4eUIvczFDc3RVZDBwUlN1anZpUlNrOG9zbVluTDkzYU5BcFR1NUhJeTF6K3RYT0UxTHZ1NFJBMFUxY0tpQjBYV2ZpQi9FbHJjdklLQ2puaDVQdklYMy95V010bHhzRmIrTDdXQ2l1MnNRM0Z5MktqOGRmbnltYmVGZUVZbXNyUm5Gc2VEZXhlVU94TlJnVUJqWmp6SjJvWFZIdkJuWVRUZnhicDVhSDU1SnBiSU92Y1hMUmxabHRSNGZqN0crdmdldWNMQ0NVUXJEL0hnQkRRajg1V2dJQUFBPT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    createdAt: "1798698797"
    davit.io/created-by: f480b24f-1-engpeuyk
    davit.io/salt: HLKTOQKJJXZUYHVX7QL5TFD5IO
    modifiedAt: "1798698803"
    name: fleet
    owner: helm
    status: superseded
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.fleet.v1
  namespace: unfinished-a
  resourceVersion: "838"
  uid: 18ac0af3-4a3d-48d0-a73a-d84c1454109b
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzRTUlRZdmNQQXlBLzByUWUzV3lqZ016cks3dnVhZHVleWlHUlkyVmpiditJbmFtRENIL3ZUaGxzdTJwSUVna2hQem8wUWFCUEFQQzVKZ0xDTEJoaW9BYlRIYko1ZFZ3Y3ZIT0JoQ1VWSmUyViszUXY4Z0xEZ1AyMTI1NEh0VHo5UnNJY1BTUGJxVzY2MlhvMWFWMkc4N2pZbE94TVFEQ2wvUzJrT0ZtakQ0NUxnd0NjcUd5WmtBNEFYWUI0MHhMcVd5ZUN4a3FCSGppVTBvZzRNWkwvajJ6NzJRblFRQWwrL1VzM2xRZDQrTDREaGhXNXdRVTlzbFI0ZndvM01pdEgxa2VaL2IwZCthaktmWlFKcVhzMnlOZXBNUWo2bktUZFk4SkZUcUd5YjVWMGp6SG4vVjdRcXA5RitBcDJJbHpBWVMyYlhYNHIva2MxMlZrYkNpbHA1UHZLWDcvd1dQSjNaMjgwK0ZqTFd4dXZRN3ZOaGhzL2ovZStrUkpoNGNpYkxaNllHeU8rKzQ2VkcvWWJCVUdHdzJiMXZwQlZIOVI3UnAySFhUNFU2Y1NoK2VjYUt5THIyR3l3ZWFaVFV1SDQrVHVyNTdMSEEwZzVFeXcveG9BZnFIOFkxZ0NBQUE9
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:23Z"
  labels:
    createdAt: "1798698803"
    davit.io/created-by: f480b24f-2-r3zbnzgn
    davit.io/salt: GZOK23HZPMLOHWI5IKX2O3GBNA
    modifiedAt: "1798698803"
    name: fleet
    owner: helm
    status: deployed
    version: "2"
  managedFields: []
  name: sh.helm.release.v1.fleet.v2
  namespace: unfinished-a
  resourceVersion: "836"
  uid: a437be90-a371-41f8-8b78-4ba14d1b81cd
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTUndZcmNNQXhBZnlXb1YyZld6c0JzMGJXbkhucnEwa014TE5wRWFkeTFaUk03VTRhUWZ5OU9tVXg3TEFoc0NTTS9QYTBnRkJnUVJzOWNRSUdUTVFLdU1MbzVsOWVCazQ4M0hnQ2gwOTJsTlYxN05pLzZndWN6bXVmVHBidDhQRDkvQndXZS91ZjF3TG1mWFNvdUNpQjhsbHpJKzZhUElYa3VEQXB5b2JKa1FEZ0FOZ1g5UkhPcGJJRUxEVlFJOE1DbmxFREJsZWY4cDZjNTZaTUdCWlRjdDZONDdXb2JIL3QzUUZtOFYxQTRKRStGODcxd0piODhzdHhQSE9qZkxNU2h1RjJaMXRxMGU3eG9qWHRVRmFQejl3NFZPc3JvZmxUU1BNVmY5VHdnemJZcENDUnU1RndBb1cxYkt4K2FyM0daZThhR1VubzYrSjdpMjAvdVN6N2RLSGdyajdHd3VSb3I3MDRHYkQ3dGYzMmhaT1d1Q0p1MUxoaWJmYitibGVvTm03WENZR05odGRiZWllb1Z6V1poczJMbGI1MUc3WjV6b3I0T3Zzam94T1dKaC9adGQ1ejg3VFZ3bWVJQUNEa1RiTDhIQVAvdlVDbFlBZ0FB
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    createdAt: "1798698797"
    davit.io/created-by: a13d09f7-1-yxu4q6az
    davit.io/salt: BIJSADNGU6S5SP4S64P5O5RZLC
    modifiedAt: "1798698797"
    name: fleet
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.fleet.v1
  namespace: unfinished-b
  resourceVersion: "540"
  uid: 545d846e-7f50-45ee-8932-f15572ba47af
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTVFFZdmJNQkNGLzBwNHZjcU80bVNkb09OZTJ0QnVlMmhZdG90Z21kb3lVVmVXakRVT2hPRC9YdXcwVHJxbDBJSU9uaWZwUS9QbStRUlB0WUZDNXl2cmJkeWJNb243MENURmNwV1QzT1FRc0w0S1VDZFV0bzM4VXByR2hhTXBvWkRKTEU4V1diSmM3R1N1bGt1VlplbG1rOTF0TnM4UWNQUS9wMHNUaTlZMmJJT0h3dFpISnVkbVJhZ2JaOWhBSURKeEY2RXdJWHVCWWs4dEQyK3JEVk5KVEZCVFJ6VjVXNW5JRVFJSDA4WXpXYVl5bFJDZ3hqNU80aUViRk84RDAvQ0FPRkJLT2xoT2JaZzNqcXhQcmpRRmJqdUR2aGR3b1hpRjhwMXpBbXpxeGhHYmVCRU81THByRll1OXFlbjNxZzRsMjlGOUtlVWlHZGRPU2pXdVp3aFUxbDBJdlpnYWdrS1NKTnEvbTMwTlhWc1lOYnZzeFBuMVN5YkRaR05EaFVsL3hPQzFQK21icmpXVXhtR2hJVFJlclMvSCt2UGx4aWhmUE5WUUozMXJ6MW1ZRENwYVEyektwQXJ0U0xsR2FmNG1WUnE5MEhEMDNiaGZFQTZ4b0hSQ25XZGJHODl2U0RmWGg3YitzdHRyL3cvT1JIS2NIcWwydzhGVi91M2phcDAvdlAvdzlMVGFyaC9YRC9lZnZ1eTJkOHQ3N1crRHN4Q1kvUHp6ZHhuaTB6VHUrRkliM29jU0NqRVMrcDhEQUVQeTQ5bGVBd0FB
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:23Z"
  labels:
    createdAt: "1798698803"
    davit.io/created-by: eb796742-1-lt7nor5h
    davit.io/salt: ZSP6YXDKUL6XOUX5V5TWCFDYWE
    modifiedAt: "1798698803"
    name: unfinished-shop-c346a086
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.unfinished-shop-c346a086.v1
  namespace: unfinished-shop
  resourceVersion: "837"
  uid: ba1e29a4-cb7e-422d-97b5-e425e316244e
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzdSVVhVL3NOaEQ5SzJqNjZtU3pIeXpJajd5MFVHaXJGaUZhak5Ba21SQ3pqbTNaem9yVkt2KzlzbmMzdThDVnJ1N0RsZktRbkl4bnpwd3o0eTFvN0FnNDlMcVJXdnFXNnN5M3htYU9ySEVoVzlaVVZuZzVBd1pTTndiNEZocnBmSGlweVNxem9SbzR6SXJaTXB2T3N2bjB2bGp5K1p6UDV2bmwrV3h4T2ZzUEdDajhrZWlhZk9Xa0RkSm80SEN0ZlVDbHppclRXVVdCZ0lFUEdIb1BIRVlDQTRPcVJSY2l0NDRDMWhnUStOaFloMW8yNUlNSEJtdHlmcGU1eUl1OEFBWm81Y01Jcm1PYnFMVUpHQW40bUtYR3RReTVOQk9yVU9yc21JMURjRDNCTURCUXBsb0IxNzFTREFKMVZtRWdmd0RXcVByamw2OWE2dkRqVjJmcUlKTUpSVkZNcy9UY0Z3VlBUNVN3a2VxUVlXQmpROEFoeXpLaGZ6bjd4L1N1SW41MitPTW54emVQS3VRYjdGUU1YQ3ovL1gxeHNiejc5YmZIeDhYMXhjUEYzZFh0bi9mWDUvTXJvWUZCYTh6S0EzOGFoMkkzQk1CZ0pYVjArc2FVd01CaWFFK0ZQYWxXWkcrbXpOKzhpZWtPTUhEWWloT2xCWEFCSllhcW5heW5BcGhJNlJONlk4b0VISHdVd0xmaTFKSWQwSkxxY3Q5T0l1RjBMcEFQQWdZbVFHRkphaDhXaks4d0h4M2NUVXhIT3FRem55WSsxZjEwUXB1YVV1emZTWWhkaGJnd0NYUjdjSTk1aXhWOU8zTWs1aTFWTzFvbFZpdlROTGV5azVGSndjUTROYnVBNzNUdlVkZWxlVC9TZEwzT0d1TlM3V243VlFlMDlqUGhueUROeHlZcm93TktUUzZTZnRvS2tCMit4djRFNkZlcDMwZlpFdFNoMUFLR1p4Wkorb0F1L0dXVXJEYnA1eCswSmlkZ0dJWUJHTkNhZEloVG1reUg1LzBONDNvZDE5VzI2T01td1RBOG4rejdsQjB0K25yWnhhMjNWbTFlT2dxdHFZR0Q5d2pEL3dNQTlXNDViUndGQUFBPQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:23Z"
  labels:
    createdAt: "1798698803"
    davit.io/created-by: 359915af-1-unxzafjz
    davit.io/salt: RYMOESF2UA2UHV57TWSDXIRAV6
    modifiedAt: "1798698803"
    name: unfinished-shop-report-6debca82
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.unfinished-shop-report-6debca82.v1
  namespace: unfinished-shop
  resourceVersion: "853"
  uid: 59adb41c-40b5-4cf5-a290-6e34cd640c96
type: helm.sh/release.v1
---
apiVersion: v1
data:
  password: YjJtaVV0TXJtWVc0
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: configured
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: d6f18947dff28c708602
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: configured
  namespace: unfinished
  resourceVersion: "555"
  uid: 97fd47a9-9894-436a-92f6-762ffae91238
type: Opaque
---
apiVersion: v1
data:
  zstd: KLUv/QQAoQAAeyJwcm9maWxlIjoic2l0ZS1hIn1Z6vqX
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
  namespace: unfinished
  resourceVersion: "488"
  uid: f6d1dbca-7b7a-47e8-b430-a6e3fa967a24
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAsQAAeyJzaG93Ijp7InZlcnNpb24iOjF9fTXs1Rg=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
  namespace: unfinished
  resourceVersion: "501"
  uid: 51d21641-e1c2-415c-9769-04ab5e32494b
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAUQAAeyJzaG93IjoxfUFFOFM=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-18bdb88cef7b5f5cc52e7ca8fbaff119a43683c58482a166f373e8055bc07ff4
  namespace: unfinished
  resourceVersion: "539"
  uid: dbd34a26-b138-4c2e-8ef1-8b4711719d83
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/UQAgQAJDAB0b3NjYV9kZWZpbml0aW9uc192ZXJzaW9uOiBhbGllbl9kc2xfMl8wXzAKdG9wb2xvZ3lfdGVtcGxhdGU6CiBub2RlX3RlbXBsYXRlczoKICBSZXBvcnQ6IHt0eXBlOiB5b3JjLm5vZGVzLmt1YmVybmV0ZXMuYXBpLnR5cGVzLkpvYlJlc291cmNlLCBwcm9wZXJ0aWVzOiB7cmVzb3VyY2Vfc3BlYzogInttZXRhZGF0YToge25hbWU6IHJlcG9ydH0sIHNwZWM6IHtiYWNrb2ZmTGltaXQ6IDAsIHRlbXBsYXRlOiB7bWV0YWRhdGE6IHtsYWJlbHM6IHthcHA6IHJlcG9ydH0sIGFubm90YXRpb25zOiB7c2FuZGJveC5kYXZpdC5pby9ydW4tZm9yOiAxaH19LCBzcGVjOiB7Y29udGFpbmVyczogW3tuYW1lOiBtYWluLCBpbWFnZTogbmdpbnh9XX19fX0ifSwgcmVxdWlyZW1lbnRzOiBbXX0K8nJqVg==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-19cc148bb1927bd1317a88609dfd41dc1b08f26c64cb20b2c8acc12816947bd0
  namespace: unfinished
  resourceVersion: "628"
  uid: 5687ad2f-a8f8-4bd4-8487-3ec2c4252bbf
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQA0QAANDZZSzQ3Nk1HSFhYNEk3VjdNQkxPVEk1M0LTghcf
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-1a748e57a5595a5eedf41eb13fb231581de55c34aa5df94525a446efda425153
  namespace: unfinished
  resourceVersion: "632"
  uid: 4e27a4a1-d112-4134-bb8a-d3cf4d208ee6
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAmQAAeyJzdGFydEFmdGVyIjoiMWgifcxz13U=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-26f8bca8e7b9d18ac585e8e17a817abc9b7d4fd4de62eb8c9e24235f9da8dd07
  namespace: unfinished
  resourceVersion: "709"
  uid: dbdcee72-55f1-4be2-ab22-6332e641153f
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAyQIAeyJoZWxkSm9iIjoicHJlLXVwZ3JhZGUiLCJwb2RzIjp7InBvc3QtdXBncmFkZSI6eyJydW4tZm9yIjoiMHMifX0sInJhbmRvbSI6dHJ1ZSwic2hvdyI6MX0WSuzV
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-2a33b3286a374f51436728cd49c6cd5dab37742496fd656355043298ec4ddfc5
  namespace: unfinished
  resourceVersion: "557"
  uid: 44ae0a92-02fd-4cd1-8c55-8e956323f2ef
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQADxULANIROCNAierc74iq3tmOCpA8lmvEryLW8OnfDQRLpWLgTprH8KJLAgpIWiAcFCgYU2NaRA7HgAAjMUUECYmoAUjRhJAgrdYbGG5/M5zEymLK2YfHz8ylV6ywVTINacWINweKI/76QVqSLq8IaSj+5euRmcvMXO4vtc8wmTRIl1Q/hmTywdJlZtOk0fNAqooq2tEXHH6s5Qy3Gz0syZLrs7mm31bWIT7nH7ZUa4vzju/3Y/cu6qij2OLvDHm9sDmG2wsCa67j84sbz9rWrn2XaFMiSZ8nAT2qqKqqqlLBnTh/bSQgLgD9iVCBgQQAFT6rbgyoBHQDcEAMgHMGyBuoAQUnS6C3JyWuGjjCQTWRy8hlY1AyBLKpJAgCCshbGwMqB8g4vBQNBgYDVUZYFAR4gPZ2aaCGVQWymHOolX74IX4WPgHABFEbMI0A0WRAFA7AaHAAmpjJS41wk6CVCVQwbkzOCxRs/K8=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-2ad8ad0106acf76464fae1df43b3e14822e5db47a735fce5837008a2ce488fde
  namespace: unfinished
  resourceVersion: "811"
  uid: 9ce883c6-dcb6-4592-9293-22e43ed834e2
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAQQMAW3siaWQiOiJzbG93IiwiZmluZ2VycHJpbnQiOiI2NTJkODNkMGQ4ODk3ZTgwZGRlYzJiYTM5NmM2OTk0ZiIsInZhbHVlcyI6ImV5SnpkR0Z5ZEVGbWRHVnlJam9pTVdnaWZRPT0ifV1UP7DM
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-654c7c7af3cc91d8f548e0b4523ea83877d9e82f60fe23008d45b0b8bc19836d
  namespace: unfinished
  resourceVersion: "718"
  uid: a593565b-803a-4a69-b51d-0488020c1562
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAeQAAeyJyYW5kb20iOnRydWV9zxyRpg==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-6c111106ec879994af83b729bfa4b8cf7507ca440f9d242c7d095dd021ab262b
  namespace: unfinished
  resourceVersion: "537"
  uid: 2b43baa8-03a4-4d2d-a7c4-1577e1e448e6
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAUQAAeyJzaG93IjoyfRLGqHQ=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-74d5c8eedd1a334938dcb046a4587392c084d690f382ae2d3895d49abe6c0c2e
  namespace: unfinished
  resourceVersion: "791"
  uid: 2015c61d-f913-44f1-bd5d-9e69bf4c9f4e
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/UQALgGdCQCiWUceYEcrAIfEQGxH1DmsOv37Hv3U9n80RVFUlQD8+WcVlaDWeuiUMQs1Vzh32p6OjRlcVusaMq9RMXFqlppbSTGMK200SR6DnGmoJYRErfULwG3MIzlkcvh7xzXMJqwA7QJl6Zf3SZHDyuYTl+mYdFRCslgM07ZdzSU2CHVkjJxqs2RT3ewkZs5hxrBzDqeUkEnSPLbQGss7d5IchhNfgKbH/HsjhywohhO1fv/e9EAaboAR6RK+vCsFGhvp+WXgfTYfitIGhRO1VvSeFI6ptMGX94OCMb+8zz4ga3Cinh1URG7XCLJjMTY+TTWjs1qKhWwJjUzNFYVkpaIrOEUuIFwL8louwscWWmP+nSZNk0L88k6VNeKX96aLGAhNvwQGAEDADCAyoAXfNKQBUK5jwxDQIb/0XQ==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-7e7fa8bec4ddbd5dac70d1bdee79c1159df81d2cdd52ebd5171ac1ebccaee77b
  namespace: unfinished
  resourceVersion: "805"
  uid: 78ebb06e-fa6f-46d3-969c-733b496c7adf
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAXQIA8kQQFqCFGgATkBS6iTAorhfQ2Gz9Z+CqAAbtwPCdZg9gk6wuzMq9B1gSyUUzqRZtFb4Tz0grZzdCZDUJxiqq2a0F1SwBVBcFFxUBDpvGJg==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-897a1717ae007db32752c2f2a8d27bd3deafe5ec9266f51a1b5db16673aa5e27
  namespace: unfinished
  resourceVersion: "702"
  uid: 72e6077f-71c2-4106-9c22-0b2d05c232a3
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/UQAQAHdCgASG04kIIs6ARO4IbG3SsGUmmXI/UWEgMgcQMR0i2tU6j7cFwADALcC18J1fbE4q4gYx2kUJnGLxkna8wgk+zRL0pyHac5ZrnfPOntTKBiKFpQcrzeMFrUm4BSGsi1SIEYTOddH7gdMwIeYz7Hu7NTEBNdDnsSxtL1UAj6E5Mkd+bEaEFW1j+jlxM9OZ09YLNo02pSDpUmYJWmMwlxfUTslU++g4ZvLETq7EpbLE8dEQyKoiRuInUw9opcN39wJu3cnU2evtkB6UcOB612/hrPry/UP2JCP6HeuO/vieGSEV+0jCno5IWZ44Nl1yD4OkV1bhwDmAHBgt1GqrOtZWimZOrvUT0qOEowG1zeUy/GM5bSRHuKW49mib/jkc3CE5j6uZ2r77I4b8vWL2rqeoa0kU9uP6BnqnbLfIwEKAF+7cfUuobC6iZisJJIugGczXzh9cG/gL5BAjNAw92nkfUs=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-8c2fc60e370497f2b337b14868a36efdbfa76b140f6dc02bdbfccc5232dd826e
  namespace: unfinished
  resourceVersion: "796"
  uid: 6be28ac1-73ce-4678-a1d3-115a5367f0bb
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQAD90OAOJbUyYQr6gAAB+jJJNIOHR1RLgvWD3Yiwc7OoL2oMgqWhKAHwMAACIABQESSoHDAkJAAvQAFUwgIAgGEirQ5CCiMmkAKBOKJKuFWZZlf5xhhesvpFY5hvg2Qn53JrJ3W+t6i24UfT1TrNWOSejh424b20nXtRTk+ucsjsY8CxdNvRDTc9zqsjjeSX1sVkOwWNxF2uiYXuIL3slY2gu+69navpM9Pndxw/U8uXZ+OQo6JqZg62ZpzPWx2bpw1cXTsxJ08ZgeVhxtdSd7hByvvzhHPSj4WBVTx/TH9Bt32sjWnUfO4Pqp2+XOIZkHJcWNrj+WEigSgaBMRjKyHax4IlfhyEfjjHnxjTq6bXU9XHtiy+zUNA2F7Vrc6Lq3kU8+mWnACNnSeq1G2dpuRDKNtmvw8UO7tmneRojJhjGhJARSkUCSkZmZmYzK2osnvqUEAjIAPpSuHwAqfFbdGFAxmAfggBgA5wyQN3B6GQ+JlR0MkN4kYFoHOMaNtckkNNg8bMyLQtKZI0RzGEaF8l7IRR+BbEgBeWtjQOUAGYeXosHAYKDKCIuCAA3Ib5cWalhVIIs5h1rphx/iZ+ETAEwQtQHTCBBNBkThAIwGB6CJmbzUCDcJWplABePG5Lwpzpfs
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:23Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-afcb8b40e89a1b4a32fb38107b3f8f0e69df99c91dbc003ebe9d9ebe1dcf590e
  namespace: unfinished
  resourceVersion: "844"
  uid: 0558c8c1-fa8a-4012-a212-9016706d9eea
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/WQAD60VAGIpdCUQrVYAU2BrnxxFmpgw4tdcVMAcfpcS+cjho+E0lgQiAgBgEVEoDqWUntX6DV8ap5SAnTFvM407Nnz5/19d1XpKnV+1yDBbnAjYLdBJ5p6NOxpyhhtnC1wpOcMLEeRMxooDMXKdNY6mg+5Aclcms8EIscPrvsQYPaL5SI+j9jhyKBEhgnoplIjQHkeMuVnNmzAa5kHQndIziKf5/6pWyV1Zp+X2fET3tMtseygipcGd9GzC6Ho7Qrh3vP9X7Fd1mpaezceUTYigXomeydgQP56/YhBPE7K0iW9ig8ecppXclUnLbQiyRIDyikcglzALG01v0uDKU3rWZNTMuVOzhNhBOY6jar0UG1xZcfXcETPxij+HcSLE1sRoqlorpWfb27ZZUtMqWFwFxoKzBt1FQVSt18RoPpMxbx+eR+00dyhVtZ6lXXh4Lj9ueE7AztLCxh1KVa1vkE9pjajQrXTGlpXcHdCtdMbSQgpxNiVDtw0jdEetf07p2QZyLzK03J4saa1ntDgxztBVuN2hVEAiAYgISCKLNRtiCUp8TO59k8St1rMeSEZN056xtFBFMmcwuin5wU27WL/cnpj1xYBkQSABay3WWmuttXjSbp6WGxUEUQAVQQWz6wAVhugHaAQAquQ3Vx0QwQH8hatVxASnDqBZVCwTMSoOig0gaM0agRxthmw4ljloFpw1ogGdRYkLRRsnSz+UbSZmm2XTMvRaYvWMo01DXvVep7Pwy1l6efbE8xpAvAiXSpBGOaIoWpc4WKbQkAThF8mv9PiETNMco49jZVCL0a/CXjUMAYiURx2+4MlM4IcMoOUeR1J0GMRzXQWTfMgxoGiA7MDNl1YmABg7iiGEB/K0s6CCJrhiTmIQRRqMIXwmAcD4NUMQhQMwGhyAJmbyUiPcLGZlAhWMG5PzAgsYTnw=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  namespace: unfinished
  resourceVersion: "406"
  uid: b378abc6-6412-484f-8da6-afebc06a8f5d
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/UQALgGdCQCiWUceYEcrAIfEQGxH1DmsOv37Hv3U9n80RVFUlQD8+WcVlaDWeuiUMQs1Vzh32p6OjRlcVusaMq9RMXFqlppbSTGMK200SR6DnGmoJYRErfULwG3MIzlkcvh7xzXMJqwA7QJl6Zf3SZHDyuYTl+mYdFRCslgM07ZdzSU2CHVkjJxqs2RT3ewkZs5hxrBzDqeUkEnSPLbQGss7d5IchhNfgKbH/HsjhywohhO1fv/e9EAaboAR6RK+vCsFGhvp+WXgfTYfitIGhRO11vOeFI6ptMGX94OCMb+8zz4ga3Cinh1URG7XCLJjMTY+TTWjs1qKhWwJjUzNFYVkpaIrOEUuIFwL8louwscWWmP+nSZNk0L88k6VNeKX96aLGAhNvwQGAEDADCAyoAXfNKQBUK5jwxDQTCD2sQ==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-cc8df7ce0ecb7df5eeaa33d9e792a3b8b9e45c6e404ba5ae546b2705c33663f1
  namespace: unfinished
  resourceVersion: "494"
  uid: 8086ea1e-b117-4bf6-bf9a-3cfed31beff5
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/UQANQGFCgBSWksjMIlYABQA2I5MEqslNF+IZ0AvSZU8VfBELGaNKSm4AyUFxSBVQlU9wRpGQEvTMMqCuATTIM1xABB2GIa0xlmaa9j37k1fbwhEP3OStGd1RtGg1gCcolC4QcqjYKDm+9nRIQ/yJfU12H0dRi3w/cNBXC84MjzIl9CuHWc700IiSXxqT6N2OPr6QYItw2xTChiDLAxpi7J8L0GutOEriPJV7vl8VUhT7qjngUETGDUj4drw1J5G+SpXGSNzbfh1iQcWD4oy4HsX38JXdfa9QzLoqT1Xdl9njc82eBKfQtjT+rSCI7+qu37ISGpnoM/ADPteMKUNv+7adT/PRPB9lJR7fvU06/7huOcX20f56Gv0fCo7vm/I8euuGfTFB8Xp+35Yog05ntr3E7nS+E4FCgBfu7HyLqEAuolsrCSSLoBcM184fZBkwA+5KlBomFD598GP
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:20Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-cd16ea0299a5e83e1e2d3b3c4256405c0f7b730e06e71439c1efd6da0776c559
  namespace: unfinished
  resourceVersion: "698"
  uid: eb4a547a-f762-4c19-b7db-d764f5966ee9
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAsQAAeyJzaG93Ijp7InZlcnNpb24iOjJ9fdzrzLE=
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-d0579dc8b9cb1d7424099663b778bd5f9b7925dad03b58e5a5bdf2de069e77e2
  namespace: unfinished
  resourceVersion: "823"
  uid: a3c7ece2-cffd-4cbd-83c5-1e9b0c52e79a
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQA5QEAsoMME6C3Bb6hKSl1XrD8H1ywMsaqYAxb6uKOPnY/xRIfuwLXeQEZiDzVhkwwQ5Aenmo1h6cBVBcFEgwBWSvx1g==
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-e30d9c1f51181689e5bb9635b0f79692b98f16d611c3608b7609c6f21522eb7e
  namespace: unfinished
  resourceVersion: "538"
  uid: 9c110731-2c38-4f13-9996-b3f683a0f448
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAyQIAeyJoZWxkSm9iIjoicHJlLXVwZ3JhZGUiLCJwb2RzIjp7InBvc3QtdXBncmFkZSI6eyJydW4tZm9yIjoiMHMifX0sInJhbmRvbSI6dHJ1ZSwic2hvdyI6Mn2hUBkQ
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-ed88b1d7460c9f7d3b0d0f3c9d142716d5e009dad441d297d55a19ef2bdbf8ca
  namespace: unfinished
  resourceVersion: "774"
  uid: f146db77-a57e-4edd-a8a7-b75f733b612a
type: davit.io/content
---
apiVersion: v1
data:
  zstd: KLUv/QQAoQAAeyJwcm9maWxlIjoic2l0ZS1iIn29A096
immutable: true
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    davit.io/content: "true"
  managedFields: []
  name: davit-content-fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
  namespace: unfinished
  resourceVersion: "492"
  uid: 6d0cb2c0-468f-43b0-a7ba-4ac3af5c8968
type: davit.io/content
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/4zQsW6DMBgE4L2PcbNdYRuc4DmPwJSqikD8JL8gPwg7SiPEu1d0aDq1XU+nT6db0NI0jI8rSULATToWjhdqdbyMExRI0swUEd4WJL4SAmxmvTZWO1NlPjgXTPnqzc5Yd4RCz9Ii4EDfrEKij01n4cT1gFUtf1muOP5uPWefWE7TPJ5nivFftP9BV3XsnwPnmwjLeQu2PCC3+yY3TaPLOq91sbdGl77LtN911hdFaxtHUNja1WPazjl83QmF+zj33TDeEcASUz0MWN/Xl88AAAD//6GNO+ZxAQAA
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "228"
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/log: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
    davit.io/topology: unfinished-shop
  managedFields: []
  name: davit.log.unfinished-shop.d3bec6c3.1
  namespace: unfinished
  resourceVersion: "634"
  uid: 592bc48e-e97c-41b0-9413-9fc3dd8992e9
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/8yUMW/DIBBG9/6Mb8aVwTYNzJ07VJlSdcDhnCA7YBmiNLL83ys3UpuhabolIwidnh66N8JS34XjjnyCxt43zru4JZvFbejBQD4NjiL024jkdgQNkQuZcZEVfJlLXRSaq0cp1ULlKzC0zltovARLYEj0kaCxHsgk5zdgSCa20CjFoi55XWfKlCarFoJnSjZ5Jp8aIavKirogMBzC0DZdOEDD+ZhM14HBB0vQeKU+DAkM67D3CZpPbLzKyFd/MpIFuzWiuIwYfOM2+8Hdg8nrmPctMyYzpLswWVz88C/G22tUojxDfP4pxveCnypCFhMbr+ygEtXZsKWJ7dmY4Gk+zZca/2zE/Hp57Oc0ndDAfuvG9D49fAYAAP//bNVMvO8EAAA=
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "299"
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    davit.io/log: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
    davit.io/topology: unfinished-shop
  managedFields: []
  name: davit.log.unfinished-shop.d3bec6c3.2
  namespace: unfinished
  resourceVersion: "642"
  uid: 5a345b91-3d62-4cfc-9cf4-66440d174f34
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/6SRzWrbQBRG932Mbz0S+rHH0my778I1FFxKGWuu6kHSHaG5wjXG7x4Ukx8SQhKym8Vw7jl8Fzga+3AeiAUGM7eefTySS+IxjFAglslThPl9gfiBYFBkhU7yIinzXaZNWZqiSHW2qtb5HgqdZweDnY0dFIT+CwymmdnzPyiIjR0MmrXVNdWbpNZ2laxK65JaW51Y11YV1esiy0ooLL9353G5+n2OEoZfYeraPpygcHp43uNxVZf3BPVm/yT4U2jpk68JvpBQiAvWYEtjmOTvNDMUwkiTFR8YBhJiY1PPQlNrG4opB0dp71tqzk1P6XZmtoee0jgfBi9Q4OCW/hsRCk2Yl63yjwRXz4J/BEd4XOSGF8+fH+VV85uGf67f7gIAAP//pfqR2WECAAA=
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "308"
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    davit.io/log: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
    davit.io/topology: unfinished-shop
  managedFields: []
  name: davit.log.unfinished-shop.d3bec6c3.3
  namespace: unfinished
  resourceVersion: "819"
  uid: 6b7e88d5-b305-49c2-b24d-b786ed78d0db
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/8SRsU7DMBiEdx7jZhslTuo2/8YLMFRMRQi59V9q2tiR81stivLuqKoKMxPjDSd9990Ez8MpffUcBYQS9yGG8cBej4c0QIGj5MAj6HWChJ5BMJWxuja6qV8qS01Dpn00rbELs4HCMUQPwnPyDAXhi4Awlm0fRNhDQdx4BGG3cLbjbqk761rdNs7rzjqrnd+vVtwtTFU1UDinfNyf0hmEXCIUYvIMwpqHlAUKu1SigOpZTZDQMwim+jMgX3hXJMQP/Cfgst78GnwSyWFbhK9IN42Zh9vomPz1ifU93yUouJ8W4TNt34PH/DY/fAcAAP//gPAsMugBAAA=
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "257"
  creationTimestamp: "2026-12-31T06:33:24Z"
  labels:
    davit.io/log: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
    davit.io/topology: unfinished-shop
  managedFields: []
  name: davit.log.unfinished-shop.d3bec6c3.4
  namespace: unfinished
  resourceVersion: "868"
  uid: d2623a60-dfc6-4e5c-b64b-d33ad29de1d5
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/wTAsU7DMBAG4J3H+GcbOXZq4nsIhooJxGDVF2qlPUfJWQVVeXe+Jwqvt/Z3Z1EQusxV6n7lYvdrW2HAolvlHfT1hNY7g+Cdj3bwNgwfLlII5MfXyaXg/CcMlioFhPdWGAbKvwrCuYtU+YGB5n0B4XLKMXF6synm0Y4hF5tijjaXeZo4nbxzAQaPti3zrT1A2LrAQFphEM68tk1hcGldFDQc38fLfwAAAP//TdH/bMwAAAA=
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "188"
  creationTimestamp: "2026-12-31T06:33:24Z"
  labels:
    davit.io/log: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
    davit.io/topology: unfinished-shop
  managedFields: []
  name: davit.log.unfinished-shop.d3bec6c3.5
  namespace: unfinished
  resourceVersion: "876"
  uid: ee062cbb-eb2d-4cca-8930-4d9689f46b61
type: davit.io/log
---
apiVersion: v1
data:
  page: H4sIAAAAAAAE/9yUT0/cPBDG7++nGM05CY69m419fN+3reihRQu9QFHljSeLRWJH/gOsVnz3Kt1CoYeKY8EXazxzeX5+5tmjoWnwu5FcQoXZ9dbZeEWmjFd+wgLJpWAporrYY7IjoULOeFPWvBT1GWuUEIovqpUUrZTnWOBANzSgwuNP7z9jgYnuEio88QZi0ilHUBBo8iGVoxybG1Cwzs5Zt4Xya2ZMEKxJmx0WmHS8RoXdUjeS5KqUjV6UC6FNKRvdlNr0bUtyyRkTWOCtD9f94G9RYcgOC4yJJlS4psmH9C1khwX6iYJO1jtUmHzsdGVdotDrjmLlvKFqsD11u26gap2d05uBqpAdFui8IVS4psmHhPfFHpMdCRVyxpuy5qWoz1ijhFB8Ua2kkDU7f4Lj/3f/fvnwi8dHv4EDBgWnOU7kDBkF83N8KOdpHV81gvr8pQi6jmLs8/BfIJ1IweE2MHmjfpIqx9kwb4AKfyGVNcU8PtgiHIo3IF/8Qf6JN89+W8Fpd0UmDzOG00eXDDvQMdqtIwO/ZdbRYa0OZoHkYV7csn7d3NiP85Tb8bN4vXgq+mjU1l3CRdTObPzdJXTeJW0dBZg7YCNEO+ZBpxmq21p3B8ZTBOcThDxn51+dO5cFdjlEHyKqPdINuRRhuZJNLzlDhe1KzKnjt2A0a7sNEwfdc69eybaRbcs4zJaYvHkcQoULKXTLlxzv7//5HgAA///DEWEmGgcAAA==
immutable: true
kind: Secret
metadata:
  annotations:
    davit.io/size: "556"
  creationTimestamp: "2026-12-31T06:33:24Z"
  labels:
    davit.io/log: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
    davit.io/topology: unfinished-shop
  managedFields: []
  name: davit.log.unfinished-shop.d3bec6c3.r1
  namespace: unfinished
  resourceVersion: "874"
  uid: a020d8dc-59bf-4e28-a3b6-b93822a75476
type: davit.io/log
---
apiVersion: v1
data:
  password: RTVFQUZDYXZBcklQ
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: installed
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:21Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 9727263f451ac490950d
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:21Z"
  name: installed
  namespace: unfinished
  resourceVersion: "743"
  uid: a01d8f0e-ed8c-43f6-a59a-d0860eef4acd
type: Opaque
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiWjZZT1g0RloyVVdYSVA1Q1dWVTJRNDRBVk0iLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJiMm1pVXRNcm1ZVzQifX0=
  release: SDRzSUFBQUpib2dBLzVTUzNXb2JNUkNGWDJXWjNtb2R5WWFFemhzMHR6RnVHeGJDVkpxdGxlZ1BhZGJGbUgzM3NsdHN0NWVGdVpsQkhNNzVqaTZRS0RJZzJKeEcvM09xN0VDQlQyTUd2TURvYTVNM3h5WGtNenRBMk9ydFkyKzIvYzdzOVNQdWRtaWVOays3Ui9QWnZJS0NRUC96Mm5HejFSZnhPUUhDbDlTRVF1aHNqaVd3TUNob1FqSTFRTGhKemdyc2thb3MzaUlMT1JJQ3ZHV2dVa0RCaVd2N28yazJlcU5CQVJWL3VCMVAyMFVtWlBzQm1LWVFGQWpIRWtpNFhROG5DdE45YS9iSWtmN2RZbmJpVjI1YWE5T3ZzOWNhMTNrRkJhTVBWNFhGOUFwM2NWb3B1UndCcFU0OEs0aVUvTWhOQUtIdit5Rjk2bDd5VkMxalI2VTgzSXc5NUIvdmJLVnR6aFREa081NXNEdVpJWDM0NUxCN1lWdFpoblFGZzkxbDZSYTdlN1h6a0JaazJGMEt0ZllyVjRmZDkvZG5vY05CNzc4OXk5ZUQxZk9RaHZRM1JxTld2cTJRWFFKUGFmVEp0K1A2VWFpVWNINkxMTWZzQUtFMWd2bjNBS1JHQlhOVEFnQUE=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    createdAt: "1798698797"
    davit.io/created-by: 1452beb9-1-oq2cgu6f
    davit.io/salt: TPTOWXA3N5XIDPNYGJGCYHGYTI
    modifiedAt: "1798698797"
    name: configured
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.configured.v1
  namespace: unfinished
  resourceVersion: "565"
  uid: 54da72b5-baa8-4b98-829d-0926775aaeda
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiWjZZT1g0RloyVVdYSVA1Q1dWVTJRNDRBVk0iLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJiMm1pVXRNcm1ZVzQifX0=
  release: SDRzSUFBQUpib2dBLzV5VFFXL2JPQkNGL3dveGU1VnNTZDVOdHJ3RjdTbm9vVUFDdDAxVkJCTnlaREdoaGdSSk9UVUUvZmVDU2h3bmh5SkFBVjVJa1RQZmUvTTBBZU5BSUVFNTdzeHVES1NoQU1PZEF6bEJaMEpNdDVxOGRRZlNJS0dwbXJPeWJzcE5mVjJkeWMxRzF1ZXI4ODFaL2FHK2dRSXN2bk83cVZmLzFmL1cvemMzVUlDbXFJTHh5VGdHQ1IrUC9jWEltb0o0eEFNVUVCT21NWUlFVDZ3Tjc4clI3d0pxZ3JrQTFXTkltWEtnaEJvVGdueFJnOTVEQVhzSzhhbDZ2YXBXRlJTQTNteGZEdmROTG1PZGVnREpvN1VGSkJxOHhVVHhlTEJITzU1MlVmVTA0TnZkNEhReWk0TlZWZFhsc3E2clNpNHJ5K3lNUFZiSTBJdk1UQnFRdFJ0QXBqRFNJalNraXk1UnlMUjlCaHVRVFVjeGdZU3lMRnYrUjF5NU1TaVNBcjFmdjZDdTNkMDlxUlJYQnh4c3l5ZUZVdXpybGg4TWF5bXVTQVZLTFIrdGttTEtjNWZpTlBhNTVXeWlGSlBIR0I5ZDBGSjh2NzlNdU4xVzE5OHUwOWV0cXVhVy94SUZ2WS9yRTgrbkpWSUQ4YnRNMFpPU0xRc1J5WkpLTGtneERaaFUveG52eUVZcEp2VCtqWTQ1M3o3YXN6d1Y0cFZ1KzZkM2hVQm1sekFITXRlTnlQck8vVnBwM0p1ME1tNjl6S2pFUENRcDZ2NnBrUkFMb1pnQ0xkKy9PR3ZVUVlvTCs0aUhXT1FHQ1ExVGlGTDhlRFo5UU1PRk1BUHVuamZ6ejdubGxsOUh0aW1XTEVlUEtvZHI1TTZ3aWYzeWU2TDM5bkE3VU9xZEJna3hJc3kvQndDU2NsUjF5UU1BQUE9PQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  labels:
    createdAt: "1798698801"
    davit.io/created-by: 1452beb9-2-edim4ipp
    davit.io/salt: CT3TCTPKLXRAA2IPEILMN4CTQV
    name: configured
    owner: helm
    status: pending-upgrade
    version: "2"
  managedFields: []
  name: sh.helm.release.v1.configured.v2
  namespace: unfinished
  resourceVersion: "725"
  uid: 3ca15c99-bfdf-4e72-a6a6-93dd0b699186
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiNTZBM1JVUklBVVdXUkdURDJXQlk3SzZaWUoiLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJFNUVBRkNhdkFySVAifX0=
  release: SDRzSUFBQUpib2dBLzhTVlVXdmNSaERIdjhveWZaWHVwRE5Odzd5bGhFS2hGS2R4USt2SWhMRjJaRzI5bWwxMlYrY2VRdCs5ck81czN5VTJUZkppRUJ5akhZMys4NXY1NnlZUUdoZ1FqTVJFMXJLR0FveDBEbkNDem9TWVBtbjIxdTFZQThLbTJyd3E2MDE1Vmw5VXIvRHNERGYxNnV6MTV2VlBQMTVDQVphK0pWdHpiSVB4eVRnQmhGLzNyMWVqYUE3cWpuWlFRRXlVeGdnSW5rVWJ1U2tQR21FdW9PMHBwS3h4NEVTYUVnRSt0RUxlUXdGYkRuRmZ1MTVWcXdvS0lHOCtQTnpjYm5JWjY5cGJRQm10TFNEeDRDMGxqdmMzdG1USHh5aTJQUTkwR2cxT0o3UGdxNnFxTHBmcm9xcHd1VEtTenRqN0NsbTBrODdjWktYZTZiai9qZW1oTFp3Z2pGSjJMZ0JDRmJNK0gvajU0N21BUUtMZEFKakN5QXV3a041MGlYTkczZWNDQTRucE9DWkFLTXV5a1IvVWV6ZUdsbEdSOSt1SGx0ZnUraDl1VTF6dGFMQ05QSkpDdGEwYnVUV2lVYjNuTm5CcTVCNDVxaWt2RDZxRFF0WnpJM2tXcUNaUE1kNjVvRkg5Y2ZIaGwzZC9Ycjc5KzYvTG45dGIrMjV1NUR1VmtQZHgvU2puN2JLWEE4di9TWXFlVzJ4RXFjaVcyK1FDcW1tZzFQYS8wVFhiaUdvaTc0KzdtSFB5UFp2bFNhV09tcmJQUEZZb0VuR0o4a3JucXBGRVg3dC9WNXEySnEyTVd5L3pLU2tQQ0ZYZDc5K2oxS0pQVFlHWDgzTm5UYnREOWNiZTBTNFdxbldTeUFpSGlPcmpBZmhBUmdwbEJybzVCUFBWM0FnVTBEdDNHd0UvZm1ucjhtVFZDc2dqQllSemx3M3ZLZlY3NHp5ekVuQ3lTVSt2eDduVFI0UEkxRDRieFltRWZINk1LOGRLOVd5SFZlelh1UTlVbitjcjlRWFNnMkZRTlZERkJocDVHdWJ2dk9YdzlTeWhBTjZ5cEl6eTFLTlhoODljR0NYNzFmY1VzLzJ6R1o5aUh2aWxrUWYrSnVLQlh3UjRJNmZJQTM4RjhhdWpqM3hkTFBTanB6YlBZNVRPaUluOThuZEczdHZkcDRGVDd6UWd4RWd3L3pjQVFZeHg4dmdHQUFBPQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  labels:
    createdAt: "1798698801"
    davit.io/created-by: 23ac7789-1-jx2wckpy
    davit.io/salt: EVML4KNLD3X3ZTUTL7HQREWK7K
    name: installed
    owner: helm
    status: pending-install
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.installed.v1
  namespace: unfinished
  resourceVersion: "705"
  uid: 0029297c-1179-44db-800d-3d669e6bc8ed
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzhTVVVXdmNPaENGLzRxWSt5cnYycnVRd0x6ZXAvdHdTNkNoRDQxRG1OampXSTA4RXBMc2RsbjgzNHVjeldZM1RXa0RoWUxBU0JwRzUzdzYxaDZFQmdhRXdJT2J1QVVOUmpvSHVJZk9oSmp1V3ZiVzdiZ0ZoRTI1dVNpcVRiR3Ryc3NMM0c2eHVseGRicXZ5OGpOb3NQU080cFpqRTR4UHhna2cvQ2N4a2JXcWNZTzNuQmcweEVScGpJQnc3RGhyYUhvS0tTc2JPRkZMaVFDUDhzbDcwREJ4aUU4OXExVzVLa0VEZWZQcHVEaHRjaHZybWtkQUdhM1ZrSGp3bGhMSDU0V0o3UGd5aTAzUEE1M1BCdGNtc3lBcnk3SXFsbkZkbHJpTWJLNHo5cmxERnUya013OVpxWGR0ZlByR1ZMUzhPTVU5aEZHS3pnVkFLR09XNXdPL3VWdjFNTThhWXUrK0FsYXpob0hFZEJ3VElCUkZVY3MvNnFNYlE4T295UHYxMGRuYTNYL2hKc1hWamdaYnl3c1FWRk5WeTZPUkZ0Vy9pOHIveWRmeURCZlZQa2NEMVNFWmN5MlpPYXA5bG9DcWhxcUd1UmJRMER2M0dBRnZYb2VwT0xXcUlSOEZDRmN1cDh4VDZwL3U3U2RTNGN6aDI3S3ZYSHNpdUJhbHppU2ZucDgzU2NRbHlxbUxTN0ZTUGR0aEZmdDFkb0RxVmJsU2thUzlkOTlXTFUwbXJZeGJINjRqdXk5akRiVkV6dzJxZmVDWUtLUXJaMDJ6US9XQkp3NWFOVTRTR2VFUVVkMGNhQTVrUkNzejBNTmhNdC9Pb0lFbmxwUVpuc1hqOXZCZmhWRnlWSHhQTVFjdkIrRkgxb0gvS3VyQTd5RWQrTGRCVi8wZkExM0xPZXJBdnlaOWUvS3NWSHFoSGowMWVYZVV6b2lKL2ZKc2t2ZDJkemR3NmwwTENERVN6TjhIQVBrUTF3bGVCUUFB
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    createdAt: "1798698797"
    davit.io/created-by: 677725a1-1-aonbfj3j
    davit.io/salt: BNNM6DDMVUHTFPYZM3NAXRXKGY
    modifiedAt: "1798698797"
    name: removed
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.removed.v1
  namespace: unfinished
  resourceVersion: "563"
  uid: f171158c-180f-4b70-9fab-6a98702abcae
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiNjRNSlJXSktPMlBIVEQ0UTJWNjZKTVRYR0YiLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJtQ2V1ekVnY09QM24ifX0=
  release: SDRzSUFBQUpib2dBLzZ5VWIydmtOaERHdjRxWXZwVjM3YzF4YmVkZGFUbm9RWmVGM0pXU2N6aG1yWEdzUnBhRUpPOTFXZnpkaXh4bk43NXJTa29LZnFNL2xwNzVQYy9vQkpaNkJvVEIzd1ZTckVDQ3RxMERQRUdyUTB5ZkZYdmpqcXdBWVZOdTNoYlZwcmlxUHBSdjhlb0txKzlYUC94WVZtL2UzSUFFUS85bHQrTFlCTzJUZGhZUWZyVXhrVEdpY2IwM25CZ2t4RVJwaUlCd1BuS1UwSFFVVXRiV2N5SkZpUURQRlpEM0lPSEFJVDZjV2EzS1ZRa1N5T3ZmejVPSFRUN0d1T1llMEE3R1NFamNlME9KNCtQRWdjeHdHY1dtNDU2V285NnBwQ2RxWlZsV3hmUjlLRXVjdmh1UTBHcnplRUlXN1d5cjc3TFNqbzE2Ny9hQTRBTVhNM0tRNEoyS2VkMjdtTTdUZUlJdzJLSjFBUkRLQ09Nb0laQlZyZ2RNWVdBSnNYTmZBS3RSUWs5V3R4d1RJQlJGVWR2dnhMVWJRc01veVB2MXVjUzEyLy9KVFlxckkvV210aGN5S0E1VmJlKzFWU2l1dVFtY2F2dUlHTVVwWndURkxFeU50YzNvVVp3OHhmakZCWVZpLzNGcjFCLyszYzFtdS92NHkzWVlhL3RxSVQ5UDNINGoveUl0R1FhS0dxb2F4dHFDaE02NSt3ajQ2WnVJRnd2TUVuTFpnTEJ6T2Z5ZVV2Y1FwbWZVd29MMlB5UGNPZlZFYzIyRldCSmNLTWpMWksxTGxKc2hUdHVGNk5qMHE5aXRjeFVvdnQ0dlJDU3I5dTZ2bGFLRFRpdnQxbk5XTW9JeTFsRGI2TGxCY1FvY0U0VzBjMFkzUnhSYlBuQ1FvbkUya2JZY0lvcFBzNzg5YVN1Rjd1bHVIb3kzRHlUNXdEWmxsTXVBM3M0OUh3YWJ3K283aXJrbmNsQy9aWjZqZjJHZG0rQlZyUGVVbW01OUNlMTd0LytYbEV5M3l3VmxjZnFLOEtVaHgzR0dsMG1uWks2NWNWYkZuOXJFNFoyMk9uYXNVSlRUNml4N051MkpnT1Zkejd0VmRmbTYvUFAvNHRmU3JjQXZNT3YyeWFOWnljbTQ2S25KVmc2Mm5ldWQzbEZ2anA5N1RwMVRnQkFqd2ZqM0FONEVMbTgvQmdBQQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    createdAt: "1798698797"
    davit.io/created-by: 31147e30-1-ep2xkmoj
    davit.io/salt: G6FMETLF3OVNTLNCQK7LMJVIMN
    modifiedAt: "1798698798"
    name: upgraded
    owner: helm
    status: deployed
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.upgraded.v1
  namespace: unfinished
  resourceVersion: "574"
  uid: 249ba417-4e59-423c-9ffd-b366453221ca
type: helm.sh/release.v1
---
apiVersion: v1
data:
  davit.generated: eyJzYWx0IjoiNklHSVVGUjZTWTdDVVZXUkpUVklRVzVMMlUiLCJyZXN1bHRzIjp7ImIxMmZhNjhkMGZkMmJlMmU4NGRiMDk1MS1kNDZmYWQ1ZDY2OTNhMWUzLTEiOiJ6TEZiUGNiWWRPaDcifX0=
  release: SDRzSUFBQUpib2dBLzZ5VWI0dmNOaERHdjRxWXZwVjNiVjlJVXIxckN5MEVXZzd1V2tqaUk4eGFzMnRsNVpHUTVMMHNpNzk3a2RlM2UwNmFOcENDMytpUHBXZCt6ek02QVdOUG9HRHd1NENhTkVnd3ZIV2dUckExSWFZUG1yeDFSOUtnb0M3cmwwVlZGemZWZmZsUzNkeW82dFhxOVk5bDllTEZPNUJnOFQ5MjEvV3FxbDY5cnF0M0lFRlRiSVB4eVRnR0JYK2VieGNEYXdyaUVZOGdJU1pNUXdRRm5sZ2IzaFd6UkJnbHRCMkdsRFgybEZCalFsQ1hTdEI3a0hDZ0VNOW5WNnR5VllJRTlPYXZ5K1NoenNkWTErNUI4V0N0aEVTOXQ1Z29QazBjMEE3WFVXdzc2bkU1NnAxT1pxSlhsbVZWVE45OVdhcnB5MFZ1algwNklZdDJ2RFc3ckxRanE5KzRUYTR0MEtVdUNkN3BtTmU5aStreXJVNFFCaTYyTG9DQ01zSTRTZ2pJMnZXZ1VoaElRdXpjSTZoNmxOQWpteTNGQkFxS29tajRCM0huaHRDU0V1ajkrbExpMm0wK1Vwdmk2b2k5YmZoS1JvbEQxZkRlc0ZiaWp0cEFxZUVueEVxY2NsYVVtSVhwc2VHTVhvbVR4eGdmWGRCSzBQN1RiMi90engvZldydS9yM2MzWThQZkxlU1hpZHZ2Nkw5SlM0YWhSQU4xQTJQRElLRnpiaDlCdmY4aTZzVUNzNFJjTmlpNGRia0pQS2J1SEthdnFJVUY3WDlHZU92ME04ME5DN0VrdUZDUWw1SFpKY3hORWFmdFFuUmsrMVhzMXJrS0pUN2ZMMFJFMWh2M2FhWHhZTkxLdVBXY2xZeWdqQTAwSEQyMVNwd0N4WVFoM1RwcjJxTVNmOUNCZ2hTdDQ0U0dLVVFsM3MvKzltaFlDdFBqYmg2TUQyZVNkQ0JPR2VVeW9BOXo3NGVCYzFoOWh6SDNSQTdxbDh4ejlLK3NjeE44RitzTnByWmJYMFA3eG0zK0pTWFQ3WEpCV1p3K0kzeHR5SEdjNFdYU0tkazdhaDNyK05NMlVmalZzSWtkYVNYS2FYV1dQWnYyVE1EeXJxKzdWWFg1dXZ6ei8rTFgwcTFBMzJEV3c3TkhzNWFUY2RGam02MGNlRHZYTzcyajNoNC85SlE2cDBGQmpBamozd01BczhER29FY0dBQUE9
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    createdAt: "1798698802"
    davit.io/created-by: 31147e30-2-onkusek2
    davit.io/salt: VOP7RL6OUKHW627KQ5DU7K5VO5
    name: upgraded
    owner: helm
    status: pending-upgrade
    version: "2"
  managedFields: []
  name: sh.helm.release.v1.upgraded.v2
  namespace: unfinished
  resourceVersion: "777"
  uid: 41ee0ea5-98e7-4a7a-b34f-64e42a3dd035
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzVTU3oyb2NNUXlIWDhXb1Y4L0dudEJOMExXbkhucHE2S0VZZ21wck9tNzhqN0ZudzdMTXV4ZFB1cHYyV05CRnd2ejQ5TWtYU0JRWkVGNnAyWmtkU1BCcHlvQVhtUHhTMjdQakV2S1pIU0NNYWp3T2VoenU5Wk02NHYwOTZvZkR3L2o0OGZINEhTUUUrcC9YanF0ZGZHaytKMEQ0bkdxakVJVE5zUVJ1REJKcW83WldRS2hyNGFXeVl3ZWJCRHZUMGpwZDVFYU9HZ0hlVnFCU1FNS0psL3FXcWcvcW9FQUNGZi90Tmp5TlBTWmsrd0tZMWhBa05JNGxVT042SFp3b3JPOWR0VE5IK3JlTDJUVy9hMU5LNldHdko2VndyeTVqOHVHYTBLRnptdnpQVGxybi9BcW9Od21Sa3ArNE5rQVloc0drRCtKclhoZkxLS2lVdXh2VFhmN3hpMjJyaHpQRllOTDdLaWhPMnFRWG54eUtUM3YrRnlvbVhiV2d1UFREb3ZoejE4MmtiZ3ZGcFNPZ01LQU5iQ2FaOUxjeUxYZVh0WkR0eTYxcDhzblh0MjlCcFlUemMrUTJad2NJdFJKc3Z3Y0FDc2NjR3o0Q0FBQT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    createdAt: "1798698797"
    davit.io/created-by: 830c868b-1-geye3iui
    davit.io/salt: NLIBDGK27BFRNI5LJDEZRV6ALL
    modifiedAt: "1798698802"
    name: watched
    owner: helm
    status: superseded
    version: "1"
  managedFields: []
  name: sh.helm.release.v1.watched.v1
  namespace: unfinished
  resourceVersion: "799"
  uid: 65f1fc0c-b539-4762-881b-9b853ab55245
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUpib2dBLzRTU1QyL2JNQXpGdjRyQVhXVlhWdGFrNVhYbm5kYnRNQWdvT0VtdXRlb2ZMRGxGRVBpN0QzS1haRHNWNElVRThmQjdqenhEcEdBQjRZMnFucXdCRGk2T0NmQU1vNXRMZlRZMiszU3lCaENra1B0dWtOMXVlQko3M08xd09QUUgrWEQvc1A4SkhEeDlzQzFsdjN0OFBIeStiOXZHRmoyN1hGMktnUEE5djh4a0xOTXBaRytyQlE2bFVsMEtJRndCVmc1Nm9yazJ0bUFyR2FvRWVEVkFPUU9IbzUzTHUrYlFpMTRBQjhydXgzVjRsRTNHSi8wS0dCZnZPVlFic3FkcXkyVndKTC9jdXFJbkcrai9MaVJUM1JhYUVHTG90bm9TQXJkcTVrYm5Md29OT3NYUnZUVFNNcVUzUUxseUNCVGRhRXNGaEs3clZQekV2cVZsMWhZWjVYeDNaYnBMdjM1YlhVdC9vdUJWdkZsQmRoeFVmSFhSSVB1eTZYK2xyT0lsRm1UbmRsWmtmNis2cXRqU1FuWnVDTWdVU0FXcmlpcitHNW5rVzVZbGsyN21samk2Nk1yN1UxRE8vdlFjYkoyU0FZUlNDTlkvQXdBNkRZZUpQQUlBQUE9PQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T06:33:22Z"
  labels:
    createdAt: "1798698802"
    davit.io/created-by: 830c868b-2-yo3mxkup
    davit.io/salt: M6TRZW2FAFSEREWSNSTXBJAUDC
    modifiedAt: "1798698802"
    name: watched
    owner: helm
    status: deployed
    version: "2"
  managedFields: []
  name: sh.helm.release.v1.watched.v2
  namespace: unfinished
  resourceVersion: "798"
  uid: db42282f-5888-4265-b0ca-1d8ca50c5387
type: helm.sh/release.v1
---
apiVersion: v1
data:
  password: bUNldXpFZ2NPUDNu
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: upgraded
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: d1a01fc1fa8edcadee24
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: upgraded
  namespace: unfinished
  resourceVersion: "568"
  uid: 129f5089-de9d-44e5-b9c0-1455f079ada7
type: Opaque
---
apiVersion: v1
data:
  settings: '{"clusterID":"recorded","releaseNamespace":"davit-system","managementNamespace":"davit-system"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T06:33:12Z"
  managedFields: []
  name: davit.services
  namespace: davit-system
  resourceVersion: "305"
  uid: df016299-51b8-464a-babb-68443cb8adf6
---
apiVersion: v1
data:
  show: '{"version":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: fleet
    meta.helm.sh/release-namespace: settled-a
  creationTimestamp: "2026-12-31T06:33:15Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: eecf05cd1a6dc3075f46
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:15Z"
  name: fleet
  namespace: settled-a
  resourceVersion: "364"
  uid: 4ddb4b99-87f6-4b61-a122-743b11d88ee2
---
apiVersion: v1
data:
  show: '{"version":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: fleet
    meta.helm.sh/release-namespace: settled-b
  creationTimestamp: "2026-12-31T06:33:16Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 1063349236b0039615f0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:16Z"
  name: fleet
  namespace: settled-b
  resourceVersion: "378"
  uid: 43e65379-6c9c-43f7-ac43-6c0227ff1f2a
---
apiVersion: v1
data:
  show: '{"text":"007","version":2}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: twice
    meta.helm.sh/release-namespace: settled
  creationTimestamp: "2026-12-31T06:33:18Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 250b9c3d32f985e5be4d
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:18Z"
  name: twice
  namespace: settled
  resourceVersion: "590"
  uid: 1091836d-8b12-4e8c-91ec-9d4e6b900df4
---
apiVersion: v1
data:
  show: '{"big":10000000000,"config":1,"profile":1,"ratio":0.5,"secret":1,"text":"\u003cé\u003e"}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: web
    meta.helm.sh/release-namespace: settled
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: d99703859ee56fa7e280
    team: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:team: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:19Z"
  name: web
  namespace: settled
  resourceVersion: "629"
  uid: a328aaf6-a053-43ad-bb8a-64cc4e7925b7
---
apiVersion: v1
data:
  show: '"stored"'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: web
    meta.helm.sh/release-namespace: settled
  creationTimestamp: "2026-12-31T06:33:19Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 966c362123e4236a0b21
    team: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:team: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:19Z"
  name: web-extra
  namespace: settled
  resourceVersion: "606"
  uid: d4161bf7-0e65-4c9b-9676-c4ec8d7057f1
---
apiVersion: v1
data:
  show: '{"version":2}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: fleet
    meta.helm.sh/release-namespace: unfinished-a
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 5806bd7b189933a79c89
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:23Z"
  name: fleet
  namespace: unfinished-a
  resourceVersion: "834"
  uid: b69bd0f3-ff71-4158-8794-de474ddbc19e
---
apiVersion: v1
data:
  show: '{"version":1}'
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: fleet
    meta.helm.sh/release-namespace: unfinished-b
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: c4010e1b333b77e06534
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: fleet
  namespace: unfinished-b
  resourceVersion: "536"
  uid: db5bb3d5-81e3-44e2-aa7a-56a1e88cc62a
---
apiVersion: v1
data:
  show: "1"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: removed
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: c60f65d0531fdc96a2b0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: removed
  namespace: unfinished
  resourceVersion: "554"
  uid: e01708c2-43b3-477f-948d-f6357aef2fe9
---
apiVersion: v1
data:
  show: "1"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: upgraded
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: ff2525ad0e5d83d86802
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: upgraded
  namespace: unfinished
  resourceVersion: "567"
  uid: f9d34340-1a5e-40b0-ad8a-9a28466f168c
---
apiVersion: v1
data:
  show: "2"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: watched
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:17Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 9f38c0f6a080d466f683
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:show: {}
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:22Z"
  name: watched
  namespace: unfinished
  resourceVersion: "795"
  uid: 19d62b96-13ba-4bb6-937d-203992f5a917
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    davit.io/instance: settled/failed
    davit.io/release: settled/failed
    davit.io/run: pre-install/0
    davit.io/started: "2026-12-31T06:33:16Z"
    helm.sh/hook: pre-install
    sandbox.davit.io/fail: "true"
  creationTimestamp: "2026-12-31T06:33:16Z"
  generation: 2
  labels:
    davit.io/operation: f4cdbdce-1-6vcea4ff
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/instance: {}
          f:davit.io/release: {}
          f:davit.io/run: {}
          f:helm.sh/hook: {}
          f:sandbox.davit.io/fail: {}
        f:labels:
          f:davit.io/operation: {}
      f:spec:
        f:containers:
          k:{"name":"main"}:
            .: {}
            f:image: {}
            f:name: {}
        f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:16Z"
  name: failed-pre-install
  namespace: settled
  resourceVersion: "449"
  uid: 8cb6dddf-9b6c-4289-97a9-69d5860e3106
spec:
  containers:
  - image: main
    imagePullPolicy: Always
    name: main
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-sksdn
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-sksdn
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:16Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:16Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:16Z"
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:16Z"
    reason: PodFailed
    status: "False"
    type: Ready
  containerStatuses:
  - containerID: simulated://8cb6dddf-9b6c-4289-97a9-69d5860e3106-main
    image: main
    imageID: simulated://main
    lastState: {}
    name: main
    ready: false
    restartCount: 0
    started: false
    state:
      terminated:
        containerID: simulated://8cb6dddf-9b6c-4289-97a9-69d5860e3106-main
        exitCode: 1
        finishedAt: "2026-12-31T06:33:16Z"
        reason: Error
        startedAt: "2026-12-31T06:33:16Z"
  hostIP: 10.1.0.3
  hostIPs:
  - ip: 10.1.0.3
  observedGeneration: 2
  phase: Failed
  podIP: 10.128.0.2
  podIPs:
  - ip: 10.128.0.2
  qosClass: BestEffort
  startTime: "2026-12-31T06:33:16Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    davit.io/instance: settled/web
    davit.io/release: settled/web
    davit.io/run: pre-install/0
    davit.io/started: "2026-12-31T06:33:16Z"
    helm.sh/hook: pre-install
    sandbox.davit.io/run-for: 0s
  creationTimestamp: "2026-12-31T06:33:16Z"
  generation: 2
  labels:
    davit.io/operation: 0b0aefba-1-xyvruc66
    team: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/instance: {}
          f:davit.io/release: {}
          f:davit.io/run: {}
          f:helm.sh/hook: {}
          f:sandbox.davit.io/run-for: {}
        f:labels:
          f:davit.io/operation: {}
          f:team: {}
      f:spec:
        f:containers:
          k:{"name":"main"}:
            .: {}
            f:image: {}
            f:name: {}
        f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:16Z"
  name: web-pre-install
  namespace: settled
  resourceVersion: "468"
  uid: bec1421d-d646-493b-95b8-fc793e036701
spec:
  containers:
  - image: main
    imagePullPolicy: Always
    name: main
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-94wp6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-94wp6
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:16Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:17Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:17Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:17Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  containerStatuses:
  - containerID: simulated://bec1421d-d646-493b-95b8-fc793e036701-main
    image: main
    imageID: simulated://main
    lastState: {}
    name: main
    ready: false
    restartCount: 0
    started: false
    state:
      terminated:
        containerID: simulated://bec1421d-d646-493b-95b8-fc793e036701-main
        exitCode: 0
        finishedAt: "2026-12-31T06:33:17Z"
        reason: Completed
        startedAt: "2026-12-31T06:33:17Z"
  hostIP: 10.1.0.3
  hostIPs:
  - ip: 10.1.0.3
  observedGeneration: 2
  phase: Succeeded
  podIP: 10.128.0.3
  podIPs:
  - ip: 10.128.0.3
  qosClass: BestEffort
  startTime: "2026-12-31T06:33:17Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    davit.io/instance: unfinished/installed
    davit.io/release: unfinished/installed
    davit.io/run: pre-install/0
    davit.io/started: "2026-12-31T06:33:21Z"
    helm.sh/hook: pre-install
    sandbox.davit.io/run-for: 0s
  creationTimestamp: "2026-12-31T06:33:21Z"
  generation: 2
  labels:
    davit.io/operation: 23ac7789-1-jx2wckpy
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/instance: {}
          f:davit.io/release: {}
          f:davit.io/run: {}
          f:helm.sh/hook: {}
          f:sandbox.davit.io/run-for: {}
        f:labels:
          f:davit.io/operation: {}
      f:spec:
        f:containers:
          k:{"name":"main"}:
            .: {}
            f:image: {}
            f:name: {}
        f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:21Z"
  name: installed-pre-install
  namespace: unfinished
  resourceVersion: "732"
  uid: 836bc461-f227-4c2b-9a2d-c432444bc2c6
spec:
  containers:
  - image: main
    imagePullPolicy: Always
    name: main
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-lq5sh
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-lq5sh
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:21Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:21Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:21Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:21Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  containerStatuses:
  - containerID: simulated://836bc461-f227-4c2b-9a2d-c432444bc2c6-main
    image: main
    imageID: simulated://main
    lastState: {}
    name: main
    ready: false
    restartCount: 0
    started: false
    state:
      terminated:
        containerID: simulated://836bc461-f227-4c2b-9a2d-c432444bc2c6-main
        exitCode: 0
        finishedAt: "2026-12-31T06:33:21Z"
        reason: Completed
        startedAt: "2026-12-31T06:33:21Z"
  hostIP: 10.1.0.1
  hostIPs:
  - ip: 10.1.0.1
  observedGeneration: 2
  phase: Succeeded
  podIP: 10.128.0.6
  podIPs:
  - ip: 10.128.0.6
  qosClass: BestEffort
  startTime: "2026-12-31T06:33:21Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    davit.io/instance: unfinished/removed
    davit.io/release: unfinished/removed
    davit.io/run: pre-delete/0
    davit.io/started: "2026-12-31T06:33:22Z"
    helm.sh/hook: pre-delete
    sandbox.davit.io/run-for: 1h
  creationTimestamp: "2026-12-31T06:33:22Z"
  finalizers:
  - davit.io/hook-result
  generation: 2
  labels:
    davit.io/operation: 677725a1-1-m6hyk2ib
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/instance: {}
          f:davit.io/release: {}
          f:davit.io/run: {}
          f:helm.sh/hook: {}
          f:sandbox.davit.io/run-for: {}
        f:finalizers:
          v:"davit.io/hook-result": {}
        f:labels:
          f:davit.io/operation: {}
      f:spec:
        f:containers:
          k:{"name":"main"}:
            .: {}
            f:image: {}
            f:name: {}
        f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:22Z"
  name: removed-pre-delete
  namespace: unfinished
  resourceVersion: "821"
  uid: c6f44a55-c0ec-4ed8-b306-158b5a8b9617
spec:
  containers:
  - image: main
    imagePullPolicy: Always
    name: main
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qgfvs
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-2
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-qgfvs
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:22Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:22Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:22Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T06:33:22Z"
    status: "True"
    type: Ready
  containerStatuses:
  - containerID: simulated://c6f44a55-c0ec-4ed8-b306-158b5a8b9617-main
    image: main
    imageID: simulated://main
    lastState: {}
    name: main
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-12-31T06:33:22Z"
  hostIP: 10.1.0.2
  hostIPs:
  - ip: 10.1.0.2
  observedGeneration: 2
  phase: Running
  podIP: 10.128.0.10
  podIPs:
  - ip: 10.128.0.10
  qosClass: BestEffort
  startTime: "2026-12-31T06:33:22Z"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
    meta.helm.sh/release-name: settled-shop-web-9e586714
    meta.helm.sh/release-namespace: settled-shop
  creationTimestamp: "2026-12-31T06:33:19Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 60de21c61cc7a47994fa
    tosca.davit.io/deployment: settled-shop
    tosca.davit.io/node: Web
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:tosca.davit.io/deployment: {}
          f:tosca.davit.io/node: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
              f:tosca.davit.io/deployment: {}
              f:tosca.davit.io/node: {}
          f:spec:
            f:containers:
              k:{"name":"main"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:19Z"
  name: web
  namespace: settled-shop
  resourceVersion: "682"
  uid: a0be48eb-41e4-49d0-ab26-e0b27a74769f
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
        tosca.davit.io/deployment: settled-shop
        tosca.davit.io/node: Web
    spec:
      containers:
      - image: nginx
        imagePullPolicy: Always
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    lastUpdateTime: "2026-12-31T06:33:20Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    lastUpdateTime: "2026-12-31T06:33:20Z"
    message: ReplicaSet "web-7b9ccf5fbd" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
    meta.helm.sh/release-name: web
    meta.helm.sh/release-namespace: settled
  creationTimestamp: "2026-12-31T06:33:17Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: 537db7d320f0f4b62939
    team: shop
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
          f:team: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:annotations:
              f:sandbox.davit.io/start-after: {}
            f:labels:
              f:app: {}
              f:team: {}
          f:spec:
            f:containers:
              k:{"name":"main"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:17Z"
  name: web
  namespace: settled
  resourceVersion: "491"
  uid: a787fda4-b483-4be1-b8fa-9a14d4a75f55
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        sandbox.davit.io/start-after: 0s
      labels:
        app: web
        team: shop
    spec:
      containers:
      - image: main
        imagePullPolicy: Always
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    lastUpdateTime: "2026-12-31T06:33:17Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    lastUpdateTime: "2026-12-31T06:33:17Z"
    message: ReplicaSet "web-596b6d67fd" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
    meta.helm.sh/release-name: configured
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:21Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: a8468d1579a1c6e52cd8
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:annotations:
              f:sandbox.davit.io/start-after: {}
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"main"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:21Z"
  name: configured
  namespace: unfinished
  resourceVersion: "764"
  uid: e13517a3-54d4-4c61-86c3-f63a11583355
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: configured
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        sandbox.davit.io/start-after: 1h
      labels:
        app: configured
    spec:
      containers:
      - image: main
        imagePullPolicy: Always
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    lastUpdateTime: "2026-12-31T06:33:21Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    lastUpdateTime: "2026-12-31T06:33:21Z"
    message: ReplicaSet "configured-65f8c574bf" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
    meta.helm.sh/release-name: installed
    meta.helm.sh/release-namespace: unfinished
  creationTimestamp: "2026-12-31T06:33:21Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: Helm
    davit.io/owner: a7de9208d7d756be5782
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:davit.io/owner: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:annotations:
              f:sandbox.davit.io/start-after: {}
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"main"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:21Z"
  name: installed
  namespace: unfinished
  resourceVersion: "771"
  uid: 3d4cc015-a33b-432f-a4ac-4d63a244f651
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: installed
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        sandbox.davit.io/start-after: 1h
      labels:
        app: installed
    spec:
      containers:
      - image: main
        imagePullPolicy: Always
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    lastUpdateTime: "2026-12-31T06:33:21Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    lastUpdateTime: "2026-12-31T06:33:22Z"
    message: ReplicaSet "installed-5556d7585f" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    davit.io/instance: unfinished/unfinished-shop-report-6debca82
    davit.io/release: unfinished-shop/unfinished-shop-report-6debca82
    davit.io/run: test/0
    davit.io/started: "2026-12-31T06:33:24Z"
    helm.sh/hook: test
  creationTimestamp: "2026-12-31T06:33:24Z"
  finalizers:
  - davit.io/hook-result
  generation: 2
  labels:
    davit.io/operation: 359915af-1-uutdhmlo
    tosca.davit.io/deployment: unfinished-shop
    tosca.davit.io/node: Report
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/instance: {}
          f:davit.io/release: {}
          f:davit.io/run: {}
          f:helm.sh/hook: {}
        f:finalizers:
          v:"davit.io/hook-result": {}
        f:labels:
          f:davit.io/operation: {}
          f:tosca.davit.io/deployment: {}
          f:tosca.davit.io/node: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:metadata:
            f:annotations:
              f:sandbox.davit.io/run-for: {}
            f:labels:
              f:app: {}
              f:tosca.davit.io/deployment: {}
              f:tosca.davit.io/node: {}
          f:spec:
            f:containers:
              k:{"name":"main"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:24Z"
  name: report
  namespace: unfinished-shop
  resourceVersion: "878"
  uid: 5796f920-0229-456a-bc0f-f6965bc303b0
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 5796f920-0229-456a-bc0f-f6965bc303b0
  suspend: false
  template:
    metadata:
      annotations:
        sandbox.davit.io/run-for: 1h
      labels:
        app: report
        batch.kubernetes.io/controller-uid: 5796f920-0229-456a-bc0f-f6965bc303b0
        batch.kubernetes.io/job-name: report
        controller-uid: 5796f920-0229-456a-bc0f-f6965bc303b0
        job-name: report
        tosca.davit.io/deployment: unfinished-shop
        tosca.davit.io/node: Report
    spec:
      containers:
      - image: nginx
        imagePullPolicy: Always
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 1
  conditions:
  - lastProbeTime: "2026-12-31T06:33:24Z"
    lastTransitionTime: "2026-12-31T06:33:24Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  ready: 1
  startTime: "2026-12-31T06:33:24Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    davit.io/instance: unfinished/upgraded
    davit.io/release: unfinished/upgraded
    davit.io/run: pre-upgrade/0
    davit.io/started: "2026-12-31T06:33:22Z"
    davit.io/ttl: "0"
    helm.sh/hook: pre-upgrade
  creationTimestamp: "2026-12-31T06:33:22Z"
  finalizers:
  - davit.io/hook-result
  generation: 2
  labels:
    davit.io/operation: 31147e30-2-onkusek2
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:davit.io/instance: {}
          f:davit.io/release: {}
          f:davit.io/run: {}
          f:davit.io/ttl: {}
          f:helm.sh/hook: {}
        f:finalizers:
          v:"davit.io/hook-result": {}
        f:labels:
          f:davit.io/operation: {}
      f:spec:
        f:template:
          f:metadata:
            f:annotations:
              f:sandbox.davit.io/run-for: {}
          f:spec:
            f:containers:
              k:{"name":"main"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T06:33:22Z"
  name: upgraded-held
  namespace: unfinished
  resourceVersion: "832"
  uid: 08a69ff9-d4bf-4d0f-8b89-25b4e40aa821
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 08a69ff9-d4bf-4d0f-8b89-25b4e40aa821
  suspend: false
  template:
    metadata:
      annotations:
        sandbox.davit.io/run-for: 1h
      labels:
        batch.kubernetes.io/controller-uid: 08a69ff9-d4bf-4d0f-8b89-25b4e40aa821
        batch.kubernetes.io/job-name: upgraded-held
        controller-uid: 08a69ff9-d4bf-4d0f-8b89-25b4e40aa821
        job-name: upgraded-held
    spec:
      containers:
      - image: main
        imagePullPolicy: Always
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 1
  conditions:
  - lastProbeTime: "2026-12-31T06:33:22Z"
    lastTransitionTime: "2026-12-31T06:33:22Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  ready: 1
  startTime: "2026-12-31T06:33:22Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: davit.io/v1alpha1
kind: Bundle
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  generation: 1
  managedFields: []
  name: app
  namespace: settled
  resourceVersion: "340"
  uid: 1030adb5-1b96-428e-9b58-7628b264bdbd
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
status:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: app 1.0.0 is stored
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Bundle
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  generation: 1
  managedFields: []
  name: app
  namespace: unfinished
  resourceVersion: "453"
  uid: 2396f75e-33de-4b86-9886-b45512192a50
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
status:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: app 1.0.0 is stored
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  generation: 1
  labels:
    site: a
  managedFields: []
  name: edge-a
  resourceVersion: "330"
  uid: cf1029dd-355c-428c-b77b-30f0194df0c7
spec:
  kubeconfig:
    name: access
    namespace: davit-system
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: connected
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  kubeconfigVersion: "303"
  latency: 5ms
  observedGeneration: 1
  version: v1.34.3
---
apiVersion: davit.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  generation: 1
  labels:
    site: b
  managedFields: []
  name: edge-b
  resourceVersion: "336"
  uid: b6a8d611-ea95-49c0-865d-28fc88a07958
spec:
  kubeconfig:
    name: access
    namespace: davit-system
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: connected
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  kubeconfigVersion: "303"
  latency: 1ms
  observedGeneration: 1
  version: v1.34.3
---
apiVersion: davit.io/v1alpha1
kind: Config
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  finalizers:
  - davit.io/config
  generation: 1
  managedFields: []
  name: tuning
  namespace: settled
  resourceVersion: "648"
  uid: 30466ea0-42b1-4246-ad19-1e6b4f7138b1
spec:
  instance: web
  values:
    show:
      config: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: version 1 is in force
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  handled: adad085443a188a0196b237ba3b96206
  instanceUID: 455984cb-4152-4760-b4dc-9cca803b3abb
  observedGeneration: 1
  version: 1
  versions:
  - generation: 1
    number: 1
    revision: 3
    time: "2026-12-31T06:33:19Z"
    values: sha256:c876203008b4c3193b469602a9d7578990644ef10b0fecc5eede2a2373c071bc
---
apiVersion: davit.io/v1alpha1
kind: Config
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  finalizers:
  - davit.io/config
  generation: 1
  managedFields: []
  name: web.extra
  namespace: settled
  resourceVersion: "611"
  uid: 2e175c1e-4cf0-496e-9599-bc8ff8b0ef63
spec:
  instance: web
  name: extra
  storedValues: sha256:21236645a1993a94fa14ce05e3a660a21d763e433540a52b85635a19f68d8245
  template: extra
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: version 1 is in force
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  handled: e61008e9315c1ac7fb4bd2b173dccc32
  instanceUID: 455984cb-4152-4760-b4dc-9cca803b3abb
  observedGeneration: 1
  version: 1
  versions:
  - chart: sha256:0a9af6762eebc9c5369f1a05f6a03a73a989a793e242657ccc204027f92188db
    generation: 1
    number: 1
    revision: 2
    storedValues: sha256:21236645a1993a94fa14ce05e3a660a21d763e433540a52b85635a19f68d8245
    template: extra
    time: "2026-12-31T06:33:19Z"
---
apiVersion: davit.io/v1alpha1
kind: Config
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  finalizers:
  - davit.io/config
  generation: 1
  managedFields: []
  name: slow
  namespace: unfinished
  resourceVersion: "711"
  uid: 03baf877-6fbb-4f5a-871b-cb786dba76f3
spec:
  instance: configured
  values:
    startAfter: 1h
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: applying version 1
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: applying version 1
    observedGeneration: 1
    reason: Progressing
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: ""
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Stalled
  handled: 387f593c602d60f4bc1f9c7bc55fe076
  instanceUID: ed64d142-6f2b-46d9-9e92-e95a1d488c11
  observedGeneration: 1
  pending:
    generation: 1
    number: 1
    time: "2026-12-31T06:33:21Z"
    values: sha256:26f8bca8e7b9d18ac585e8e17a817abc9b7d4fd4de62eb8c9e24235f9da8dd07
---
apiVersion: davit.io/v1alpha1
kind: ConfigTemplate
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  generation: 1
  managedFields: []
  name: extra
  namespace: settled
  resourceVersion: "388"
  uid: fad575bf-4004-4cec-a74a-df68bd9fbc26
spec:
  chart:
    content: sha256:0a9af6762eebc9c5369f1a05f6a03a73a989a793e242657ccc204027f92188db
status:
  chart:
    content: sha256:0a9af6762eebc9c5369f1a05f6a03a73a989a793e242657ccc204027f92188db
    from:
      content: sha256:0a9af6762eebc9c5369f1a05f6a03a73a989a793e242657ccc204027f92188db
    name: extra
    version: 1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: extra 1.0.0 is stored
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  finalizers:
  - davit.io/release
  generation: 1
  managedFields: []
  name: failed
  namespace: settled
  resourceVersion: "464"
  uid: 71833a13-48d9-4bd0-8533-5da771d3f836
spec:
  bundle: app
  values:
    pods:
      pre-install:
        fail: true
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: 'pre-install hook Pod settled/failed-pre-install failed: its pod failed.
      What was installed is kept. Change the inputs, or run `davit retry failed -n
      settled`.'
    observedGeneration: 1
    reason: HookFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: HookFailed
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: 'pre-install hook Pod settled/failed-pre-install failed: its pod failed.
      What was installed is kept. Change the inputs, or run `davit retry failed -n
      settled`.'
    observedGeneration: 1
    reason: HookFailed
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: HookFailed
    status: "False"
    type: Applied
  failure:
    action: Install
    advice: What was installed is kept. Change the inputs, or run `davit retry failed
      -n settled`.
    generation: 1
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:eeed3b081d064e27d24245821462a25161702c4b3758c6fb326a4ec88b936b58
    message: 'pre-install hook Pod settled/failed-pre-install failed: its pod failed'
    objects:
    - container: main
      events:
      - 'Normal Scheduled (Pod failed-pre-install): Successfully assigned settled/failed-pre-install
        to node-3'
      kind: Pod
      logs:
      - '[sandbox] container main is simulated: main does not run'
      - '[sandbox] exit code 1'
      message: exit code 1
      name: failed-pre-install
      namespace: settled
      pod: failed-pre-install
      reason: exit code 1
    reason: HookFailed
    revision: 1
  firstDeployed: "2026-12-31T06:33:16.417667Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    failedIn: PreHooks
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:eeed3b081d064e27d24245821462a25161702c4b3758c6fb326a4ec88b936b58
    number: 1
    operation: f4cdbdce-1-6vcea4ff
    recordDigest: 6ce53a233de000cd19f3a33e0c2d2eb7
    result: Failed
    time: "2026-12-31T06:33:17Z"
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    cause:
      message: 'pre-install hook Pod settled/failed-pre-install failed: its pod failed'
      objects:
      - container: main
        events:
        - 'Normal Scheduled (Pod failed-pre-install): Successfully assigned settled/failed-pre-install
          to node-3'
        kind: Pod
        logs:
        - '[sandbox] container main is simulated: main does not run'
        - '[sandbox] exit code 1'
        message: exit code 1
        name: failed-pre-install
        namespace: settled
        pod: failed-pre-install
        reason: exit code 1
      reason: HookFailed
    chart: app-1.0.0
    failedIn: PreHooks
    generation: 1
    hooks:
    - event: pre-install
      finishedAt: "2026-12-31T06:33:16Z"
      kind: Pod
      logs:
      - '[sandbox] container main is simulated: main does not run'
      - '[sandbox] exit code 1'
      message: its pod failed
      name: failed-pre-install
      namespace: settled
      released: true
      startedAt: "2026-12-31T06:33:16Z"
      state: Failed
      uid: 8cb6dddf-9b6c-4289-97a9-69d5860e3106
    id: f4cdbdce-1-6vcea4ff
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:eeed3b081d064e27d24245821462a25161702c4b3758c6fb326a4ec88b936b58
    phase: Finishing
    recordDigest: 6ce53a233de000cd19f3a33e0c2d2eb7
    revision: 1
    startedAt: "2026-12-31T06:33:16Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: 'Install failed: pre-install hook Pod settled/failed-pre-install failed:
      its pod failed'
    result: Failed
    revision: 1
    time: "2026-12-31T06:33:17Z"
  place:
    namespace: settled
    releaseName: failed
    storageNamespace: settled
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/rollout: '{"rollout":"71cd7f60-760d-4972-b761-56b7a483ff61","version":1,"attempt":1,"stamp":"6ba81925bc5ffe83"}'
  creationTimestamp: "2026-12-31T06:33:15Z"
  finalizers:
  - davit.io/release
  generation: 1
  labels:
    davit.io/rollout: fleet
  managedFields: []
  name: fleet-edge-a
  namespace: settled
  resourceVersion: "367"
  uid: 8338fdae-5529-42a5-a68f-9e9bbd197d66
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  cluster: edge-a
  pinned:
    defaults:
      targetNamespace: settled-a
    profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
  profile: site-a
  releaseName: fleet
  values:
    show:
      version: 1
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:15.924101Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    number: 1
    operation: 82d875d4-1-jc7mzgzv
    recordDigest: 04496ad29f5b7866643e927f92c1ebef
    result: Succeeded
    time: "2026-12-31T06:33:16Z"
  inventory:
  - kind: ConfigMap
    name: fleet
    namespace: settled-a
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 82d875d4-1-jc7mzgzv
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    phase: Finishing
    recordDigest: 04496ad29f5b7866643e927f92c1ebef
    revision: 1
    startedAt: "2026-12-31T06:33:15Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:16Z"
  place:
    cluster: edge-a
    namespace: settled-a
    releaseName: fleet
    storageNamespace: settled-a
  revision: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/rollout: '{"rollout":"71cd7f60-760d-4972-b761-56b7a483ff61","version":1,"attempt":1,"stamp":"1f9aa29dcb55117d"}'
  creationTimestamp: "2026-12-31T06:33:16Z"
  finalizers:
  - davit.io/release
  generation: 1
  labels:
    davit.io/rollout: fleet
  managedFields: []
  name: fleet-edge-b
  namespace: settled
  resourceVersion: "381"
  uid: c2fa7c57-76b9-4987-a5a5-e7f5f0f1e0ea
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  cluster: edge-b
  pinned:
    defaults:
      targetNamespace: settled-b
    profile: sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
  profile: site-b
  releaseName: fleet
  values:
    show:
      version: 1
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:16.129064Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    number: 1
    operation: 88f12c51-1-2jr35aqv
    recordDigest: 92c75e9606d6b6b75b5758ffbd75932f
    result: Succeeded
    time: "2026-12-31T06:33:16Z"
  inventory:
  - kind: ConfigMap
    name: fleet
    namespace: settled-b
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 88f12c51-1-2jr35aqv
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    phase: Finishing
    recordDigest: 92c75e9606d6b6b75b5758ffbd75932f
    revision: 1
    startedAt: "2026-12-31T06:33:16Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:16Z"
  place:
    cluster: edge-b
    namespace: settled-b
    releaseName: fleet
    storageNamespace: settled-b
  revision: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/created-for: settled/settled-shop
    davit.io/node: ""
    davit.io/topology-revision: "1"
  creationTimestamp: "2026-12-31T06:33:19Z"
  finalizers:
  - davit.io/release
  generation: 1
  labels:
    davit.io/topology: settled-shop
  managedFields: []
  name: settled-shop-3f3700c5
  namespace: settled
  ownerReferences:
  - apiVersion: davit.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Topology
    name: settled-shop
    uid: 3eff1518-cdc1-406e-9c8f-186bf66027a6
  resourceVersion: "659"
  uid: e218c016-dbe2-48f7-b443-eff4ef82233e
spec:
  chart:
    content: sha256:4084aca4b909c80856a3c11c66a307d2cba8afd4a12c90d747b3f83c852c1893
  historyLimit: 3
  hooks:
    cleanUp: true
  requests:
    retry: b9a5650c-e5fc-5af7-9842-73898e107fce-0
  rollbackOnFailure: Never
  targetNamespace: settled-shop
  timeouts:
    hook: 24h0m0s
status:
  chart: manifests-0.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:19.705646Z"
  handled:
    retry: b9a5650c-e5fc-5af7-9842-73898e107fce-0
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    inputs:
      chart: sha256:4084aca4b909c80856a3c11c66a307d2cba8afd4a12c90d747b3f83c852c1893
    number: 1
    operation: 9e58a93f-1-vzkby2m7
    recordDigest: bc780a5f4a3a9ba20189ff05d3df85e7
    result: Succeeded
    time: "2026-12-31T06:33:19Z"
  inventory:
  - keep: true
    kind: Namespace
    name: settled-shop
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    generation: 1
    id: 9e58a93f-1-vzkby2m7
    inputs:
      chart: sha256:4084aca4b909c80856a3c11c66a307d2cba8afd4a12c90d747b3f83c852c1893
    phase: Finishing
    recordDigest: bc780a5f4a3a9ba20189ff05d3df85e7
    retried: true
    revision: 1
    startedAt: "2026-12-31T06:33:19Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:19Z"
  place:
    namespace: settled-shop
    releaseName: settled-shop-3f3700c5
    storageNamespace: settled-shop
  revision: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/node: Web
  creationTimestamp: "2026-12-31T06:33:19Z"
  finalizers:
  - davit.io/release
  generation: 1
  labels:
    davit.io/topology: settled-shop
  managedFields: []
  name: settled-shop-web-9e586714
  namespace: settled
  ownerReferences:
  - apiVersion: davit.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Topology
    name: settled-shop
    uid: 3eff1518-cdc1-406e-9c8f-186bf66027a6
  resourceVersion: "688"
  uid: ce91de6f-aadf-44e4-a00a-7d41734996ab
spec:
  chart:
    content: sha256:14dbc977a1c26c4b35fb7e9834a7a03d26c288d2d3d21eb2f7a609c60cccfc4e
  deleteInForeground: true
  historyLimit: 3
  hooks:
    cleanUp: true
  requests:
    retry: 769d14bd267f5132
  rollbackOnFailure: Never
  targetNamespace: settled-shop
  timeouts:
    hook: 24h0m0s
status:
  chart: manifests-0.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:19.923086Z"
  handled:
    retry: 769d14bd267f5132
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    inputs:
      chart: sha256:14dbc977a1c26c4b35fb7e9834a7a03d26c288d2d3d21eb2f7a609c60cccfc4e
    number: 1
    operation: 09619c3b-1-yi54bwqn
    recordDigest: f0b7a8fdfd84ff79fb3230084f998f2b
    result: Succeeded
    time: "2026-12-31T06:33:20Z"
  inventory:
  - group: apps
    kind: Deployment
    name: web
    namespace: settled-shop
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    generation: 1
    id: 09619c3b-1-yi54bwqn
    inputs:
      chart: sha256:14dbc977a1c26c4b35fb7e9834a7a03d26c288d2d3d21eb2f7a609c60cccfc4e
    phase: Finishing
    recordDigest: f0b7a8fdfd84ff79fb3230084f998f2b
    retried: true
    revision: 1
    startedAt: "2026-12-31T06:33:19Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:20Z"
  place:
    namespace: settled-shop
    releaseName: settled-shop-web-9e586714
    storageNamespace: settled-shop
  revision: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/release
  generation: 2
  managedFields: []
  name: twice
  namespace: settled
  resourceVersion: "594"
  uid: 2f431e89-2b42-4f48-8cda-269beaae7a4c
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  storedValues: sha256:fca9f1de6c911e8f28fd3e3b43e72e17b6d88bf782cd9f0496bbd207beed9ff3
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:18Z"
    message: revision 2 is deployed
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:18Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:18Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:18Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:18Z"
    message: ""
    observedGeneration: 2
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:18.047655Z"
  history:
  - action: Install
    basis:
      generated: 1010c5c1c9d782437c31bc8e7068042a
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      storedValues: sha256:ce5dc81b6aa5aa4af335d80304bba4bcfe53f7f38a88ecf7dcd5807b96580784
    number: 1
    operation: 7925d95f-1-aq5jnbdx
    recordDigest: d3abf73c02852a026e15306be104f3dd
    result: Succeeded
    time: "2026-12-31T06:33:18Z"
  - action: Upgrade
    basis:
      generated: 9277ac4388cf1d48e287d4aa57825a99
      revision: 2
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      storedValues: sha256:fca9f1de6c911e8f28fd3e3b43e72e17b6d88bf782cd9f0496bbd207beed9ff3
    number: 2
    operation: 7925d95f-2-6d5u5cdd
    recordDigest: 362e198b3961cce27cbcc2e41a6c7d6c
    result: Succeeded
    time: "2026-12-31T06:33:18Z"
  inventory:
  - kind: Secret
    name: twice
    namespace: settled
    version: v1
  - kind: ConfigMap
    name: twice
    namespace: settled
    version: v1
  lastOperation:
    action: Upgrade
    basis:
      generated: 9277ac4388cf1d48e287d4aa57825a99
      revision: 2
    chart: app-1.0.0
    generation: 2
    id: 7925d95f-2-6d5u5cdd
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      storedValues: sha256:fca9f1de6c911e8f28fd3e3b43e72e17b6d88bf782cd9f0496bbd207beed9ff3
    phase: Finishing
    recordDigest: 362e198b3961cce27cbcc2e41a6c7d6c
    revision: 2
    startedAt: "2026-12-31T06:33:18Z"
  observedGeneration: 2
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:18Z"
  - action: Upgrade
    generation: 2
    message: Upgrade complete
    result: Succeeded
    revision: 2
    time: "2026-12-31T06:33:18Z"
  place:
    namespace: settled
    releaseName: twice
    storageNamespace: settled
  revision: 2
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  finalizers:
  - davit.io/release
  generation: 1
  managedFields: []
  name: watched
  namespace: settled
  resourceVersion: "425"
  uid: f329ed93-33fa-4a88-b0e8-93e1eb35b665
spec:
  bundle: app
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:16.516331Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    number: 1
    operation: cf3e5aad-1-me3idc2c
    recordDigest: 95728a9f41d78979b4d9a125f69d083e
    result: Succeeded
    time: "2026-12-31T06:33:16Z"
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: cf3e5aad-1-me3idc2c
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    phase: Finishing
    recordDigest: 95728a9f41d78979b4d9a125f69d083e
    revision: 1
    startedAt: "2026-12-31T06:33:16Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:16Z"
  place:
    namespace: settled
    releaseName: watched
    storageNamespace: settled
  revision: 1
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  finalizers:
  - davit.io/release
  generation: 1
  managedFields: []
  name: web
  namespace: settled
  resourceVersion: "645"
  uid: 455984cb-4152-4760-b4dc-9cca803b3abb
spec:
  bundle: app
  drift: Correct
  postRender:
    commonLabels:
      team: shop
  profile: small
  values:
    pods:
      pre-install:
        run-for: 0s
    random: true
    show:
      big: 10000000000
      ratio: 0.5
      text: <é>
    startAfter: 0s
  valuesFrom:
  - kind: Secret
    name: values
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: revision 3 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:16.536138Z"
  history:
  - action: Install
    basis:
      generated: ec7ada291dd97f1b510c29be590e8c99
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      postRender: sha256:935ea6228888bf023042f363488e806828c2b4e7861b971b180ee72574e1c113
      profile: sha256:9e20302acc6744865b34359d6ad3fe0baab1d18a34f87ed6a6e2cf6b3273887d
      values: sha256:d392da5d1c6ca0c4e2651a2b9b881b4b30d7cde2b2162d627e4581605a8d6544
      valuesFrom: sha256:26c28441e90ab4d493eba226e33a320a592a2da6495867e535183cc0bcb86388
    number: 1
    operation: 0b0aefba-1-xyvruc66
    recordDigest: dfaa14ecbe31e60fa7157b8b4b5eeeff
    result: Succeeded
    time: "2026-12-31T06:33:17Z"
  - action: Configure
    basis:
      configs: sha256:96bbb8bf72ab2e44367e3386ab93acb2e52b7a25e9f913faeff179c6c2cc107e
      generated: 73f72cc2cccf3ff69c14551018ef6d3b
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      configs: sha256:96bbb8bf72ab2e44367e3386ab93acb2e52b7a25e9f913faeff179c6c2cc107e
      postRender: sha256:935ea6228888bf023042f363488e806828c2b4e7861b971b180ee72574e1c113
      profile: sha256:9e20302acc6744865b34359d6ad3fe0baab1d18a34f87ed6a6e2cf6b3273887d
      values: sha256:d392da5d1c6ca0c4e2651a2b9b881b4b30d7cde2b2162d627e4581605a8d6544
      valuesFrom: sha256:26c28441e90ab4d493eba226e33a320a592a2da6495867e535183cc0bcb86388
    number: 2
    operation: 0b0aefba-2-wwqyer7n
    recordDigest: bdc21d067f03a641ddd1f2bbc319043e
    result: Succeeded
    time: "2026-12-31T06:33:19Z"
  - action: Configure
    basis:
      configs: sha256:aa5131990d091163cca0b4a5eb1560af5d399f5afce644ee2511b21284238a48
      generated: be099e5a0376764753c552d85d161c57
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      configs: sha256:aa5131990d091163cca0b4a5eb1560af5d399f5afce644ee2511b21284238a48
      postRender: sha256:935ea6228888bf023042f363488e806828c2b4e7861b971b180ee72574e1c113
      profile: sha256:9e20302acc6744865b34359d6ad3fe0baab1d18a34f87ed6a6e2cf6b3273887d
      values: sha256:d392da5d1c6ca0c4e2651a2b9b881b4b30d7cde2b2162d627e4581605a8d6544
      valuesFrom: sha256:26c28441e90ab4d493eba226e33a320a592a2da6495867e535183cc0bcb86388
    number: 3
    operation: 0b0aefba-3-ey5yf7sk
    recordDigest: 1a327120310d82fc278ae9a8bdafa5fb
    result: Succeeded
    time: "2026-12-31T06:33:19Z"
  inventory:
  - kind: Secret
    name: web
    namespace: settled
    version: v1
  - kind: ConfigMap
    name: web
    namespace: settled
    version: v1
  - fromConfig: true
    kind: ConfigMap
    name: web-extra
    namespace: settled
    version: v1
  - group: apps
    kind: Deployment
    name: web
    namespace: settled
    version: v1
  lastOperation:
    action: Configure
    basis:
      configs: sha256:aa5131990d091163cca0b4a5eb1560af5d399f5afce644ee2511b21284238a48
      generated: be099e5a0376764753c552d85d161c57
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 0b0aefba-3-ey5yf7sk
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      configs: sha256:aa5131990d091163cca0b4a5eb1560af5d399f5afce644ee2511b21284238a48
      postRender: sha256:935ea6228888bf023042f363488e806828c2b4e7861b971b180ee72574e1c113
      profile: sha256:9e20302acc6744865b34359d6ad3fe0baab1d18a34f87ed6a6e2cf6b3273887d
      values: sha256:d392da5d1c6ca0c4e2651a2b9b881b4b30d7cde2b2162d627e4581605a8d6544
      valuesFrom: sha256:26c28441e90ab4d493eba226e33a320a592a2da6495867e535183cc0bcb86388
    phase: Finishing
    recordDigest: 1a327120310d82fc278ae9a8bdafa5fb
    revision: 3
    startedAt: "2026-12-31T06:33:19Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:17Z"
  - action: Configure
    generation: 1
    message: Configure complete
    result: Succeeded
    revision: 2
    time: "2026-12-31T06:33:19Z"
  - action: Configure
    generation: 1
    message: Configure complete
    result: Succeeded
    revision: 3
    time: "2026-12-31T06:33:19Z"
  place:
    namespace: settled
    releaseName: web
    storageNamespace: settled
  revision: 3
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/release
  generation: 1
  managedFields: []
  name: configured
  namespace: unfinished
  resourceVersion: "749"
  uid: ed64d142-6f2b-46d9-9e92-e95a1d488c11
spec:
  bundle: app
  timeouts:
    ready: 1h
  values:
    random: true
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: 'configure (revision 2): waiting for Deployment unfinished/configured:
      0 of 1 replicas ready'
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: 'configure (revision 2): waiting for Deployment unfinished/configured:
      0 of 1 replicas ready'
    observedGeneration: 1
    reason: Progressing
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  established: true
  firstDeployed: "2026-12-31T06:33:17.736191Z"
  history:
  - action: Install
    basis:
      generated: 39230c0c8cc116500da9d52b729d1880
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:6c111106ec879994af83b729bfa4b8cf7507ca440f9d242c7d095dd021ab262b
    number: 1
    operation: 1452beb9-1-oq2cgu6f
    recordDigest: a7327e9375e72ff92be470f0b419b254
    result: Succeeded
    time: "2026-12-31T06:33:17Z"
  inventory:
  - kind: Secret
    name: configured
    namespace: unfinished
    version: v1
  - fromConfig: true
    group: apps
    kind: Deployment
    name: configured
    namespace: unfinished
    version: v1
  lastOperation:
    action: Install
    basis:
      generated: 39230c0c8cc116500da9d52b729d1880
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 1452beb9-1-oq2cgu6f
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:6c111106ec879994af83b729bfa4b8cf7507ca440f9d242c7d095dd021ab262b
    phase: Finishing
    recordDigest: a7327e9375e72ff92be470f0b419b254
    revision: 1
    startedAt: "2026-12-31T06:33:17Z"
  observedGeneration: 1
  operation:
    action: Configure
    basis:
      configs: sha256:654c7c7af3cc91d8f548e0b4523ea83877d9e82f60fe23008d45b0b8bc19836d
      generated: 76ec6b41d7902511878b329732d12335
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 1452beb9-2-edim4ipp
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      configs: sha256:654c7c7af3cc91d8f548e0b4523ea83877d9e82f60fe23008d45b0b8bc19836d
      values: sha256:6c111106ec879994af83b729bfa4b8cf7507ca440f9d242c7d095dd021ab262b
    phase: Waiting
    recordDigest: d1ad35aa71925402673ab0080b74cb38
    revision: 2
    startedAt: "2026-12-31T06:33:21Z"
    waiting:
    - group: apps
      kind: Deployment
      message: 0 of 1 replicas ready
      name: configured
      namespace: unfinished
    waitingSince: "2026-12-31T06:33:21Z"
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:17Z"
  place:
    namespace: unfinished
    releaseName: configured
    storageNamespace: unfinished
  revision: 1
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/rollout: '{"rollout":"47163474-e7d4-4884-b28c-61a5284f066e","version":2,"attempt":2,"stamp":"f984209f64af4d74","before":{"version":1,"stamp":"c49173cc1a6c17b2","revision":1}}'
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/release
  generation: 2
  labels:
    davit.io/rollout: fleet
  managedFields: []
  name: fleet-edge-a
  namespace: unfinished
  resourceVersion: "840"
  uid: dbdb4fea-993c-41eb-ac6f-7ffcc45ecace
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  cluster: edge-a
  pinned:
    defaults:
      targetNamespace: unfinished-a
    profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
  profile: site-a
  releaseName: fleet
  values:
    show:
      version: 2
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: revision 2 is deployed
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:17.393297Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    number: 1
    operation: f480b24f-1-engpeuyk
    recordDigest: b1ffbe7b9f05a4665738ae8612944c4d
    result: Succeeded
    time: "2026-12-31T06:33:17Z"
  - action: Upgrade
    basis:
      revision: 2
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
      values: sha256:d0579dc8b9cb1d7424099663b778bd5f9b7925dad03b58e5a5bdf2de069e77e2
    number: 2
    operation: f480b24f-2-r3zbnzgn
    recordDigest: ad8cdef42263bc3de668826e92734fe5
    result: Succeeded
    time: "2026-12-31T06:33:23Z"
  inventory:
  - kind: ConfigMap
    name: fleet
    namespace: unfinished-a
    version: v1
  lastOperation:
    action: Upgrade
    basis:
      revision: 2
    chart: app-1.0.0
    generation: 2
    id: f480b24f-2-r3zbnzgn
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
      values: sha256:d0579dc8b9cb1d7424099663b778bd5f9b7925dad03b58e5a5bdf2de069e77e2
    phase: Finishing
    recordDigest: ad8cdef42263bc3de668826e92734fe5
    revision: 2
    startedAt: "2026-12-31T06:33:22Z"
  observedGeneration: 2
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:17Z"
  - action: Upgrade
    generation: 2
    message: Upgrade complete
    result: Succeeded
    revision: 2
    time: "2026-12-31T06:33:23Z"
  place:
    cluster: edge-a
    namespace: unfinished-a
    releaseName: fleet
    storageNamespace: unfinished-a
  revision: 2
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/rollout: '{"rollout":"47163474-e7d4-4884-b28c-61a5284f066e","version":1,"attempt":1,"stamp":"adc117c494398a15"}'
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/release
  generation: 1
  labels:
    davit.io/rollout: fleet
  managedFields: []
  name: fleet-edge-b
  namespace: unfinished
  resourceVersion: "542"
  uid: 0caef2f9-eec2-4deb-ad57-b54690714e78
spec:
  chart:
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
  cluster: edge-b
  pinned:
    defaults:
      targetNamespace: unfinished-b
    profile: sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
  profile: site-b
  releaseName: fleet
  values:
    show:
      version: 1
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:17.626837Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    number: 1
    operation: a13d09f7-1-yxu4q6az
    recordDigest: 3522ce1414a03114e2a53efbf49c1964
    result: Succeeded
    time: "2026-12-31T06:33:17Z"
  inventory:
  - kind: ConfigMap
    name: fleet
    namespace: unfinished-b
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: a13d09f7-1-yxu4q6az
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      profile: sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
      values: sha256:1721b0d5c402e0484226318fe56d19e54329b7c67980fa01aca265a7254bc334
    phase: Finishing
    recordDigest: 3522ce1414a03114e2a53efbf49c1964
    revision: 1
    startedAt: "2026-12-31T06:33:17Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:17Z"
  place:
    cluster: edge-b
    namespace: unfinished-b
    releaseName: fleet
    storageNamespace: unfinished-b
  revision: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  finalizers:
  - davit.io/release
  generation: 1
  managedFields: []
  name: installed
  namespace: unfinished
  resourceVersion: "759"
  uid: 98dfbebd-5240-4190-b1dc-56e6a6e463b5
spec:
  bundle: app
  timeouts:
    ready: 1h
  values:
    pods:
      post-install:
        run-for: 0s
      pre-install:
        run-for: 0s
    random: true
    startAfter: 1h
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: 'install (revision 1): waiting for Deployment unfinished/installed: 0
      of 1 replicas ready'
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: 'install (revision 1): waiting for Deployment unfinished/installed: 0
      of 1 replicas ready'
    observedGeneration: 1
    reason: Progressing
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: ""
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  firstDeployed: "2026-12-31T06:33:21.382875Z"
  inventory:
  - kind: Secret
    name: installed
    namespace: unfinished
    version: v1
  - group: apps
    kind: Deployment
    name: installed
    namespace: unfinished
    version: v1
  observedGeneration: 1
  operation:
    action: Install
    basis:
      generated: 9803e385ae805f4abfc37d10dd25ffc2
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    hooks:
    - event: pre-install
      finishedAt: "2026-12-31T06:33:21Z"
      kind: Pod
      logs:
      - '[sandbox] container main is simulated: main does not run'
      - '[sandbox] exit code 0'
      name: installed-pre-install
      namespace: unfinished
      released: true
      startedAt: "2026-12-31T06:33:21Z"
      state: Succeeded
      uid: 836bc461-f227-4c2b-9a2d-c432444bc2c6
    id: 23ac7789-1-jx2wckpy
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:897a1717ae007db32752c2f2a8d27bd3deafe5ec9266f51a1b5db16673aa5e27
    phase: Waiting
    recordDigest: 1e97390c24c012cf86b0edfd1468c9f4
    revision: 1
    startedAt: "2026-12-31T06:33:21Z"
    waiting:
    - group: apps
      kind: Deployment
      message: 0 of 1 replicas ready
      name: installed
      namespace: unfinished
    waitingSince: "2026-12-31T06:33:21Z"
  place:
    namespace: unfinished
    releaseName: installed
    storageNamespace: unfinished
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-31T06:33:22Z"
  finalizers:
  - davit.io/release
  generation: 2
  managedFields: []
  name: removed
  namespace: unfinished
  resourceVersion: "814"
  uid: 8a6dda5c-03b8-49af-a7b8-4e039d9d6aaa
spec:
  bundle: app
  timeouts:
    hook: 1h
  values:
    pods:
      post-delete:
        run-for: 0s
      pre-delete:
        run-for: 1h
    show: 1
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'uninstall (revision 1): running pre-delete hook Pod unfinished/removed-pre-delete'
    observedGeneration: 2
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'uninstall (revision 1): running pre-delete hook Pod unfinished/removed-pre-delete'
    observedGeneration: 2
    reason: Progressing
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 2
    reason: Progressing
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: ""
    observedGeneration: 2
    reason: Progressing
    status: "False"
    type: Applied
  deleteHooks:
  - event: pre-delete
    kind: Pod
    name: removed-pre-delete
  - event: post-delete
    kind: Pod
    name: removed-post-delete
  established: true
  firstDeployed: "2026-12-31T06:33:17.731070Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:e30d9c1f51181689e5bb9635b0f79692b98f16d611c3608b7609c6f21522eb7e
    number: 1
    operation: 677725a1-1-aonbfj3j
    recordDigest: 962048298fe68086f545c929900f6ec6
    result: Succeeded
    time: "2026-12-31T06:33:17Z"
  inventory:
  - kind: ConfigMap
    name: removed
    namespace: unfinished
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 677725a1-1-aonbfj3j
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:e30d9c1f51181689e5bb9635b0f79692b98f16d611c3608b7609c6f21522eb7e
    phase: Finishing
    recordDigest: 962048298fe68086f545c929900f6ec6
    revision: 1
    startedAt: "2026-12-31T06:33:17Z"
  observedGeneration: 2
  operation:
    action: Uninstall
    chart: app-1.0.0
    generation: 2
    hooks:
    - event: pre-delete
      kind: Pod
      name: removed-pre-delete
      namespace: unfinished
      startedAt: "2026-12-31T06:33:22Z"
      state: Running
      uid: c6f44a55-c0ec-4ed8-b306-158b5a8b9617
    id: 677725a1-1-m6hyk2ib
    phase: PreHooks
    revision: 1
    startedAt: "2026-12-31T06:33:22Z"
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:17Z"
  place:
    namespace: unfinished
    releaseName: removed
    storageNamespace: unfinished
  revision: 1
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/created-for: unfinished/unfinished-shop
    davit.io/node: ""
    davit.io/topology-revision: "1"
  creationTimestamp: "2026-12-31T06:33:22Z"
  finalizers:
  - davit.io/release
  generation: 1
  labels:
    davit.io/topology: unfinished-shop
  managedFields: []
  name: unfinished-shop-c346a086
  namespace: unfinished
  ownerReferences:
  - apiVersion: davit.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Topology
    name: unfinished-shop
    uid: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
  resourceVersion: "839"
  uid: e8f02afd-120c-4301-9119-bc2c447406ed
spec:
  chart:
    content: sha256:2ad8ad0106acf76464fae1df43b3e14822e5db47a735fce5837008a2ce488fde
  historyLimit: 3
  hooks:
    cleanUp: true
  requests:
    retry: c5a69e97-96a4-43ad-96a6-adf88e952003-0
  rollbackOnFailure: Never
  targetNamespace: unfinished-shop
  timeouts:
    hook: 24h0m0s
status:
  chart: manifests-0.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 1
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:22.882588Z"
  handled:
    retry: c5a69e97-96a4-43ad-96a6-adf88e952003-0
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    inputs:
      chart: sha256:2ad8ad0106acf76464fae1df43b3e14822e5db47a735fce5837008a2ce488fde
    number: 1
    operation: eb796742-1-lt7nor5h
    recordDigest: 5c4751f0f11548b31409900974cb1830
    result: Succeeded
    time: "2026-12-31T06:33:23Z"
  inventory:
  - keep: true
    kind: Namespace
    name: unfinished-shop
    version: v1
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    generation: 1
    id: eb796742-1-lt7nor5h
    inputs:
      chart: sha256:2ad8ad0106acf76464fae1df43b3e14822e5db47a735fce5837008a2ce488fde
    phase: Finishing
    recordDigest: 5c4751f0f11548b31409900974cb1830
    retried: true
    revision: 1
    startedAt: "2026-12-31T06:33:22Z"
  observedGeneration: 1
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:23Z"
  place:
    namespace: unfinished-shop
    releaseName: unfinished-shop-c346a086
    storageNamespace: unfinished-shop
  revision: 1
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  annotations:
    davit.io/node: Report
  creationTimestamp: "2026-12-31T06:33:23Z"
  finalizers:
  - davit.io/release
  generation: 2
  labels:
    davit.io/topology: unfinished-shop
  managedFields: []
  name: unfinished-shop-report-6debca82
  namespace: unfinished
  ownerReferences:
  - apiVersion: davit.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Topology
    name: unfinished-shop
    uid: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
  resourceVersion: "865"
  uid: 42431316-afa9-4670-96c7-efe2444c1228
spec:
  chart:
    content: sha256:afcb8b40e89a1b4a32fb38107b3f8f0e69df99c91dbc003ebe9d9ebe1dcf590e
  deleteInForeground: true
  historyLimit: 3
  hooks:
    cleanUp: true
  requests:
    retry: 665cba03d86ee413
  rollbackOnFailure: Never
  targetNamespace: unfinished-shop
  testRuns:
  - 665cba03d86ee413
  timeouts:
    hook: 24h0m0s
status:
  chart: manifests-0.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: revision 1 is deployed
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:23Z"
    message: ""
    observedGeneration: 2
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:23.852482Z"
  handled:
    retry: 665cba03d86ee413
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    inputs:
      chart: sha256:afcb8b40e89a1b4a32fb38107b3f8f0e69df99c91dbc003ebe9d9ebe1dcf590e
    number: 1
    operation: 359915af-1-unxzafjz
    recordDigest: b3415e91061e74c45e4250ed44f86b9e
    result: Succeeded
    time: "2026-12-31T06:33:23Z"
  hookObjects:
  - group: batch
    kind: Job
    name: report
    namespace: unfinished-shop
    uid: 5796f920-0229-456a-bc0f-f6965bc303b0
  lastOperation:
    action: Install
    basis:
      install: true
      revision: 1
    chart: manifests-0.0.0
    generation: 1
    id: 359915af-1-unxzafjz
    inputs:
      chart: sha256:afcb8b40e89a1b4a32fb38107b3f8f0e69df99c91dbc003ebe9d9ebe1dcf590e
    phase: Finishing
    recordDigest: b3415e91061e74c45e4250ed44f86b9e
    retried: true
    revision: 1
    startedAt: "2026-12-31T06:33:23Z"
  observedGeneration: 2
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:23Z"
  place:
    namespace: unfinished-shop
    releaseName: unfinished-shop-report-6debca82
    storageNamespace: unfinished-shop
  revision: 1
  testRuns:
  - name: 665cba03d86ee413
    operation:
      action: Test
      chart: manifests-0.0.0
      generation: 2
      hooks:
      - event: test
        group: batch
        kind: Job
        name: report
        namespace: unfinished-shop
        startedAt: "2026-12-31T06:33:24Z"
        state: Running
        uid: 5796f920-0229-456a-bc0f-f6965bc303b0
      id: 359915af-1-uutdhmlo
      phase: Testing
      revision: 1
      startedAt: "2026-12-31T06:33:24Z"
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/release
  generation: 2
  managedFields: []
  name: upgraded
  namespace: unfinished
  resourceVersion: "781"
  uid: 9f8217c9-0a55-493c-9c1c-84ba9ebeb9ad
spec:
  bundle: app
  timeouts:
    hook: 1h
  values:
    heldJob: pre-upgrade
    pods:
      post-upgrade:
        run-for: 0s
    random: true
    show: 2
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'upgrade (revision 2): running pre-upgrade hook Job unfinished/upgraded-held'
    observedGeneration: 2
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'upgrade (revision 2): running pre-upgrade hook Job unfinished/upgraded-held'
    observedGeneration: 2
    reason: Progressing
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 2
    reason: Progressing
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: ""
    observedGeneration: 2
    reason: Progressing
    status: "False"
    type: Applied
  established: true
  firstDeployed: "2026-12-31T06:33:17.890144Z"
  history:
  - action: Install
    basis:
      generated: 9b9c2f127920a8084b26fc105cc36d0d
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:2a33b3286a374f51436728cd49c6cd5dab37742496fd656355043298ec4ddfc5
    number: 1
    operation: 31147e30-1-ep2xkmoj
    recordDigest: e745cdae20bf91a2309a3c8e0ad45718
    result: Succeeded
    time: "2026-12-31T06:33:18Z"
  inventory:
  - kind: Secret
    name: upgraded
    namespace: unfinished
    version: v1
  - kind: ConfigMap
    name: upgraded
    namespace: unfinished
    version: v1
  lastOperation:
    action: Install
    basis:
      generated: 9b9c2f127920a8084b26fc105cc36d0d
      install: true
      revision: 1
    chart: app-1.0.0
    generation: 1
    id: 31147e30-1-ep2xkmoj
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:2a33b3286a374f51436728cd49c6cd5dab37742496fd656355043298ec4ddfc5
    phase: Finishing
    recordDigest: e745cdae20bf91a2309a3c8e0ad45718
    revision: 1
    startedAt: "2026-12-31T06:33:17Z"
  observedGeneration: 2
  operation:
    action: Upgrade
    basis:
      generated: fe2abb9e65320f5f6be2b6efc03c1316
      revision: 2
    chart: app-1.0.0
    generation: 2
    hooks:
    - event: pre-upgrade
      group: batch
      kind: Job
      name: upgraded-held
      namespace: unfinished
      startedAt: "2026-12-31T06:33:22Z"
      state: Running
      uid: 08a69ff9-d4bf-4d0f-8b89-25b4e40aa821
    id: 31147e30-2-onkusek2
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:ed88b1d7460c9f7d3b0d0f3c9d142716d5e009dad441d297d55a19ef2bdbf8ca
    phase: PreHooks
    recordDigest: ec8e8e56a4b2f6635c2009529f8a085e
    revision: 2
    startedAt: "2026-12-31T06:33:22Z"
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:18Z"
  place:
    namespace: unfinished
    releaseName: upgraded
    storageNamespace: unfinished
  revision: 1
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/release
  generation: 2
  managedFields: []
  name: watched
  namespace: unfinished
  resourceVersion: "801"
  uid: e0242323-a44b-48b1-afcd-6f65e6d85f0b
spec:
  bundle: app
  values:
    show: 2
status:
  chart: app-1.0.0
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: revision 2 is deployed
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: ""
    observedGeneration: 2
    reason: InSync
    status: "False"
    type: Drifted
  established: true
  firstDeployed: "2026-12-31T06:33:17.728586Z"
  history:
  - action: Install
    basis:
      install: true
      revision: 1
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:18bdb88cef7b5f5cc52e7ca8fbaff119a43683c58482a166f373e8055bc07ff4
    number: 1
    operation: 830c868b-1-geye3iui
    recordDigest: a292c957719fd0ae5bf49ae49918d432
    result: Succeeded
    time: "2026-12-31T06:33:17Z"
  - action: Upgrade
    basis:
      revision: 2
    chart: app-1.0.0
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:74d5c8eedd1a334938dcb046a4587392c084d690f382ae2d3895d49abe6c0c2e
    number: 2
    operation: 830c868b-2-yo3mxkup
    recordDigest: 8b23c241868e0980f6644319cc271041
    result: Succeeded
    time: "2026-12-31T06:33:22Z"
  inventory:
  - kind: ConfigMap
    name: watched
    namespace: unfinished
    version: v1
  lastOperation:
    action: Upgrade
    basis:
      revision: 2
    chart: app-1.0.0
    generation: 2
    id: 830c868b-2-yo3mxkup
    inputs:
      chart: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
      values: sha256:74d5c8eedd1a334938dcb046a4587392c084d690f382ae2d3895d49abe6c0c2e
    phase: Finishing
    recordDigest: 8b23c241868e0980f6644319cc271041
    revision: 2
    startedAt: "2026-12-31T06:33:22Z"
  observedGeneration: 2
  outcomes:
  - action: Install
    generation: 1
    message: Install complete
    result: Succeeded
    revision: 1
    time: "2026-12-31T06:33:17Z"
  - action: Upgrade
    generation: 2
    message: Upgrade complete
    result: Succeeded
    revision: 2
    time: "2026-12-31T06:33:22Z"
  place:
    namespace: unfinished
    releaseName: watched
    storageNamespace: unfinished
  revision: 2
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  generation: 1
  managedFields: []
  name: site-a
  namespace: settled
  resourceVersion: "342"
  uid: cd7689f0-f19b-4f77-9dd1-235e22450aec
spec:
  targetNamespace: settled-a
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: it can be used
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  generation: 1
  managedFields: []
  name: site-b
  namespace: settled
  resourceVersion: "344"
  uid: 085ee820-5d96-4450-82a3-c884cdeeeb24
spec:
  targetNamespace: settled-b
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: it can be used
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  generation: 1
  managedFields: []
  name: small
  namespace: settled
  resourceVersion: "386"
  uid: c5c007df-50cd-49f7-b180-88cfbdb0b361
spec:
  files:
  - path: templates/NOTES.txt
    text: From the Profile.
  values:
    show:
      profile: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: it can be used
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  generation: 1
  managedFields: []
  name: site-a
  namespace: unfinished
  resourceVersion: "461"
  uid: 60bdf727-54be-42e7-b5e1-d879f7306e41
spec:
  targetNamespace: unfinished-a
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: it can be used
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  generation: 1
  managedFields: []
  name: site-b
  namespace: unfinished
  resourceVersion: "465"
  uid: 8c7c36d1-97c2-4883-a692-f68178ea374a
spec:
  targetNamespace: unfinished-b
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: it can be used
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Rollout
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  finalizers:
  - davit.io/rollout
  generation: 1
  managedFields: []
  name: fleet
  namespace: settled
  resourceVersion: "383"
  uid: 71cd7f60-760d-4972-b761-56b7a483ff61
spec:
  overrides:
  - profile: site-a
    selector:
      matchLabels:
        site: a
  - profile: site-b
    selector:
      matchLabels:
        site: b
  selector:
    matchExpressions:
    - key: site
      operator: Exists
  template:
    bundle: app
    values:
      show:
        version: 1
  waves:
  - 1
  - 100%
status:
  attempt: 1
  clusters: 2
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: version 1 is on 2 of 2 clusters
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  goodVersion: 1
  observedGeneration: 1
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
  updated: 2
  version: 1
  versions:
  - content:
    - sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
    - sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    - sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
    digest: sha256:08882af4e4d951f408517e759108d903c5ee8329b5781d8186d79eca59de03f4
    good: true
    number: 1
    time: "2026-12-31T06:33:15Z"
---
apiVersion: davit.io/v1alpha1
kind: Rollout
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - davit.io/rollout
  generation: 2
  managedFields: []
  name: fleet
  namespace: unfinished
  resourceVersion: "845"
  uid: 47163474-e7d4-4884-b28c-61a5284f066e
spec:
  overrides:
  - profile: site-a
    selector:
      matchLabels:
        site: a
  - profile: site-b
    selector:
      matchLabels:
        site: b
  selector:
    matchExpressions:
    - key: site
      operator: Exists
  soak: 1h
  template:
    bundle: app
    values:
      show:
        version: 2
  waves:
  - 1
  - 100%
status:
  attempt: 2
  clusters: 2
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'version 2, wave 1 of 2: soaking until 2026-12-31T07:33:23Z'
    observedGeneration: 2
    reason: Soaking
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'version 2, wave 1 of 2: soaking until 2026-12-31T07:33:23Z'
    observedGeneration: 2
    reason: Soaking
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 2
    reason: Soaking
    status: "False"
    type: Stalled
  goodVersion: 1
  observedGeneration: 2
  soakingSince: "2026-12-31T06:33:23.786294Z"
  source:
    bundle: app
    content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    from:
      content: sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    name: app
    version: 1.0.0
  updated: 1
  version: 2
  versions:
  - content:
    - sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
    - sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    - sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
    digest: sha256:cc8df7ce0ecb7df5eeaa33d9e792a3b8b9e45c6e404ba5ae546b2705c33663f1
    good: true
    number: 1
    time: "2026-12-31T06:33:17Z"
  - changes:
    - values
    content:
    - sha256:0f302333d11160061106316ee47f50e482d6ce220d3875a7a3bd59f23413013f
    - sha256:bc855db55bb9dc3d98c44df99873f0bfef9c37512de471d7cc68db2e8edc9216
    - sha256:fe2708201f30ca35cbd4358736e3d3c40addbe8a4dab6d7ce1a7188987250048
    digest: sha256:7e7fa8bec4ddbd5dac70d1bdee79c1159df81d2cdd52ebd5171ac1ebccaee77b
    number: 2
    time: "2026-12-31T06:33:22Z"
  wave: 1
---
apiVersion: davit.io/v1alpha1
kind: ServiceBroker
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  finalizers:
  - davit.io/services
  generation: 1
  managedFields: []
  name: market
  resourceVersion: "335"
  uid: a688b5c7-2600-469d-80d8-216048159c2a
spec:
  credentials:
    name: access
    namespace: davit-system
  url: http://broker.invalid
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: 'plans in its catalog: 5'
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  credentialsVersion: "303"
  observedGeneration: 1
  plans:
  - bindable: true
    bindingsRetrievable: true
    contextUpdates: true
    description: One shared core
    free: true
    id: postgres-small-id
    instancesRetrievable: true
    maintenanceVersion: 1.0.0
    name: small
    offering: postgres
    offeringID: postgres-id
    rotatable: true
    schemas:
      bind:
        $schema: http://json-schema.org/draft-04/schema#
        properties:
          role:
            enum:
            - reader
            - writer
            type: string
        type: object
      create:
        $schema: http://json-schema.org/draft-04/schema#
        properties:
          adminPassword:
            minLength: 8
            type: string
          storageGB:
            maximum: 1000
            minimum: 1
            type: integer
        type: object
      update:
        $schema: http://json-schema.org/draft-04/schema#
        properties:
          adminPassword:
            minLength: 8
            type: string
          storageGB:
            maximum: 1000
            minimum: 1
            type: integer
        type: object
    tags:
    - database
    - sql
    updateable: true
  - bindable: true
    bindingsRetrievable: true
    contextUpdates: true
    description: Eight cores and a standby
    free: true
    id: postgres-large-id
    instancesRetrievable: true
    maintenanceVersion: 1.0.0
    name: large
    offering: postgres
    offeringID: postgres-id
    rotatable: true
    schemas:
      bind:
        $schema: http://json-schema.org/draft-04/schema#
        properties:
          role:
            enum:
            - reader
            - writer
            type: string
        type: object
      create:
        $schema: http://json-schema.org/draft-04/schema#
        properties:
          adminPassword:
            minLength: 8
            type: string
          storageGB:
            maximum: 1000
            minimum: 1
            type: integer
        type: object
      update:
        $schema: http://json-schema.org/draft-04/schema#
        properties:
          adminPassword:
            minLength: 8
            type: string
          storageGB:
            maximum: 1000
            minimum: 1
            type: integer
        type: object
    tags:
    - database
    - sql
    updateable: true
  - bindable: true
    description: A queue on a shared server
    free: true
    id: queue-standard-id
    name: standard
    offering: queue
    offeringID: queue-id
  - bindable: true
    description: A queue on its own server
    free: true
    id: queue-premium-id
    name: premium
    offering: queue
    offeringID: queue-id
  - description: An archive of messages, with no access for applications
    free: true
    id: queue-audit-id
    name: audit
    offering: queue
    offeringID: queue-id
---
apiVersion: davit.io/v1alpha1
kind: Subscription
metadata:
  creationTimestamp: "2026-12-31T06:33:20Z"
  generation: 1
  managedFields: []
  name: news
  namespace: settled
  resourceVersion: "696"
  uid: ca12f90e-86c1-4e62-9f96-0d943156ae92
spec:
  instance: watched
  minInterval: 1s
  url: http://receiver.invalid
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: watching Instance watched
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  instanceUID: f329ed93-33fa-4a88-b0e8-93e1eb35b665
  known: sha256:2099a5d651069edbee01f4c5cd97bb70ccce4dde0aa99d5496252fb1518d5a6a
  observedGeneration: 1
---
apiVersion: davit.io/v1alpha1
kind: Subscription
metadata:
  creationTimestamp: "2026-12-31T06:33:20Z"
  generation: 1
  managedFields: []
  name: news
  namespace: unfinished
  resourceVersion: "879"
  uid: 520d10d5-2ce9-427c-836c-d5da6d4a972a
spec:
  instance: watched
  minInterval: 1s
  url: http://receiver.invalid
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'attempt 3 has failed, and is repeated: the receiver answered 503 Service
      Unavailable'
    observedGeneration: 1
    reason: CallFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:22Z"
    message: 'attempt 3 has failed, and is repeated: the receiver answered 503 Service
      Unavailable'
    observedGeneration: 1
    reason: CallFailed
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: CallFailed
    status: "False"
    type: Stalled
  failures: 3
  instanceUID: e0242323-a44b-48b1-afcd-6f65e6d85f0b
  known: sha256:cd16ea0299a5e83e1e2d3b3c4256405c0f7b730e06e71439c1efd6da0776c559
  lastCall:
    code: 503
    time: "2026-12-31T06:33:25.629856Z"
  lastChange: "2026-12-31T06:33:22Z"
  observedGeneration: 1
  pending: sha256:8c2fc60e370497f2b337b14868a36efdbfa76b140f6dc02bdbfccc5232dd826e
---
apiVersion: davit.io/v1alpha1
kind: Topology
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  finalizers:
  - davit.io/topology
  generation: 1
  managedFields: []
  name: settled-shop
  namespace: settled
  resourceVersion: "693"
  uid: 3eff1518-cdc1-406e-9c8f-186bf66027a6
spec:
  definitions: |
    tosca_definitions_version: alien_dsl_2_0_0
    topology_template:
     node_templates:
      Web: {type: yorc.nodes.kubernetes.api.types.DeploymentResource, properties: {resource_spec: "{metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}, annotations: {}}, spec: {containers: [{name: main, image: nginx}]}}}}"}, requirements: []}
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: revision 1 is deployed
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:20Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 1
    reason: Succeeded
    status: "False"
    type: Stalled
  deployed:
    archive: sha256:80880df8ca0cf2e358d22a9e76be114f4ce72be74373c63a7795cc38ae894fc4
  log:
    page: 4
    relayed: 1
  namespace: settled-shop
  nodes:
  - attributes:
      deployment_id: web
      replicas: "1"
    instance: settled-shop-web-9e586714
    instances: 1
    name: Web
    replicas: 1
    state: started
  observedGeneration: 1
  phase: DEPLOYED
  revision: 1
  salt: sha256:a5a3c84931b89c898c5c8578cc66477c5962f394f6b1b20ec97237459f4cd780
  tasks:
  - finishedAt: "2026-12-31T06:33:20.183600Z"
    id: b9a5650c-e5fc-5af7-9842-73898e107fce
    order:
      action: Deploy
      id: b9a5650c-e5fc-5af7-9842-73898e107fce
    revision: 1
    startedAt: "2026-12-31T06:33:19.557892Z"
    state: DONE
    steps:
      Web_install: DONE
    type: Deploy
---
apiVersion: davit.io/v1alpha1
kind: Topology
metadata:
  creationTimestamp: "2026-12-31T06:33:19Z"
  finalizers:
  - davit.io/topology
  generation: 2
  managedFields: []
  name: unfinished-shop
  namespace: unfinished
  resourceVersion: "875"
  uid: d3bec6c3-b341-4f5b-9dd9-b86d97c7b919
spec:
  definitions: |
    tosca_definitions_version: alien_dsl_2_0_0
    topology_template:
     node_templates:
      Report: {type: yorc.nodes.kubernetes.api.types.JobResource, properties: {resource_spec: "{metadata: {name: report}, spec: {backoffLimit: 0, template: {metadata: {labels: {app: report}, annotations: {sandbox.davit.io/run-for: 1h}}, spec: {containers: [{name: main, image: nginx}]}}}}"}, requirements: []}
  requests:
  - action: Run
    id: c5a69e97-96a4-43ad-96a6-adf88e952003
    workflow: run
status:
  answers:
  - id: c5a69e97-96a4-43ad-96a6-adf88e952003
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: revision 1 is deployed
    observedGeneration: 2
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:19Z"
    message: ""
    observedGeneration: 2
    reason: Succeeded
    status: "False"
    type: Stalled
  deployed:
    archive: sha256:19cc148bb1927bd1317a88609dfd41dc1b08f26c64cb20b2c8acc12816947bd0
  log:
    cursors:
      events 5796f920: "873"
      log da08cb03 main 0: 1798698802 1
      pod da08cb03: 493a8252
    page: 5
    pending:
    - count: 1
      kind: Node
      node: Report
      task: c5a69e97-96a4-43ad-96a6-adf88e952003
      text: Running
      time: "2026-12-31T06:33:24.809302Z"
      workflow: run
    relayed: 1
  namespace: unfinished-shop
  nodes:
  - attributes:
      job_id: report
    instance: unfinished-shop-report-6debca82
    instances: 1
    job:
      name: report
      run: 665cba03d86ee413
      task: c5a69e97-96a4-43ad-96a6-adf88e952003
    message: its Job is running
    name: Report
    state: Running
  observedGeneration: 2
  phase: DEPLOYED
  revision: 1
  salt: sha256:1a748e57a5595a5eedf41eb13fb231581de55c34aa5df94525a446efda425153
  tasks:
  - finishedAt: "2026-12-31T06:33:19.669895Z"
    id: 428b41bb-9a4a-5821-96f0-67f2655d2b3e
    order:
      action: Deploy
      id: 428b41bb-9a4a-5821-96f0-67f2655d2b3e
    revision: 1
    startedAt: "2026-12-31T06:33:19.617135Z"
    state: DONE
    steps:
      Report_install: DONE
    type: Deploy
  - id: c5a69e97-96a4-43ad-96a6-adf88e952003
    order:
      action: Run
      id: c5a69e97-96a4-43ad-96a6-adf88e952003
      workflow: run
    revision: 1
    running:
    - activity: 4
      name: Report_run
      since: "2026-12-31T06:33:24.242652Z"
    startedAt: "2026-12-31T06:33:22.604850Z"
    state: RUNNING
    steps:
      Report_run: RUNNING
    type: CustomWorkflow
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  finalizers:
  - services.cloud.sap.com/sap-btp-finalizer
  generation: 1
  managedFields: []
  name: db
  namespace: settled
  resourceVersion: "410"
  uid: eb402f26-2f3d-43d4-a234-8616b1ee56d3
spec:
  serviceInstanceName: db
status:
  bindingID: 90501151-a2b1-4761-b6a7-2defa427104b
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: The spec is in force
    observedGeneration: 1
    reason: Created
    status: "True"
    type: Succeeded
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    message: ""
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  instanceID: ed626237-b680-45db-87e6-62f942ce5971
  journal:
    applied:
      instanceID: ed626237-b680-45db-87e6-62f942ce5971
      name: db
      offeringID: postgres-id
      planID: postgres-small-id
      spec: 69f6394db24d9603f931390492935014
    broker: market
    checked: "2026-12-31T06:33:16.480832Z"
    last: create
    made: true
    secret:
      annotations:
      - binding
      bindingID: 90501151-a2b1-4761-b6a7-2defa427104b
      content: 8f750a:0057b54069e9708451a00a89410c7648
      generation: 1
      instance: f6d603e5651278f60df6cdf1867ed87b
      labels:
      - services.cloud.sap.com/managed-by-sap-btp-operator
      uid: 5ce6c2aa-e709-4ee5-a571-126c78e2db2b
  observedGeneration: 1
  ready: "True"
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  finalizers:
  - services.cloud.sap.com/sap-btp-finalizer
  generation: 1
  managedFields: []
  name: slow
  namespace: unfinished
  resourceVersion: "772"
  uid: 44a7dfc9-81ab-4321-a01a-785012607b28
spec:
  serviceInstanceName: db
status:
  bindingID: cb556d7f-2ecd-4a09-a8d0-43023dfa42bf
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: the bind is in progress
    observedGeneration: 1
    reason: CreateInProgress
    status: "False"
    type: Succeeded
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: the bind is in progress
    observedGeneration: 1
    reason: CreateInProgress
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: ""
    observedGeneration: 1
    reason: NotProvisioned
    status: "False"
    type: Ready
  instanceID: 6f81f48e-ca3a-4528-8e4a-a0b98ed44d47
  journal:
    applied:
      instanceID: 6f81f48e-ca3a-4528-8e4a-a0b98ed44d47
      name: slow
      offeringID: postgres-id
      planID: postgres-small-id
      spec: 10d62a5707a2d9fad84b1a4a52a227a3
    broker: market
    call:
      accepted: "2026-12-31T06:33:21.773383Z"
      generation: 1
      id: cb556d7f-2ecd-4a09-a8d0-43023dfa42bf
      operation: bind a+b&c=100%/5b657a3e-a116-4c48-bbe2-9cdcf8d75b3f
      sent: "2026-12-31T06:33:21.740231Z"
      type: create
  observedGeneration: 1
  operationType: create
  operationURL: /v2/service_instances/6f81f48e-ca3a-4528-8e4a-a0b98ed44d47/service_bindings/cb556d7f-2ecd-4a09-a8d0-43023dfa42bf/last_operation
  ready: "False"
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata:
  creationTimestamp: "2026-12-31T06:33:15Z"
  finalizers:
  - services.cloud.sap.com/sap-btp-finalizer
  generation: 1
  managedFields: []
  name: db
  namespace: settled
  resourceVersion: "355"
  uid: 43b00611-23b9-4629-aab9-eb5ae33bd0e1
spec:
  broker: market
  serviceOfferingName: postgres
  servicePlanName: small
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: The spec is in force
    observedGeneration: 1
    reason: Created
    status: "True"
    type: Succeeded
  - lastTransitionTime: "2026-12-31T06:33:15Z"
    message: ""
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  dashboardURL: https://dashboard.sandbox.invalid/ed626237-b680-45db-87e6-62f942ce5971
  hashedSpec: 8aa35910f8e6bde4d4c5a8623b1228562804e7d38518d553916ba3638a41acf2
  instanceID: ed626237-b680-45db-87e6-62f942ce5971
  journal:
    applied:
      choice: postgres/small
      maintenanceVersion: 1.0.0
      name: db
      offeringID: postgres-id
      planID: postgres-small-id
      spec: 0e1dcb009ff91b758ba80b4d23c59281
    broker: market
    checked: "2026-12-31T06:33:15.887696Z"
    last: create
    made: true
  observedGeneration: 1
  ready: "True"
  tags:
  - database
  - sql
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata:
  creationTimestamp: "2026-12-31T06:33:17Z"
  finalizers:
  - services.cloud.sap.com/sap-btp-finalizer
  generation: 1
  managedFields: []
  name: db
  namespace: unfinished
  resourceVersion: "495"
  uid: 09c25aa3-be35-493c-b982-7c47f8a84683
spec:
  broker: market
  serviceOfferingName: postgres
  servicePlanName: small
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: The spec is in force
    observedGeneration: 1
    reason: Created
    status: "True"
    type: Succeeded
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: ""
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  dashboardURL: https://dashboard.sandbox.invalid/6f81f48e-ca3a-4528-8e4a-a0b98ed44d47
  hashedSpec: 8aa35910f8e6bde4d4c5a8623b1228562804e7d38518d553916ba3638a41acf2
  instanceID: 6f81f48e-ca3a-4528-8e4a-a0b98ed44d47
  journal:
    applied:
      choice: postgres/small
      maintenanceVersion: 1.0.0
      name: db
      offeringID: postgres-id
      planID: postgres-small-id
      spec: 0e1dcb009ff91b758ba80b4d23c59281
    broker: market
    checked: "2026-12-31T06:33:17.320260Z"
    last: create
    made: true
  observedGeneration: 1
  ready: "True"
  tags:
  - database
  - sql
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  finalizers:
  - services.cloud.sap.com/sap-btp-finalizer
  generation: 1
  managedFields: []
  name: slow
  namespace: unfinished
  resourceVersion: "770"
  uid: 5b1f640c-5717-4ec6-84e4-6b630cc247fd
spec:
  broker: market
  serviceOfferingName: postgres
  servicePlanName: small
status:
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: the provision is in progress
    observedGeneration: 1
    reason: CreateInProgress
    status: "False"
    type: Succeeded
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: the provision is in progress
    observedGeneration: 1
    reason: CreateInProgress
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: ""
    observedGeneration: 1
    reason: NotProvisioned
    status: "False"
    type: Ready
  dashboardURL: https://dashboard.sandbox.invalid/4494b43c-5d6c-454d-a639-d1412abbcd2e
  instanceID: 4494b43c-5d6c-454d-a639-d1412abbcd2e
  journal:
    applied:
      choice: postgres/small
      maintenanceVersion: 1.0.0
      name: slow
      offeringID: postgres-id
      planID: postgres-small-id
      spec: e173e5cb7d938169ac973b8ff6dd3b5f
    broker: market
    call:
      accepted: "2026-12-31T06:33:21.679934Z"
      generation: 1
      id: 4494b43c-5d6c-454d-a639-d1412abbcd2e
      operation: provision a+b&c=100%/750cbe63-6bd5-43d4-895e-a9c3e3b59f30
      sent: "2026-12-31T06:33:21.637429Z"
      type: create
  observedGeneration: 1
  operationType: create
  operationURL: /v2/service_instances/4494b43c-5d6c-454d-a639-d1412abbcd2e/last_operation
  ready: "False"
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  creationTimestamp: "2026-12-31T06:33:16Z"
  generation: 1
  labels:
    rollingupgrade.keikoproj.io/current-status: completed
  managedFields: []
  name: workers
  namespace: settled
  resourceVersion: "513"
  uid: f60392ee-3809-4bf5-a232-d6cac7c6adfd
spec:
  asgName: settled
status:
  completePercentage: 100%
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: every node of group settled is current
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    observedGeneration: 1
    reason: Completed
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:16Z"
    observedGeneration: 1
    reason: Completed
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T06:33:17Z"
    message: every node of group settled is current
    observedGeneration: 1
    reason: Completed
    status: "True"
    type: Complete
  currentStatus: completed
  endTime: "2026-12-31T06:33:17Z"
  journal:
    batchSince: "2026-12-31T06:33:16.552666Z"
    batches: 1
    group: settled
    joined: true
    target: template workers version 2
    terminated: "2026-12-31T06:33:16.796126Z"
  lastDrainTime: "2026-12-31T06:33:16Z"
  lastTerminationTime: "2026-12-31T06:33:16Z"
  nodesProcessed: 1
  observedGeneration: 1
  replaced:
  - instanceID: i-15ede79a013d14fb0
    nodeName: node-13d14fb0
    why: template workers version 1, not 2
    zone: sandbox-a
  startTime: "2026-12-31T06:33:16Z"
  statistics:
  - durationCount: 1
    durationSum: 86ms
    stepName: kickoff
  - durationCount: 1
    durationSum: 0s
    stepName: predrain_script
  - durationCount: 1
    durationSum: 137ms
    stepName: drain
  - durationCount: 1
    durationSum: 0s
    stepName: postdrain_script
  - durationCount: 1
    durationSum: 0s
    stepName: post_wait
  - durationCount: 1
    durationSum: 21ms
    stepName: terminate
  - durationCount: 1
    durationSum: 0s
    stepName: post_terminate
  - durationCount: 1
    durationSum: 79ms
    stepName: terminated
  - durationCount: 1
    durationSum: 322ms
    stepName: total
  totalNodes: 1
  totalProcessingTime: 1s
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata:
  creationTimestamp: "2026-12-31T06:33:21Z"
  generation: 1
  labels:
    rollingupgrade.keikoproj.io/current-status: running
  managedFields: []
  name: workers
  namespace: unfinished
  resourceVersion: "877"
  uid: f37ca368-2e7f-4e49-974b-e0bee9c53676
spec:
  asgName: unfinished
  replacementTimeoutSeconds: 3600
  strategy:
    mode: eager
status:
  batch:
  - instanceID: i-03b4a803d26620fd1
    nodeName: node-26620fd1
    since: "2026-12-31T06:33:21.951079Z"
    step: desired_node_ready
    why: template workers version 1, not 2
    zone: sandbox-a
  completePercentage: 0%
  conditions:
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: '1 of the 2 that group unfinished desires are ready: the group has not
      launched the rest'
    observedGeneration: 1
    reason: AwaitsCapacity
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    message: '1 of the 2 that group unfinished desires are ready: the group has not
      launched the rest'
    observedGeneration: 1
    reason: AwaitsCapacity
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T06:33:21Z"
    observedGeneration: 1
    reason: AwaitsCapacity
    status: "False"
    type: Stalled
  currentStatus: running
  journal:
    batchSince: "2026-12-31T06:33:21.806255Z"
    batches: 1
    group: unfinished
    joined: true
    old:
    - i-03b4a803d26620fd1
    - i-4cf29708759c15799
    target: template workers version 2
    waitingSince: "2026-12-31T06:33:21.980227Z"
  lastBatchNodes:
  - node-26620fd1
  nodeInProcessing:
    node-26620fd1:
      nodeName: node-26620fd1
      stepEndTime: "2026-12-31T06:33:21Z"
      stepName: desired_node_ready
      stepStartTime: "2026-12-31T06:33:21Z"
      upgradeStartTime: "2026-12-31T06:33:21Z"
  observedGeneration: 1
  standby:
  - i-03b4a803d26620fd1
  startTime: "2026-12-31T06:33:21Z"
  statistics:
  - durationCount: 1
    durationSum: 145ms
    stepName: kickoff
  totalNodes: 2
  waiting:
  - instanceID: i-4cf29708759c15799
    nodeName: node-59c15799
    why: template workers version 1, not 2
    zone: sandbox-b
