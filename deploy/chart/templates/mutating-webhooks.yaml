{{- if or .Values.mutations.mutableMirrors .Values.mutations.finalizer }}
{{- $call := include "poolguard.call" (list . "/mutate") -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "poolguard.configurationMetadata" . | nindent 2 }}
webhooks:
  {{- if .Values.mutations.mutableMirrors }}
  - name: mirrors.poolguard.dev
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    {{- $call | nindent 4 }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
    objectSelector:
      matchExpressions:
        - {key: hypershift.openshift.io/mirrored-config, operator: Exists}
    matchConditions:
      - name: becomes-immutable
        expression: |-
          has(object.immutable) && object.immutable &&
          !(oldObject != null && has(oldObject.immutable) && oldObject.immutable)
  {{- end }}
  {{- if .Values.mutations.finalizer }}
  - name: finalizer.poolguard.dev
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    {{- $call | nindent 4 }}
    rules:
      - apiGroups: [machineconfiguration.openshift.io]
        apiVersions: [v1]
        resources: [machineconfigs]
        operations: [CREATE]
    matchConditions:
      - name: rendered-config
        expression: >-
          has(object.metadata.name) && object.metadata.name.startsWith('rendered-')
  {{- end }}
{{- end }}
