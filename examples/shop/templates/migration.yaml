# Stands in for a database migration, which must not run twice.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
  labels:
    {{- include "shop.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-upgrade
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        {{- include "shop.labels" . | nindent 8 }}
        app.kubernetes.io/component: migration
      annotations:
        # In the sandbox no container runs, and this says how long the pod seems to.
        sandbox.davit.io/run-for: {{ .Values.migration.seconds }}s
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ include "shop.image" . }}
          command: [sleep, {{ .Values.migration.seconds | quote }}]
          envFrom:
            - secretRef:
                name: {{ .Release.Name | quote }}
