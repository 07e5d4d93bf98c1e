{{- $namespace := include "poolguard.namespace" . }}
{{- if eq .Values.tls.source "self-managed" }}
# poolguard fills it. It is made here because RBAC cannot grant the creation of one named Secret.
apiVersion: v1
kind: Secret
type: Opaque
metadata:
  name: poolguard-ca
  namespace: {{ $namespace | quote }}
  labels:
    app.kubernetes.io/name: poolguard
{{- else if eq .Values.tls.source "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
spec:
  secretName: {{ .Values.tls.secretName | quote }}
  dnsNames: [poolguard.{{ $namespace }}.svc]
  issuerRef:
    {{- .Values.tls.issuerRef | default (dict "kind" "Issuer" "name" "poolguard") | toYaml | nindent 4 }}
{{- if not .Values.tls.issuerRef }}
# A CA of its own: a self-signed serving certificate would change the caBundle at every renewal.
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: poolguard-root, namespace: {{ $namespace | quote }}}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: poolguard-root, namespace: {{ $namespace | quote }}}
spec:
  isCA: true
  commonName: poolguard-root
  secretName: poolguard-root
  duration: 87600h
  privateKey: {rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: poolguard-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: poolguard, namespace: {{ $namespace | quote }}}
spec:
  ca: {secretName: poolguard-root}
{{- end }}
{{- end }}
