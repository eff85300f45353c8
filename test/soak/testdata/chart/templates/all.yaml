{{- $name := .Release.Name }}
{{- $token := .Values.token }}
{{- $password := randAlphaNum 20 }}
{{- define "hook" }}
---
apiVersion: {{ if eq .kind "Job" }}batch/{{ end }}v1
kind: {{ .kind }}
metadata:
  name: {{ .release }}-{{ .name }}
  annotations:
    helm.sh/hook: {{ .events }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
{{- if eq .kind "Job" }}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 0
  template:
    metadata:
      annotations: {soak.davit.io/act: {{ .release }}/{{ .name }}/{{ .token }}, soak.davit.io/password: "{{ .password }}"}
    spec: {restartPolicy: Never, containers: [{name: main, image: hook}]}
{{- else }}
    soak.davit.io/act: {{ .release }}/{{ .name }}/{{ .token }}
    sandbox.davit.io/fail: "{{ .fail | default false }}"
spec: {restartPolicy: Never, containers: [{name: main, image: hook}]}
{{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}, annotations: {soak.davit.io/token: {{ $token }}}}
data: {token: {{ $token }}, colour: {{ .Values.colour }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ if .Values.clash }}bystander{{ else }}{{ $name }}-{{ $token }}{{ end }}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
stringData: {password: "{{ $password }}"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}, annotations: {soak.davit.io/token: {{ $token }}}}
spec:
  revisionHistoryLimit: 1
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec: {containers: [{name: main, image: {{ $token }}}]}
{{- if .Values.bad }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ $name }}-data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{- end }}
{{- include "hook" (dict "release" $name "kind" "Job" "name" "migrate" "events" "pre-install,pre-upgrade" "token" $token "password" $password) }}
{{- include "hook" (dict "release" $name "kind" "Pod" "name" "smoke" "events" "post-install,post-upgrade" "token" $token "fail" .Values.bad) }}
{{- include "hook" (dict "release" $name "kind" "Pod" "name" "check" "events" "test" "token" "any") }}
{{- include "hook" (dict "release" $name "kind" "Job" "name" "leave" "events" "pre-delete" "token" "any") }}
{{- if .Values.undo }}
{{- include "hook" (dict "release" $name "kind" "Pod" "name" "undo" "events" "pre-rollback" "token" "any") }}
{{- end }}
