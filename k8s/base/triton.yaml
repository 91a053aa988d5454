apiVersion: apps/v1
kind: Deployment
metadata:
  name: triton
spec:
  # A rolling update would wait for a second GPU. Jobs wait out the gap.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: triton }
  template:
    metadata:
      labels: { app: triton }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8002" }
    spec:
      tolerations: [{ key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }]
      initContainers:
        - name: models
          image: haulsight
          args: [models, repository, /models]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: models, mountPath: /models }
            - { name: tmp, mountPath: /cache }
      containers:
        - name: triton
          image: nvcr.io/nvidia/tritonserver:26.08-py3
          args: [tritonserver, --model-repository=/models]
          ports:
            - { name: http, containerPort: 8000 }
            - { name: grpc, containerPort: 8001 }
            - { name: metrics, containerPort: 8002 }
          startupProbe:
            httpGet: { path: /v2/health/ready, port: http }
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /v2/health/live, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /v2/health/ready, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "4", memory: 8Gi }
            limits: { memory: 16Gi, nvidia.com/gpu: 1 }
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: models, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: triton
spec:
  selector: { app: triton }
  ports: [{ name: grpc, port: 8001, targetPort: grpc }]
