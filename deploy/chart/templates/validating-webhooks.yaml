{{- $call := include "poolguard.call" (list . "/validate") -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "poolguard.configurationMetadata" . | nindent 2 }}
webhooks:
  {{- range (include "poolguard.declarations" . | fromYaml).webhooks }}
  - name: {{ .name }}.poolguard.dev
    failurePolicy: {{ and .failsClosed (eq $.Values.mode "enforce") | ternary "Fail" "Ignore" }}
    {{- $call | nindent 4 }}
    rules:
      {{- range .rules }}
      - {{ toJson . }}
      {{- end }}
    {{- with .exceptNamespaceLabel }}
    namespaceSelector:
      matchExpressions:
        - {key: {{ . }}, operator: DoesNotExist}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ include "poolguard.namespace" $ | quote }}]}
    {{- end }}
    matchConditions:
      {{- if not .failsClosed }}
      - name: by-a-person
        expression: |-
          {{- if eq .name "configmaps" }}
          (has(request.name) && request.name == 'poolguard-status-probe') ||
          {{- end }}
          {{- with .fromThePlatform }}
          {{ . }} ||
          {{- end }}
          {{- include "poolguard.byPerson" $ | nindent 10 }}
      {{- end }}
      {{- range .matchConditions }}
      - name: {{ .name }}
        expression: |-
          {{- .expression | nindent 10 }}
      {{- end }}
  {{- end }}
