# Raises maxPods from 250, in a ConfigMap whose mirror is immutable.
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
