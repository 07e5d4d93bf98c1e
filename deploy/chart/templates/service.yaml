apiVersion: v1
kind: Service
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
  {{- if eq .Values.tls.source "service-ca" }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: {{ .Values.tls.secretName | quote }}
  {{- end }}
spec:
  selector:
    {{- include "poolguard.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
