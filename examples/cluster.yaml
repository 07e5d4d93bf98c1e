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
  name: worker
spec:
  configuration: { name: rendered-worker-4577d3da }
  machineConfigSelector:
    matchLabels:
      machineconfiguration.openshift.io/role: worker
status:
  configuration: { name: rendered-worker-4577d3da }
  conditions:
    - { type: Updated, status: 'True' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-4577d3da
spec:
  config:
    ignition: { version: 3.4.0 }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-09c2e1b8
spec:
  config:
    ignition: { version: 3.4.0 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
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
