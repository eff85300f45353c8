apiVersion: v1
kind: ConfigMap
metadata:
  name: sizing
data:
  values.yaml: |
    replicaCount: 1
---
apiVersion: v1
kind: Secret
metadata:
  name: build
stringData:
  tag: "1.28"
