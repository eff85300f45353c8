{{- $existing := lookup "v1" "Secret" .Release.Namespace .Release.Name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name | quote }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
data:
  DATABASE_PASSWORD: {{ dig "data" "DATABASE_PASSWORD" (randAlphaNum 24 | b64enc) $existing | quote }}
