# maxPods was raised in a ConfigMap that two pools share. Neither mirror can follow.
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
        maxPods: 500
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
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: gpus
  namespace: clusters
spec:
  clusterName: shop
  replicas: 2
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
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: custom-kubelet-gpus
  namespace: clusters-shop
  labels:
    hypershift.openshift.io/mirrored-config: 'true'
    hypershift.openshift.io/nodePool: gpus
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
