# The drain of worker-1 has been refused for five hours. Two of its pods have a disruption budget,
# and only the database's, which has one replica, stands in the way.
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
  name: master
spec:
  configuration: { name: rendered-master-354cc984 }
  machineConfigSelector:
    matchLabels: { machineconfiguration.openshift.io/role: master }
  nodeSelector:
    matchLabels: { node-role.kubernetes.io/master: '' }
status:
  configuration: { name: rendered-master-354cc984 }
  conditions:
    - { type: Updated, status: 'True', lastTransitionTime: '2025-02-11T08:00:00Z' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: worker
spec:
  configuration: { name: rendered-worker-b3f06a51 }
  machineConfigSelector:
    matchLabels: { machineconfiguration.openshift.io/role: worker }
  nodeSelector:
    matchLabels: { node-role.kubernetes.io/worker: '' }
status:
  configuration: { name: rendered-worker-4577d3da }
  conditions:
    - { type: Updating, status: 'True', lastTransitionTime: '2025-03-04T09:00:00Z' }
    - { type: NodeDegraded, status: 'True', lastTransitionTime: '2025-03-04T10:01:00Z' }
    - { type: Degraded, status: 'True', lastTransitionTime: '2025-03-04T10:01:00Z' }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-master-354cc984
spec:
  config:
    ignition: { version: 3.4.0 }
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
  name: rendered-worker-b3f06a51
spec:
  config:
    ignition: { version: 3.4.0 }
---
apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels: { node-role.kubernetes.io/master: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T14:05:00Z' }
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels: { node-role.kubernetes.io/master: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T14:05:00Z' }
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  labels: { node-role.kubernetes.io/master: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/desiredConfig: rendered-master-354cc984
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T14:05:00Z' }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels: { node-role.kubernetes.io/worker: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T14:05:00Z' }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { node-role.kubernetes.io/worker: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b3f06a51
    machineconfiguration.openshift.io/state: Degraded
    machineconfiguration.openshift.io/reason: 'failed to drain node: worker-1 after 1 hour'
    machineconfiguration.openshift.io/desiredDrain: drain-rendered-worker-b3f06a51
    machineconfiguration.openshift.io/lastAppliedDrain: uncordon-rendered-worker-4577d3da
spec:
  unschedulable: true
status:
  conditions:
    - { type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T14:05:00Z' }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: { node-role.kubernetes.io/worker: '' }
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-4577d3da
    machineconfiguration.openshift.io/state: Done
status:
  conditions:
    - { type: Ready, status: 'True', lastHeartbeatTime: '2025-03-04T14:05:00Z' }
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  namespace: shop
  labels: { app: db }
spec:
  nodeName: worker-1
status:
  phase: Running
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: db
  namespace: shop
spec:
  minAvailable: 1
  selector:
    matchLabels: { app: db }
status:
  expectedPods: 1
  currentHealthy: 1
  desiredHealthy: 1
  disruptionsAllowed: 0
---
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  namespace: shop
  labels: { app: web }
spec:
  nodeName: worker-1
status:
  phase: Running
  conditions:
    - { type: Ready, status: 'True' }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
  namespace: shop
spec:
  minAvailable: 1
  selector:
    matchLabels: { app: web }
status:
  expectedPods: 3
  currentHealthy: 3
  desiredHealthy: 1
  disruptionsAllowed: 2
