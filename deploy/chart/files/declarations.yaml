# Generated from src/rules and src/kinds by `npm run generate`.
watch:
  - clusterversions
  - machineconfigurations
  - machineconfigpools
  - machineosbuilds
  - mirrors
  - generated-kubeletconfigs
  - machineconfigs
  - nodes
  - machineconfignodes
  - nodepools
reads:
  - apiGroups:
      - config.openshift.io
    resources:
      - clusterversions
    verbs:
      - list
      - watch
  - apiGroups:
      - operator.openshift.io
    resources:
      - machineconfigurations
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - hostedclusters
    verbs:
      - get
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigpools
    verbs:
      - list
      - watch
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineosbuilds
    verbs:
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - list
      - watch
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfignodes
    verbs:
      - list
      - watch
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - nodepools
    verbs:
      - list
      - watch
webhooks:
  - name: deletes
    failsClosed: true
    rules:
      - apiGroups:
          - machineconfiguration.openshift.io
        apiVersions:
          - v1
        resources:
          - machineconfigpools
        operations:
          - DELETE
      - apiGroups:
          - machineconfiguration.openshift.io
        apiVersions:
          - v1
        resources:
          - machineconfigs
        operations:
          - DELETE
    matchConditions:
      - name: irreversible
        expression: |-
          request.kind.kind == 'MachineConfigPool' ||
          request.kind.kind == 'MachineConfig' && oldObject.metadata.name.startsWith('rendered-')
  - name: configs
    failsClosed: false
    rules:
      - apiGroups:
          - machineconfiguration.openshift.io
        apiVersions:
          - v1
        resources:
          - machineconfigpools
        operations:
          - UPDATE
      - apiGroups:
          - machineconfiguration.openshift.io
        apiVersions:
          - v1
        resources:
          - machineconfigs
        operations:
          - CREATE
          - UPDATE
          - DELETE
      - apiGroups:
          - machineconfiguration.openshift.io
        apiVersions:
          - v1
        resources:
          - kubeletconfigs
        operations:
          - CREATE
          - UPDATE
      - apiGroups:
          - hypershift.openshift.io
        apiVersions:
          - v1beta1
        resources:
          - nodepools
        operations:
          - CREATE
          - UPDATE
    matchConditions:
      - name: not-an-irreversible-machineconfig-delete
        expression: request.operation != 'DELETE' || !(request.kind.kind == 'MachineConfig' && oldObject.metadata.name.startsWith('rendered-'))
      - name: machineconfigpool-settings-or-labels-change
        expression: |-
          !(request.kind.kind == 'MachineConfigPool') || (request.operation != 'UPDATE' || ['machineConfigSelector', 'nodeSelector', 'maxUnavailable', 'paused', 'osImageStream'].exists(field,
            (has(object.spec) && field in object.spec ? [object.spec[field]] : []) !=
            (has(oldObject.spec) && field in oldObject.spec ? [oldObject.spec[field]] : [])) ||
          (has(object.metadata.labels) ? object.metadata.labels : {}) != (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}))
      - name: nodepool-node-config-changes
        expression: |-
          !(request.kind.kind == 'NodePool') || (request.operation != 'UPDATE' || ['config', 'tuningConfig', 'release', 'osImageStream'].exists(field,
            (has(object.spec) && field in object.spec ? [object.spec[field]] : []) !=
            (has(oldObject.spec) && field in oldObject.spec ? [oldObject.spec[field]] : [])))
    fromThePlatform: request.operation == 'DELETE' && request.kind.kind == 'MachineConfig'
  - name: configmaps
    failsClosed: false
    rules:
      - apiGroups:
          - ''
        apiVersions:
          - v1
        resources:
          - configmaps
        operations:
          - CREATE
          - UPDATE
          - DELETE
    exceptNamespaceLabel: hypershift.openshift.io/hosted-control-plane
    matchConditions:
      - name: outside-system-namespaces
        expression: "!request.namespace.startsWith('kube-') && !request.namespace.startsWith('openshift-')"
      - name: has-a-payload-key
        expression: "[object, oldObject].exists(o, o != null && has(o.data) && ('config' in o.data || 'tuning' in o.data))"
    fromThePlatform: ''
  - name: nodes
    failsClosed: false
    rules:
      - apiGroups:
          - ''
        apiVersions:
          - v1
        resources:
          - nodes
        operations:
          - UPDATE
    matchConditions:
      - name: config-annotation-or-role-changes
        expression: |-
          ['machineconfiguration.openshift.io/currentConfig', 'machineconfiguration.openshift.io/desiredConfig'].exists(key,
            (has(object.metadata.annotations) && key in object.metadata.annotations ? object.metadata.annotations[key] : '') !=
            (has(oldObject.metadata.annotations) && key in oldObject.metadata.annotations ? oldObject.metadata.annotations[key] : '')) ||
          (has(object.metadata.labels) ? object.metadata.labels : {}).exists(key, key.startsWith('node-role.kubernetes.io/') &&
            !(key in (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}) && oldObject.metadata.labels[key] == object.metadata.labels[key])) ||
          (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}).exists(key, key.startsWith('node-role.kubernetes.io/') &&
            !(key in (has(object.metadata.labels) ? object.metadata.labels : {}) && object.metadata.labels[key] == oldObject.metadata.labels[key]))
    fromThePlatform: ''
