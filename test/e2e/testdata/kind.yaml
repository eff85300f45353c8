# A cluster for `make e2e`; see docs/testing.md.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
# From Kubernetes 1.36, the policy needs neither of these.
featureGates:
  MutatingAdmissionPolicy: true
runtimeConfig:
  admissionregistration.k8s.io/v1beta1: "true"
nodes:
  - role: control-plane
    image: kindest/node:v1.34.3
