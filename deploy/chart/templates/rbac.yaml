{{- $selfManaged := eq .Values.tls.source "self-managed" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "poolguard.clusterMetadata" . | nindent 2 }}
rules:
  {{- range (include "poolguard.declarations" . | fromYaml).reads }}
  - {{ toJson . }}
  {{- end }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  {{- if $selfManaged }}
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - validatingwebhookconfigurations
      {{- if or .Values.mutations.mutableMirrors .Values.mutations.finalizer }}
      - mutatingwebhookconfigurations
      {{- end }}
    resourceNames: [poolguard]
    verbs: [get, patch]
  {{- end }}
  {{- if .Values.mutations.finalizer }}
  # RBAC cannot limit a patch to finalizers: this amounts to root on every node.
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs]
    verbs: [patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "poolguard.clusterMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: poolguard}
subjects:
  - {kind: ServiceAccount, name: poolguard, namespace: {{ include "poolguard.namespace" . | quote }}}
{{- if $selfManaged }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [poolguard-ca]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: poolguard}
subjects:
  - {kind: ServiceAccount, name: poolguard, namespace: {{ include "poolguard.namespace" . | quote }}}
{{- end }}
