{{- /* A live `helm install -n poolguard` has its namespace already; `helm template` looks nothing up. */}}
{{- $offline := and (eq .Release.Namespace "poolguard") (not (lookup "v1" "Namespace" "" "default")) }}
{{- if or (eq .Release.Namespace "default") $offline }}
apiVersion: v1
kind: Namespace
metadata:
  {{- include "poolguard.clusterMetadata" . | nindent 2 }}
    pod-security.kubernetes.io/enforce: restricted
{{- end }}
