-- Releases of the live rules, and the audit log. None of it expires.
-- KEYS: the latest release's stamp, the releases by version, the audit log. ARGV: the operation, then its arguments.

local STAMP, RELEASES, AUDIT = KEYS[1], KEYS[2], KEYS[3]
local call = redis.call
local operations = {}

function operations.commit(latest_stamp, stamp, version, release, entry, kept, channel)
  -- Without its releases, a stamp stands for nothing.
  local stored = call('EXISTS', RELEASES) == 1 and call('GET', STAMP)
  if stored and stored ~= latest_stamp then
    return { 0 }
  end
  call('LPUSH', AUDIT, entry)
  -- After a loss, versions can repeat.
  call('ZREMRANGEBYSCORE', RELEASES, version, '+inf')
  call('ZADD', RELEASES, version, release)
  call('ZREMRANGEBYRANK', RELEASES, 0, -1 - kept)
  call('SET', STAMP, stamp)
  call('PUBLISH', channel, release)
  return { 1 }
end

function operations.append(entry)
  return { call('LPUSH', AUDIT, entry) }
end

function operations.releases(before, limit)
  return call('ZREVRANGEBYSCORE', RELEASES, '(' .. before, '-inf', 'LIMIT', 0, limit)
end

function operations.audit(first, last)
  return call('LRANGE', AUDIT, first, last)
end

return operations[ARGV[1]](unpack(ARGV, 2))
