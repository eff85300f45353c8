apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name | quote }}
stringData:
  DATABASE_URI: {{ .Values.database.uri | quote }}
