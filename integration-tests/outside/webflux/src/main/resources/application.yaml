headgate.rules:
  - {name: orders, limit: 3, per: 1m}
---
spring.config.activate.on-profile: paths
headgate.rules:
  - {name: orders, limit: 3, per: 1m, paths: [/orders]}
