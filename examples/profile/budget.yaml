apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name | quote }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "shop.labels" . | nindent 6 }}
