{{- define "shop.image" -}}
{{ printf "%s:%v" .Values.image.repository .Values.image.tag | quote }}
{{- end }}

{{- define "shop.labels" -}}
app.kubernetes.io/name: shop
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}
