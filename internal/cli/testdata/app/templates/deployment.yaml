apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{ .Values.selector }}: {{ .Release.Name }}
  template:
    metadata:
      labels:
        {{ .Values.selector }}: {{ .Release.Name }}
      annotations:
        {{- range $key, $value := .Values.pod }}
        sandbox.davit.io/{{ $key }}: {{ quote $value }}
        {{- end }}
    spec:
      containers:
        - name: main
          image: app
