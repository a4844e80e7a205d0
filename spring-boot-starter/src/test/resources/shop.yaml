server: {address: 127.0.0.1, port: 0, shutdown: immediate}
spring.main.banner-mode: "off"
management:
  endpoints.web.exposure.include: health, metrics
  endpoint.health.show-details: always
headgate:
  trusted-proxies: [127.0.0.1]
  dimensions:
    tenant: header:X-Tenant
  rules:
    - {name: tenant, paths: [/orders/*], limit: 3, per: 1h, by: tenant, when-missing: skip}
    - {name: door, paths: [/door], limit: 1, per: 1h, by: ip}
    - {name: lost, paths: [/nowhere/*], limit: 1, per: 1h}
    - {name: legacy, paths: [/legacy], limit: 1, per: 1h, by: user}
    - {name: each, paths: [/each/*], limit: 1, per: 1h, by: endpoint}
    - {name: errors, paths: [/error], limit: 0, per: 1h}
    - {name: raised, limit: 2}
    - {name: watched, mode: shadow}
