# The shop's limits by path. Those of single resources are annotations; a rule of the same name here overrides one.
region: ${REGION:-local}
# Where the month's usage, and rules that are published in the dashboard, are kept.
history: ${HEADGATE_HISTORY:-.headgate}

dimensions:
  # The shop's authentication sets both headers from the account, whatever the client sent.
  tenant: header:X-Tenant
  plan: header:X-Plan

rules:
  - name: site
    paths: [/api/*]
    limit: 5000
    per: 1s

  - name: endpoint
    paths: [/api/*]
    limit: 1000
    per: 1s
    by: [endpoint]

  - name: address
    paths: [/api/*]
    limit: 600
    per: 1m
    by: [ip]

  - name: tenant
    paths: [/api/orders/*, /api/exports/*]
    limit: 30
    per: 1m
    by: [tenant]
    overrides:
      plans:
        pro: 300

  # What /api/usage tells.
  - name: month
    paths: [/api/orders/*, /api/exports/*]
    limit: 1000
    calendar: month
    by: [tenant]
    whenMissing: skip
    overrides:
      plans:
        pro: 100000

  - name: echo
    paths: [/echo/*]
    limit: 10
    per: 1m
    by: [ip]
