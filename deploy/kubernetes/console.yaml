apiVersion: apps/v1
kind: Deployment
metadata:
  name: upstander-console
spec:
  selector:
    matchLabels: { app: upstander-console }
  template:
    metadata:
      labels: { app: upstander-console }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would set UPSTANDER_* variables
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: console
          image: upstander
          args: [serve, --host, 0.0.0.0]
          envFrom:
            - configMapRef: { name: upstander }
            - secretRef: { name: upstander }
          ports:
            - { name: http, containerPort: 8000 }
          resources:
            requests: { cpu: "250m", memory: 600Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: upstander-console
spec:
  selector: { app: upstander-console }
  ports:
    - { name: http, port: 8000, targetPort: http }
