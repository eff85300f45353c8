{{- range list "ConfigMap" "Secret" }}
---
apiVersion: v1
kind: {{ . }}
metadata: {name: neighbour, labels: {soak.davit.io/bystander: "true"}}
{{- end }}
