apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels:
      {{- include "shop.labels" . | nindent 6 }}
      app.kubernetes.io/component: web
  template:
    metadata:
      labels:
        {{- include "shop.labels" . | nindent 8 }}
        app.kubernetes.io/component: web
      {{- if eq (toString .Values.image.tag) "broken" }}
      annotations:
        # In the sandbox no container runs, and this makes the pod seem to crash.
        sandbox.davit.io/fail: "true"
      {{- end }}
    spec:
      containers:
        - name: web
          image: {{ include "shop.image" . }}
          ports:
            - name: http
              containerPort: 80
          readinessProbe:
            httpGet:
              port: http
          envFrom:
            - secretRef:
                name: {{ .Release.Name | quote }}
