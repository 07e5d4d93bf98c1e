{{- $call := include "poolguard.call" (list . "/validate") -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "poolguard.configurationMetadata" . | nindent 2 }}
webhooks:
  # The only entry that fails closed. No recovery needs these deletes.
  - name: deletes.poolguard.dev
    failurePolicy: {{ eq .Values.mode "enforce" | ternary "Fail" "Ignore" }}
    {{- $call | nindent 4 }}
    rules:
      - apiGroups: [machineconfiguration.openshift.io]
        apiVersions: [v1]
        resources: [machineconfigs, machineconfigpools]
        operations: [DELETE]
    matchConditions:
      # By oldObject, because a collection delete has no request.name.
      - name: pool-or-rendered-config
        expression: >-
          request.kind.kind == 'MachineConfigPool' || oldObject.metadata.name.startsWith('rendered-')

  - name: configs.poolguard.dev
    failurePolicy: Ignore
    {{- $call | nindent 4 }}
    rules:
      - apiGroups: [machineconfiguration.openshift.io]
        apiVersions: [v1]
        resources: [machineconfigs]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [machineconfiguration.openshift.io]
        apiVersions: [v1]
        resources: [kubeletconfigs]
        operations: [CREATE, UPDATE]
      - apiGroups: [hypershift.openshift.io]
        apiVersions: [v1beta1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: other-deletes-and-writes-by-people
        expression: |-
          request.operation == 'DELETE' ? !oldObject.metadata.name.startsWith('rendered-') :
          {{- include "poolguard.byPerson" . | nindent 10 }}
      - name: nodepool-references-change
        expression: |-
          request.kind.kind != 'NodePool' || ['config', 'tuningConfig'].exists(field,
            (field in object.spec ? object.spec[field] : []) !=
            (oldObject != null && field in oldObject.spec ? oldObject.spec[field] : []))

  - name: configmaps.poolguard.dev
    failurePolicy: Ignore
    {{- $call | nindent 4 }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE, DELETE]
    namespaceSelector:
      matchExpressions:
        - {key: hypershift.openshift.io/hosted-control-plane, operator: DoesNotExist}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ include "poolguard.namespace" . | quote }}]}
    matchConditions:
      - name: outside-system-namespaces
        expression: >-
          !request.namespace.startsWith('kube-') && !request.namespace.startsWith('openshift-')
      - name: has-a-payload-key
        expression: |-
          [object, oldObject].exists(o,
            o != null && has(o.data) && ('config' in o.data || 'tuning' in o.data))
      - name: by-a-person
        expression: |-
          {{- include "poolguard.byPerson" . | nindent 10 }}

  - name: nodes.poolguard.dev
    failurePolicy: Ignore
    {{- $call | nindent 4 }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [nodes]
        operations: [UPDATE]
    matchConditions:
      - name: by-a-person
        expression: |-
          {{- include "poolguard.byPerson" . | nindent 10 }}
      - name: config-annotation-changes
        expression: |-
          ['machineconfiguration.openshift.io/currentConfig', 'machineconfiguration.openshift.io/desiredConfig'].exists(key,
            (has(object.metadata.annotations) && key in object.metadata.annotations ? object.metadata.annotations[key] : '') !=
            (has(oldObject.metadata.annotations) && key in oldObject.metadata.annotations ? oldObject.metadata.annotations[key] : ''))
