{{- if .Values.hook }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-job
  annotations:
    helm.sh/hook: {{ .Values.hook }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 0
  template:
    metadata:
      annotations:
        {{- range $key, $value := .Values.hookPod }}
        sandbox.davit.io/{{ $key }}: {{ quote $value }}
        {{- end }}
    spec:
      restartPolicy: Never
      containers:
        - name: job
          image: app
---
{{- end }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test
  annotations:
    helm.sh/hook: test
    {{- range $key, $value := .Values.testPod }}
    sandbox.davit.io/{{ $key }}: {{ quote $value }}
    {{- end }}
spec:
  restartPolicy: Never
  containers:
    - name: test
      image: app
