# For `check --delete`: a config of cluster.yaml that nothing needs.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-09c2e1b8
spec:
  config:
    ignition: { version: 3.4.0 }
