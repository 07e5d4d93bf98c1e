# A machine was replaced. Its MachineConfigNode outlived it, and the new one was never filled in.
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
status:
  desired: { version: 4.15.9 }
  history:
    - { version: 4.15.9, state: Completed }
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
  name: worker-2
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
---
apiVersion: machineconfiguration.openshift.io/v1alpha1
kind: MachineConfigNode
metadata:
  name: worker-0
spec:
  configVersion: { desired: rendered-worker-4577d3da }
status:
  configVersion:
    desired: rendered-worker-4577d3da
    current: rendered-worker-4577d3da
---
apiVersion: machineconfiguration.openshift.io/v1alpha1
kind: MachineConfigNode
metadata:
  name: worker-1
spec:
  configVersion: { desired: rendered-worker-09c2e1b8 }
status:
  configVersion:
    desired: rendered-worker-09c2e1b8
    current: rendered-worker-09c2e1b8
---
apiVersion: machineconfiguration.openshift.io/v1alpha1
kind: MachineConfigNode
metadata:
  name: worker-2
spec:
  configVersion: { desired: NotYetSet }
status:
  configVersion:
    desired: NotYetSet
