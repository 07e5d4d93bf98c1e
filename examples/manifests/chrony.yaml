# A valid change that looks harmless, and reboots every master.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 50-master-chrony
  labels:
    machineconfiguration.openshift.io/role: master
spec:
  config:
    ignition: { version: 3.2.0 }
    storage:
      files:
        - path: /etc/chrony.conf
          mode: 0644
          contents:
            source: data:,server%20ntp.example.com%20iburst%0A
