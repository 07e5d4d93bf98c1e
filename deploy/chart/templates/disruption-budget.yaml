{{- /*
Where a drained pod has no other node to go to, any real budget blocks the drain for good. So the
budget binds only if Helm can see two nodes that take ordinary pods and match the nodeSelector.
*/}}
{{- $usable := 0 }}
{{- range $node := (lookup "v1" "Node" "" "").items }}
  {{- $fits := not $node.spec.taints }}
  {{- range $key, $value := $.Values.nodeSelector }}
    {{- $labels := $node.metadata.labels | default dict }}
    {{- $fits = and $fits (hasKey $labels $key) (eq (get $labels $key) $value) }}
  {{- end }}
  {{- if $fits }}{{ $usable = add1 $usable }}{{ end }}
{{- end -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "poolguard.metadata" . | nindent 2 }}
spec:
  {{- if .Values.maxUnavailable }}
  maxUnavailable: {{ .Values.maxUnavailable }}
  {{- else if ge $usable 2 }}
  maxUnavailable: 1
  {{- else }}
  # Every replica, so that one node can be drained. With more nodes, 1 is safe.
  maxUnavailable: {{ .Values.replicas }}
  {{- end }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "poolguard.selector" . | nindent 6 }}
