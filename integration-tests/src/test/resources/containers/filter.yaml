trustedProxies: [127.0.0.1, 10.0.0.0/8]
rules:
  - { name: basic, paths: [/work/basic], limit: 2, per: 1m, by: ["query:key"] }
  - { name: loose, paths: [/work/basic], limit: 100, per: 1h, by: ["query:key"] }
  - { name: address, paths: [/work/address], limit: 1, per: 1m, by: [ip] }
  - { name: spelling, paths: [/work/log-in], methods: [GET], limit: 0, per: 1m }
  - { name: template, paths: ["/work/users/{id}"], limit: 1, per: 1m, by: [endpoint] }
  - { name: dispatch, paths: [/work/dispatch, /work/error-page], limit: 2, per: 1m, by: ["query:key"] }
  - { name: cookie, paths: [/work/cookie], limit: 1, per: 1m, by: ["cookie:session"] }
  - { name: large, paths: [/work/large], limit: 1, per: 1m, by: ["header:X-Large"] }
  - { name: weighed, paths: [/work/weighed], limit: 10, per: 1m, cost: weight }
  - { name: login, paths: [/work/login], limit: 5, per: 1m, by: [noted], count: failures }
  - { name: permits, paths: [/work/permits], limit: 1, algorithm: concurrency, by: ["query:key"] }
  - { name: queued, paths: [/work/queued], limit: 1, per: 1s, by: [noted], queue: 1m }
  - { name: queued-permit, paths: [/work/turns], limit: 1, algorithm: concurrency, by: [noted], queue: 5s }
  - { name: queued-address, paths: [/work/queued-address], limit: 1, per: 1s, by: [ip], queue: 1m }
  - { name: after-queue, paths: [/work/queued-address], limit: 1, per: 1h }
  - { name: tokens, paths: [/work/tokens], limit: 1000, per: 1h, cost: 100 }
