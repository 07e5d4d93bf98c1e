# A hosted cluster's Nodes hold hashes where others hold the names of MachineConfigs.
apiVersion: v1
kind: Node
metadata:
  name: edge-0
  annotations:
    machineconfiguration.openshift.io/currentConfig: 7d1f40ac
    machineconfiguration.openshift.io/desiredConfig: 7d1f40ac
    machineconfiguration.openshift.io/state: Done
---
apiVersion: v1
kind: Node
metadata:
  name: edge-1
  annotations:
    machineconfiguration.openshift.io/currentConfig: c95e2b07
    machineconfiguration.openshift.io/desiredConfig: 7d1f40ac
    machineconfiguration.openshift.io/state: Degraded
    machineconfiguration.openshift.io/reason: >-
      disk validation failed: expected target osImageURL "registry.example/os@sha256:b2", have "registry.example/os@sha256:a1"
