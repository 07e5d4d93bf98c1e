# An upgrade has stopped: somebody deleted the config that the masters still run.
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
status:
  desired: { version: 4.19.3 }
  history:
    - { version: 4.19.3, state: Partial }
    - { version: 4.18.12, state: Completed }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: master
spec:
  configuration: { name: rendered-master-8e21f7d0 }
  machineConfigSelector:
    matchLabels:
      machineconfiguration.openshift.io/role: master
status:
  configuration: { name: rendered-master-354cc984 }
  conditions:
    - { type: Degraded, status: 'True' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-master-8e21f7d0
spec:
  config:
    ignition: { version: 3.4.0 }
---
apiVersion: v1
kind: Node
metadata:
  name: master-0
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-8e21f7d0
    machineconfiguration.openshift.io/state: Degraded
    machineconfiguration.openshift.io/reason: >-
      machineconfig.machineconfiguration.openshift.io "rendered-master-354cc984" not found
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
    machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-master-354cc984
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
    machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-master-354cc984
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineOSBuildList
items: []
