# Everything is closed but DNS. The policies after this one open what each part needs.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: { app: gateway }
  ingress:
    - ports: [{ port: http }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: backing-servers
spec:
  podSelector:
    matchExpressions: [{ key: app, operator: In, values: [gateway, worker, migrate] }]
  policyTypes: [Egress]
  egress:
    # PostgreSQL, Redis, the object store and webhook receivers, wherever they are.
    - ports: [{ port: 5432 }, { port: 6379 }, { port: 443 }]
    - to: [{ podSelector: { matchLabels: { app: triton } } }]
      ports: [{ port: 8001 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: triton
spec:
  podSelector:
    matchLabels: { app: triton }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{ key: app, operator: In, values: [gateway, worker] }]
      ports: [{ port: grpc }]
  egress:
    # The model hub, for the init container.
    - ports: [{ port: 443 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
spec:
  podSelector: {}
  ingress:
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
      ports: [{ port: metrics }]
