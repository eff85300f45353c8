{apiVersion: v1, kind: Namespace, metadata: {name: settled}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: unfinished}}
---
apiVersion: davit.io/v1alpha1
kind: Cluster
metadata: {name: edge-a, labels: {site: a}}
spec: {kubeconfig: ${access}}
---
apiVersion: davit.io/v1alpha1
kind: Cluster
metadata: {name: edge-b, labels: {site: b}}
spec: {kubeconfig: ${access}}
---
apiVersion: davit.io/v1alpha1
kind: ServiceBroker
metadata: {name: market}
spec: {url: "${broker}", credentials: ${access}}
