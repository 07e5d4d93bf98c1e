# For `check --delete`: the config that the workers of cluster.yaml run.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-4577d3da
spec:
  config:
    ignition: { version: 3.4.0 }
