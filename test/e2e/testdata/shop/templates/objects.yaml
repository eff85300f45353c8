{{- $live := lookup "v1" "Secret" .Release.Namespace "shop" }}
apiVersion: v1
kind: Secret
metadata:
  name: shop
stringData:
  session: {{ include "shop.password" . }}
  database: {{ if $live }}{{ $live.data.database | b64dec }}{{ else }}pw-{{ randAlphaNum 20 }}{{ end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: edition-{{ .Values.edition }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kept
  annotations:
    helm.sh/resource-policy: keep
data:
  edition: {{ .Values.edition }}
  only-{{ .Values.edition }}: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "shop.containers" . | nindent 6 }}
