server:
  applicationContextPath: /dropwizard
  rootPath: /api/*
  applicationConnectors: [{ type: http, bindHost: 127.0.0.1 }]
  adminConnectors: [{ type: http, bindHost: 127.0.0.1, port: 0 }]
  requestLog: { appenders: [] }
