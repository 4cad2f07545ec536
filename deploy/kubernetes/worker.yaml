apiVersion: apps/v1
kind: Deployment
metadata:
  name: upstander-worker
spec:
  selector:
    matchLabels: { app: upstander-worker }
  template:
    metadata:
      labels: { app: upstander-worker }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9108" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would set UPSTANDER_* variables
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: upstander
          args: [worker, --monitor, "0.0.0.0:9108"]
          envFrom:
            - configMapRef: { name: upstander }
            - secretRef: { name: upstander }
          ports:
            - { name: http, containerPort: 9108 }
          resources:
            requests: { cpu: "1", memory: 600Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
