trustedProxies: [127.0.0.1]
dimensions:
  tenant: header:X-Tenant
rules:
  - { name: tenant, paths: [/api/items/team], limit: 3, per: 1m, by: [tenant] }
  - { name: both-ways, paths: [/api/items/shared], limit: 2, per: 1m }
  - { name: tuned, limit: 1 }
  - { name: missing, paths: [/api/missing/*], limit: 2, per: 1m, by: ["query:key"] }
  - { name: by-endpoint, paths: [/api/items/plain/*], limit: 1, per: 1m, by: [endpoint] }
  - { name: front-door, paths: [/api/contract/door], limit: 0, per: 1m, by: [ip] }
  - { name: forwarder, paths: [/work/forwarder], limit: 3, per: 1m }
  - { name: direct, limit: 1, per: 1m }
  - { name: by-address, exempt: { ranges: [127.0.0.8/30] } }
  - { name: burst, paths: [/api/waits/burst], limit: 100, per: 1m, by: [user], tolerance: 0 }
