headgate:
  rules:
    - name: per-address
      paths: [/api/*]
      limit: 3
      per: 1m
      by: [ip]

management:
  endpoints.web.exposure.include: health, metrics
  endpoint.health.show-details: always
