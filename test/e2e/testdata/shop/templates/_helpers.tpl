{{/* New in each render, and the same in all of its templates. */}}
{{- define "shop.password" -}}
{{- if not .Values.generated }}{{ $_ := set .Values "generated" (printf "pw-%s" (randAlphaNum 20)) }}{{ end -}}
{{- .Values.generated -}}
{{- end -}}

{{- define "shop.containers" -}}
containers:
  - name: main
    image: shop:{{ .Values.edition }}
    env:
      - name: PASSWORD
        value: {{ include "shop.password" . }}
{{- end -}}
