{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "poolguard.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  # An empty `from` admits anyone. To admit OpenShift's API server, which is on the host network,
  # select the namespace label policy-group.network.openshift.io/host-network: "".
  ingress:
    - ports: [{port: https}]
      from: {{ .Values.networkPolicy.webhookFrom | toJson }}
    - ports: [{port: metrics}]
      from: {{ .Values.networkPolicy.metricsFrom | toJson }}
{{- end }}
