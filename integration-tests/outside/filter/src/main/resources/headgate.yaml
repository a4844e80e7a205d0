rules:
  - name: per-address
    paths: [/api/*]
    limit: 3
    per: 1m
    by: [ip]
