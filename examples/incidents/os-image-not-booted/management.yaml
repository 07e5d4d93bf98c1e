# A ConfigMap was added to an in-place pool. One node booted its old OS image, and the pool stopped.
apiVersion: v1
kind: ConfigMap
metadata:
  name: max-pods
  namespace: clusters
data:
  config: |
    apiVersion: machineconfiguration.openshift.io/v1
    kind: KubeletConfig
    metadata:
      name: max-pods
    spec:
      kubeletConfig:
        maxPods: 300
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: edge
  namespace: clusters
spec:
  clusterName: shop
  replicas: 2
  platform: { type: Agent }
  management: { upgradeType: InPlace }
  config:
    - name: max-pods
status:
  version: 4.19.3
  conditions:
    - type: UpdatingConfig
      status: 'False'
      reason: InplaceUpgradeFailed
      message: >-
        Node edge-1 in nodepool degraded: disk validation failed: expected target osImageURL "registry.example/os@sha256:b2", have "registry.example/os@sha256:a1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: max-pods-edge
  namespace: clusters-shop
  labels:
    hypershift.openshift.io/mirrored-config: 'true'
    hypershift.openshift.io/nodePool: edge
immutable: false
data:
  config: |
    apiVersion: machineconfiguration.openshift.io/v1
    kind: KubeletConfig
    metadata:
      name: max-pods
    spec:
      kubeletConfig:
        maxPods: 300
