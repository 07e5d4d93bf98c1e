# A small healthy cluster, with one hosted cluster. The demo loads it; --from reads it too.
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
status:
  desired: { version: 4.19.3 }
  history:
    - { version: 4.19.3, state: Completed }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: master
  labels: { pools.operator.machineconfiguration.openshift.io/master: '' }
spec:
  configuration: { name: rendered-master-354cc984 }
  machineConfigSelector:
    matchLabels: { machineconfiguration.openshift.io/role: master }
  nodeSelector:
    matchLabels: { node-role.kubernetes.io/master: '' }
status:
  configuration: { name: rendered-master-354cc984 }
  conditions:
    - { type: Updated, status: 'True' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 00-master
  labels: { machineconfiguration.openshift.io/role: master }
spec:
  config:
    ignition: { version: 3.4.0 }
    storage:
      files:
        - { path: /etc/motd, mode: 420, overwrite: true, contents: { source: 'data:,Welcome' } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-master-354cc984
spec:
  config:
    ignition: { version: 3.4.0 }
    storage:
      files:
        - { path: /etc/motd, mode: 420, overwrite: true, contents: { source: 'data:,Welcome' } }
---
apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels: { node-role.kubernetes.io/master: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels: { node-role.kubernetes.io/master: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  labels: { node-role.kubernetes.io/master: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: worker
  labels: { pools.operator.machineconfiguration.openshift.io/worker: '' }
spec:
  configuration: { name: rendered-worker-4577d3da }
  machineConfigSelector:
    matchLabels: { machineconfiguration.openshift.io/role: worker }
  nodeSelector:
    matchLabels: { node-role.kubernetes.io/worker: '' }
status:
  configuration: { name: rendered-worker-4577d3da }
  conditions:
    - { type: Updated, status: 'True' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 00-worker
  labels: { machineconfiguration.openshift.io/role: worker }
spec:
  config:
    ignition: { version: 3.4.0 }
    storage:
      files:
        - { path: /etc/motd, mode: 420, overwrite: true, contents: { source: 'data:,Welcome' } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-4577d3da
spec:
  config:
    ignition: { version: 3.4.0 }
    storage:
      files:
        - { path: /etc/motd, mode: 420, overwrite: true, contents: { source: 'data:,Welcome' } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-09c2e1b8
spec:
  config:
    ignition: { version: 3.4.0 }
    storage:
      files:
        - { path: /etc/motd, mode: 420, overwrite: true, contents: { source: 'data:,Hello' } }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels: { node-role.kubernetes.io/worker: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { node-role.kubernetes.io/worker: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: { node-role.kubernetes.io/worker: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineOSBuildList
items: []
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: custom-kubelet
  namespace: clusters
data:
  config: |
    apiVersion: machineconfiguration.openshift.io/v1
    kind: KubeletConfig
    metadata:
      name: max-pods
    spec:
      kubeletConfig:
        maxPods: 250
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: workers
  namespace: clusters
spec:
  clusterName: shop
  replicas: 3
  platform: { type: Agent }
  management: { upgradeType: Replace }
  config:
    - name: custom-kubelet
status:
  version: 4.19.3
  replicas: 3
  conditions:
    - { type: Ready, status: 'True', reason: AsExpected }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: custom-kubelet-workers
  namespace: clusters-shop
  labels:
    hypershift.openshift.io/mirrored-config: 'true'
    hypershift.openshift.io/nodePool: workers
immutable: true
data:
  config: |
    apiVersion: machineconfiguration.openshift.io/v1
    kind: KubeletConfig
    metadata:
      name: max-pods
    spec:
      kubeletConfig:
        maxPods: 250
