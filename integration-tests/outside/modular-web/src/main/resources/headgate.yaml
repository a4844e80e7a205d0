rules:
  - {name: files, paths: [/files/*], limit: 3, per: 1m, by: [ip]}
