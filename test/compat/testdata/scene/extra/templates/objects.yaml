apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-extra}
data: {show: {{ toJson .Values.show | quote }}}
