apiVersion: v1
kind: ServiceAccount
metadata:
  name: migrator
  annotations:
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback,pre-delete
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
---
# This one vanishes as soon as it ends.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback,pre-delete
spec:
  {{- if not .Values.helmCanRun }}
  ttlSecondsAfterFinished: 0
  {{- end }}
  template:
    metadata:
      annotations:
        sandbox.davit.io/run-for: {{ .Values.migrateFor }}
    spec:
      restartPolicy: Never
      serviceAccountName: migrator
      {{- include "shop.containers" . | nindent 6 }}
---
# This one stays, so that each later operation finds an earlier run in its way.
apiVersion: batch/v1
kind: Job
metadata:
  name: verify
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback,post-delete
spec:
  backoffLimit: 0
  template:
    metadata:
      annotations:
        sandbox.davit.io/fail: {{ .Values.failVerify | quote }}
    spec:
      restartPolicy: Never
      {{- include "shop.containers" . | nindent 6 }}
---
apiVersion: v1
kind: Pod
metadata:
  {{ if .Values.helmCanRun }}name: notify{{ else }}generateName: notify-{{ end }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback,post-delete,test
    helm.sh/hook-weight: "1"
    helm.sh/hook-delete-policy: hook-succeeded
spec:
  restartPolicy: Never
  {{- include "shop.containers" . | nindent 2 }}
