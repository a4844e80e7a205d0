openapi: 3.0.3
info:
  title: Headgate admin API
  version: 0.1.0
  description: |
    Watches a fleet and changes its live rules and blocks. Paths are relative to where the servlet is mounted.
    A POST carries a JSON object of at most 256 KiB as `application/json`; unknown fields are refused.
    Viewers may call every GET, `rules/diff`, `rules/draft`, `keys/lookup` and `rejections/search`. All else takes an editor.
    A member that has no value is left out.
servers:
  - url: /headgate
security:
  - token: []
paths:
  /api/session:
    get:
      summary: Who is calling
      responses:
        "200": {description: The caller, content: {application/json: {schema: {$ref: "#/components/schemas/Caller"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/openapi.yaml:
    get:
      summary: This description
      responses:
        "200": {description: OpenAPI, content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/fleet:
    get:
      summary: Nodes, traffic, hot keys and recent rejections, merged across the fleet
      responses:
        "200": {description: The fleet, content: {application/json: {schema: {$ref: "#/components/schemas/Fleet"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/hot-keys:
    get:
      summary: The busiest keys of the fleet, busiest first. Without Redis's answer it gives 503, and not one node's keys.
      parameters:
        - {name: rule, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
      responses:
        "200":
          description: The keys
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/HotKey"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/usage:
    get:
      summary: Every key's usage of a rule in one period, in no order. A response that breaks off is not whole.
      parameters:
        - {name: rule, in: query, required: true, schema: {type: string}}
        - {name: period, in: query, schema: {type: string, enum: [current, previous], default: current}}
        - {name: format, in: query, schema: {type: string, enum: [jsonl, csv], default: jsonl}}
      responses:
        "200":
          description: One line for each key. In CSV, a key that a spreadsheet might not keep as text starts with one more apostrophe.
          content:
            application/jsonl:
              schema:
                type: object
                required: [key, start, end, used]
                properties:
                  key: {type: string}
                  start: {type: string, format: date-time}
                  end: {type: string, format: date-time}
                  used: {type: integer}
            text/csv: {schema: {type: string}}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules:
    get:
      summary: The latest release of the live rules, and every rule in force on this node
      responses:
        "200": {description: The rules, content: {application/json: {schema: {$ref: "#/components/schemas/Rules"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: Publish live rules, in place of all earlier ones
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules, baseVersion, reason]
              properties:
                rules: {$ref: "#/components/schemas/RulesText"}
                baseVersion: {$ref: "#/components/schemas/BaseVersion"}
                reason: {$ref: "#/components/schemas/Reason"}
                canaryPercent: {type: integer, minimum: 1, maximum: 100, default: 100}
                startsAt: {type: string, format: date-time, description: With an offset or Z. Default is now.}
                endsAt: {type: string, format: date-time, description: When the earlier rules hold again. Default is never.}
      responses:
        "200": {$ref: "#/components/responses/Release"}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules/diff:
    post:
      summary: Say what publishing rules, or else going back to a version, would change and cancel
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                toVersion: {type: integer, format: int64, minimum: 0, description: In place of the other two.}
                rules: {$ref: "#/components/schemas/RulesText"}
                canaryPercent: {type: integer, minimum: 1, maximum: 100, default: 100}
      responses:
        "200": {description: The changes, content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules/draft:
    post:
      summary: Find a rule in the text of live rules, and add it if it is not there. Nothing is published.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rules, rule]
              properties:
                rules: {$ref: "#/components/schemas/RulesText"}
                rule: {type: string}
                limit: {type: integer, format: int64, description: Written into a rule that is added.}
      responses:
        "200":
          description: The text, and the line on which the rule starts
          content:
            application/json:
              schema:
                type: object
                required: [rules, line]
                properties:
                  rules: {$ref: "#/components/schemas/RulesText"}
                  line: {type: integer, minimum: 1}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules/promote:
    post:
      summary: Widen a canary, by default to all keys, or start a scheduled release now
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [baseVersion, reason]
              properties:
                baseVersion: {$ref: "#/components/schemas/BaseVersion"}
                reason: {$ref: "#/components/schemas/Reason"}
                canaryPercent: {type: integer, minimum: 1, maximum: 100, default: 100}
      responses:
        "200": {$ref: "#/components/responses/Release"}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules/rollback:
    post:
      summary: Undo the latest release, or go back to the rules of an earlier one
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                baseVersion: {$ref: "#/components/schemas/BaseVersion"}
                toVersion: {type: integer, format: int64, minimum: 0, description: 0 removes all live rules.}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        "200": {$ref: "#/components/responses/Release"}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules/history:
    get:
      summary: Up to 20 releases, newest first, of the last 100
      parameters:
        - {name: before, in: query, description: Only versions below this, schema: {type: integer, format: int64}}
      responses:
        "200":
          description: The releases
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Release"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules/changes:
    get:
      summary: What a version changed about the rules before it, with both laid over today's file and code
      parameters:
        - {name: version, in: query, required: true, schema: {type: integer, format: int64, minimum: 1}}
      responses:
        "200": {description: The changes, content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/audit:
    get:
      summary: The audit log, newest first
      parameters:
        - {name: skip, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
      responses:
        "200":
          description: The entries
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/keys/lookup:
    post:
      summary: A key's usage and shares. It is a POST so that secrets stay out of access logs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rule, key]
              properties:
                rule: {type: string}
                key: {$ref: "#/components/schemas/Key"}
      responses:
        "200": {$ref: "#/components/responses/KeyUsage"}
        default: {$ref: "#/components/responses/Problem"}
  /api/keys/limit:
    post:
      summary: Give one key a limit of its own, at once. A canary or a schedule goes on, with the limit on both sides.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rule, key, limit, reason]
              properties:
                rule: {type: string}
                key: {type: string, description: "As under `overrides.keys`. A secret may stand as it is sent, and is stored as its hash."}
                limit:
                  description: "`off` takes the key's own limit away, also one of the file's."
                  oneOf: [{type: integer, format: int64, minimum: 0}, {type: string, enum: ["off"]}]
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        "200": {$ref: "#/components/responses/Release"}
        default: {$ref: "#/components/responses/Problem"}
  /api/rejections/search:
    post:
      summary: The latest 500 sampled rejections that match. It is a POST so that secrets stay out of access logs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [find]
              properties:
                find:
                  type: string
                  description: A key as a look-up takes it, an address or range, or a piece of a key, rule, region or cause.
      responses:
        "200":
          description: The rejections, newest first
          content:
            application/json:
              schema:
                type: object
                required: [rejections]
                properties:
                  problem: {type: string, description: Why they are only this node's.}
                  rejections: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
        default: {$ref: "#/components/responses/Problem"}
  /api/keys/reset:
    post:
      summary: Forget a key's usage and ban in the whole fleet
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rule, key, reason]
              properties:
                rule: {type: string}
                key: {$ref: "#/components/schemas/Key"}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        "200": {$ref: "#/components/responses/AuditEntry"}
        default: {$ref: "#/components/responses/Problem"}
  /api/keys/invalidate:
    post:
      summary: Have the whole fleet call a rule's limitFrom and anchor again, for one key or for all
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rule]
              properties:
                rule: {type: string}
                key: {$ref: "#/components/schemas/Key"}
      responses:
        "200":
          description: The fleet has been told
          content: {application/json: {schema: {type: object, required: [rule], properties: {rule: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/blocks:
    get:
      summary: The blocks in force on this node, newest first
      parameters:
        - name: find
          in: query
          description: Only blocks that contain this text or whose key it names, and if it is an address, the ranges that hold it
          schema: {type: string}
        - {name: skip, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 20000, default: 100}}
      responses:
        "200": {description: The blocks, content: {application/json: {schema: {$ref: "#/components/schemas/Blocks"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: Block either ranges or a key of a rule, in place of any earlier block of the same. At most 20,000 are in force.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [duration, reason]
              properties:
                ranges: {$ref: "#/components/schemas/Ranges"}
                rule: {type: string}
                key: {$ref: "#/components/schemas/Key"}
                duration: {type: string, description: "From 1s to 366d, such as 90m or 7d."}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        "200": {$ref: "#/components/responses/AuditEntry"}
        default: {$ref: "#/components/responses/Problem"}
  /api/blocks/lift:
    post:
      summary: End the blocks of exactly these ranges, or that of a key of a rule
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                ranges: {$ref: "#/components/schemas/Ranges"}
                rule: {type: string}
                key: {$ref: "#/components/schemas/Key"}
                reason: {$ref: "#/components/schemas/Reason"}
      responses:
        "200": {$ref: "#/components/responses/AuditEntry"}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Release:
      description: The new release
      content: {application/json: {schema: {$ref: "#/components/schemas/Release"}}}
    AuditEntry:
      description: What the audit log now says
      content: {application/json: {schema: {$ref: "#/components/schemas/AuditEntry"}}}
    KeyUsage:
      description: The key
      content: {application/json: {schema: {$ref: "#/components/schemas/KeyUsage"}}}
    Problem:
      description: |
        400 malformed request; 401 no valid token; 403 wrong role, cross-site request or no credentials configured;
        404 and 405 no such operation; 409 someone else changed the rules, or there is nothing to promote or undo;
        413 body too large; 415 not JSON; 422 invalid rules or blocks, or an unknown rule, version or block;
        503 Redis or the disk failed.
      content:
        application/problem+json:
          schema:
            type: object
            required: [status, detail]
            properties:
              status: {type: integer}
              detail: {type: string}
  schemas:
    RulesText:
      type: string
      maxLength: 100000
      description: "YAML with only the `rules:` of headgate.yaml. `rules: []` removes all live rules."
    BaseVersion:
      type: integer
      format: int64
      description: The version that the editor last saw, 0 if there was none. If it is not the latest, the answer is 409.
    Reason: {type: string, minLength: 1, maxLength: 500}
    Key:
      type: string
      description: |
        Parts are joined by `|`. Within a part, `|`, `\` and control characters are written as `\` and four hex digits.
        A request may also give them as they are, unless a `|` could belong to more than one part.
        Secrets and long values show as `#` and a hash; a request may give the hash or the value.
        The key of a rule with one counter is empty.
    Ranges:
      type: array
      minItems: 1
      maxItems: 1000
      items: {type: string, description: An address or a CIDR range.}
    Blocks:
      type: object
      required: [total, blocks]
      properties:
        total: {type: integer, description: "How many were found, on all pages."}
        blocks:
          type: array
          items:
            type: object
            description: It has either a range, or a rule and a key.
            required: [author, reason, at, until]
            properties:
              range: {type: string}
              rule: {type: string}
              key: {$ref: "#/components/schemas/Key"}
              author: {type: string}
              reason: {type: string}
              at: {type: string, format: date-time}
              until: {type: string, format: date-time}
    Caller:
      type: object
      required: [name, role]
      properties:
        name: {type: string}
        role: {type: string, enum: [viewer, editor]}
    Release:
      type: object
      required: [format, version, action, author, reason, at, startsAt, canaryPercent, rules, baseRules, merges, baseMerges]
      properties:
        format: {type: integer}
        version: {type: integer, format: int64, description: 0 until something is published.}
        action: {$ref: "#/components/schemas/Action"}
        author: {type: string}
        reason: {type: string}
        at: {type: string, format: date-time}
        startsAt: {type: string, format: date-time}
        endsAt: {type: string, format: date-time}
        canaryPercent: {type: integer}
        rules: {$ref: "#/components/schemas/RulesText"}
        baseRules: {type: string, description: "What holds before the start, outside the canary, after the end and after a rollback."}
        merges: {type: boolean, description: "False if 0.1.0 published `rules`, whose overrides and exemptions then replace the file's."}
        baseMerges: {type: boolean, description: The same of `baseRules`.}
        summary: {type: string, description: What its audit entry says. Releases of 0.1.0 have none.}
    Action: {type: string, enum: [publish, promote, rollback, edit, restore, reset, block, lift]}
    Rules:
      type: object
      required: [release, stage, effective, problems]
      properties:
        release: {$ref: "#/components/schemas/Release"}
        stage: {type: string, enum: [scheduled, canary, full, ended], description: By this node's clock. `fleet` tells which nodes follow the release.}
        effective:
          type: array
          items:
            type: object
            required: [name, fields]
            properties:
              name: {type: string}
              fields: {type: object, additionalProperties: {type: string}}
        problems: {type: array, items: {type: string}, description: Why this node keeps earlier rules.}
    Diff:
      type: object
      required: [baseVersion, changes, warnings]
      properties:
        baseVersion: {$ref: "#/components/schemas/BaseVersion"}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        warnings: {type: array, items: {type: string}}
    Change:
      type: object
      required: [rule, kind, fields]
      properties:
        rule: {type: string}
        kind: {type: string, enum: [added, changed, removed]}
        fields:
          type: array
          items:
            type: object
            required: [field]
            properties:
              field: {type: string, description: "A field, or one entry of it, such as `overrides.keys.bigco`."}
              before: {type: string}
              after: {type: string}
    AuditEntry:
      type: object
      required: [format, at, author, action, reason, summary]
      properties:
        format: {type: integer}
        at: {type: string, format: date-time}
        author: {type: string}
        action: {$ref: "#/components/schemas/Action"}
        reason: {type: string}
        version: {type: integer, format: int64}
        summary: {type: string, description: What changed.}
    HotKey:
      type: object
      required: [rule, key, perSecond]
      properties:
        rule: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        perSecond: {type: number, description: "Requests, allowed or not, estimated from samples."}
    Rejection:
      type: object
      description: A block shows as `banned` with a limit of 0; that of a range under the rule `blocked-range`.
      required: [rule, key, cause, limit, retryAfterMillis, at, region]
      properties:
        rule: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        cause: {type: string, enum: [window-full, share-empty, banned, paused, unavailable, overload, missing-key, too-costly]}
        limit: {type: integer, format: int64}
        retryAfterMillis: {type: integer, format: int64}
        at: {type: string, format: date-time, description: "By the master's clock, if there is one."}
        region: {type: string}
    Fleet:
      type: object
      required: [periodMillis, nodes, requests, traffic, capacity, canary, hotKeys, rejections]
      properties:
        periodMillis: {type: integer}
        problem: {type: string, description: Why only this node is shown.}
        nodes:
          type: array
          items:
            type: object
            required: [id, region, state, far, roundTripMillis, trackedKeys, unreportedKeys, version, problems, silentMillis]
            properties:
              id: {type: string}
              region: {type: string}
              state: {type: string, enum: [alone, joining, connected, disconnected, cooling-down, silent]}
              far: {type: boolean}
              roundTripMillis: {type: number}
              trackedKeys: {type: integer, format: int64}
              unreportedKeys: {type: integer, format: int64}
              version: {type: integer, format: int64}
              problems: {type: array, items: {type: string}}
              silentMillis: {type: integer, format: int64, description: "How long ago a silent node was last heard, or 0."}
        requests:
          type: object
          description: Counts for each period, oldest first, in which a request is once however many rules it has met.
          required: [rule, allowed, rejected]
          properties:
            rule: {type: string, description: Empty.}
            allowed: {type: array, items: {type: integer, format: int64}}
            rejected: {type: array, items: {type: integer, format: int64}}
        traffic:
          type: array
          items:
            type: object
            description: Counts for each period, oldest first. A canary's side is the rule `NAME:canary`.
            required: [rule, allowed, rejected]
            properties:
              rule: {type: string}
              allowed: {type: array, items: {type: integer, format: int64}}
              rejected: {type: array, items: {type: integer, format: int64}}
        canary:
          type: array
          items:
            type: object
            description: Counts since the canary began. What a shadow rule would reject counts as rejected.
            required: [rule, canaryAllowed, canaryRejected, restAllowed, restRejected]
            properties:
              rule: {type: string}
              canaryAllowed: {type: integer, format: int64}
              canaryRejected: {type: integer, format: int64}
              restAllowed: {type: integer, format: int64}
              restRejected: {type: integer, format: int64}
        capacity:
          type: array
          items:
            type: object
            description: An adaptive rule at the end of each period, oldest first, summed over nodes and keys.
            required: [rule, inFlight, limit]
            properties:
              rule: {type: string}
              inFlight: {type: array, items: {type: integer, format: int64}}
              limit: {type: array, items: {type: integer, format: int64}, description: "-1 where none was needed."}
        hotKeys: {type: array, items: {$ref: "#/components/schemas/HotKey"}}
        rejections: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
    KeyUsage:
      type: object
      required: [rule, key, limit, used, blockedMillis, exempt, canary, regions, recorded, otherRules]
      properties:
        rule: {type: string}
        key: {$ref: "#/components/schemas/Key"}
        limit: {type: integer, format: int64}
        used: {type: integer, format: int64}
        blockedMillis: {type: integer, format: int64, description: How much longer this node knows it to be banned or blocked.}
        exempt: {type: boolean}
        canary: {type: boolean}
        recorded: {type: boolean, description: Whether this node or the master has a record of it under this rule.}
        caveat: {type: string, description: Why the limit and the usage do not tell whether its requests pass.}
        rejection: {$ref: "#/components/schemas/Rejection"}
        otherRules: {type: array, items: {type: string}, description: Those under which the same key is known to be in use.}
        regions:
          type: array
          items:
            type: object
            required: [region, used, share]
            properties:
              region: {type: string}
              used: {type: integer, format: int64}
              share: {type: integer, format: int64}
