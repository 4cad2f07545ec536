apiVersion: 1
providers:
  - name: upstander
    options: { path: /etc/grafana/dashboards }
