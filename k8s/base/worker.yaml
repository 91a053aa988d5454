apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: { app: worker }
  template:
    metadata:
      labels: { app: worker }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9100" }
    spec:
      containers:
        - name: worker
          image: haulsight
          args: [worker, --metrics-port, "9100", --metrics-host, 0.0.0.0]
          # Or it would take on work for every core of its node.
          env: [{ name: HAULSIGHT_THREADS, value: "2" }]
          envFrom:
            - configMapRef: { name: haulsight }
            - secretRef: { name: haulsight-secrets }
          ports: [{ name: metrics, containerPort: 9100 }]
          startupProbe:
            httpGet: { path: /metrics, port: metrics }
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /metrics, port: metrics }
            timeoutSeconds: 10
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 4Gi }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: { sizeLimit: 32Gi } }]
---
# Needs a metrics adapter that serves the gateway's haulsight_queue_depth: see docs/deployment.md.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  minReplicas: 1
  maxReplicas: 20
  metrics:
    - type: External
      external:
        metric: { name: haulsight_queue_depth, selector: { matchLabels: { kind: frame } } }
        target: { type: AverageValue, averageValue: "50" }
    - type: External
      external:
        metric: { name: haulsight_queue_depth, selector: { matchLabels: { kind: clip } } }
        target: { type: AverageValue, averageValue: "4" }
