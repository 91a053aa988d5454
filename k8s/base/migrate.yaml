apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  # A Job cannot be changed, so it removes itself to make way for the next release's.
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      labels: { app: migrate }
    spec:
      restartPolicy: OnFailure
      containers:
        - name: migrate
          image: haulsight
          args: [migrate]
          envFrom:
            - configMapRef: { name: haulsight }
            - secretRef: { name: haulsight-secrets }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
