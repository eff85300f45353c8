{{- range $i := until 10 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: part-{{ $i }}
data:
  part: {{ $i | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: part-{{ $i }}
spec:
  selector: {app: part-{{ $i }}}
  ports: [{port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: part-{{ $i }}
spec:
  selector:
    matchLabels: {app: part-{{ $i }}}
  template:
    metadata:
      labels: {app: part-{{ $i }}}
    spec:
      containers:
        - name: main
          image: registry.example/part:1
          envFrom: [{configMapRef: {name: part-{{ $i }}}}]
{{- end }}
