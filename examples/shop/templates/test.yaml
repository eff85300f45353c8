apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test
  labels:
    {{- include "shop.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  containers:
    - name: fetch
      image: {{ include "shop.image" . }}
      command: [curl, --fail, --silent, --show-error, "http://{{ .Release.Name }}"]
