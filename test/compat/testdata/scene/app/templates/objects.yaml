{{- define "pod" }}{restartPolicy: {{ . }}, containers: [{name: main, image: main}]}{{ end }}
{{- $name := .Release.Name }}
{{- with .Values.show }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}}
data: {show: {{ toJson . | quote }}}
{{- end }}
{{- if .Values.random }}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
data: {password: {{ randAlphaNum 12 | b64enc }}}
{{- end }}
{{- with .Values.startAfter }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}, annotations: {sandbox.davit.io/start-after: {{ . }}}}
    spec: {{ include "pod" "Always" }}
{{- end }}
{{- with .Values.heldJob }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: {{ $name }}-held, annotations: {helm.sh/hook: {{ . }}}}
spec:
  ttlSecondsAfterFinished: 0
  template:
    metadata: {annotations: {sandbox.davit.io/run-for: 1h}}
    spec: {{ include "pod" "Never" }}
{{- end }}
{{- range $event, $steering := .Values.pods }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}-{{ $event }}
  annotations:
    helm.sh/hook: {{ $event }}
    {{- range $key, $value := $steering }}
    sandbox.davit.io/{{ $key }}: {{ quote $value }}
    {{- end }}
spec: {{ include "pod" "Never" }}
{{- end }}
