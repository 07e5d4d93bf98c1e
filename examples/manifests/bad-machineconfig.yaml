# Two mistakes that the API server accepts: a read-only path, and a decimal mode.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 99-health-script
  labels:
    machineconfiguration.openshift.io/role: worker
spec:
  config:
    ignition: { version: 3.2.0 }
    storage:
      files:
        - path: /usr/bin/health
          mode: 755
          contents:
            source: data:,%23!/bin/sh%0Auptime%0A
