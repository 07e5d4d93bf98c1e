{{- define "poolguard.hookMetadata" -}}
name: poolguard-release-finalizers
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-weight: {{ . | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
{{- end }}

{{- /* It runs in the release's namespace, which is the one sure to outlive the uninstall. */}}
{{- if .Values.mutations.finalizer }}
# For `helm uninstall` only. To apply what `helm template` prints, give it --no-hooks.
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: {{ .Release.Namespace | quote }}
  {{- include "poolguard.hookMetadata" 0 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "poolguard.hookMetadata" 0 | nindent 2 }}
rules:
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs]
    verbs: [list, patch]
  # To say which of the configs that go are still needed.
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools, machineosbuilds]
    verbs: [list]
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "poolguard.hookMetadata" 1 | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: poolguard-release-finalizers}
subjects:
  - {kind: ServiceAccount, name: poolguard-release-finalizers, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: {{ .Release.Namespace | quote }}
  {{- include "poolguard.hookMetadata" 2 | nindent 2 }}
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 280
  template:
    spec:
      serviceAccountName: poolguard-release-finalizers
      restartPolicy: Never
      {{- include "poolguard.pod" . | nindent 6 }}
      containers:
        - name: poolguard
          args: [release-finalizers, --wait-for-pods={{ include "poolguard.namespace" . }}]
          {{- include "poolguard.container" . | nindent 10 }}
{{- end }}
