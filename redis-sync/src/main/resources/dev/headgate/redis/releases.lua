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
  -- The release stands even if the user is denied the channel: each node's next pulse finds it.
  pcall(call, 'PUBLISH', channel, release)
  return { 1 }
end

-- A node repeats an entry whose answer it did not get.
function operations.append(entry)
  return { call('LPOS', AUDIT, entry, 'MAXLEN', 1000) or call('LPUSH', AUDIT, entry) }
end

-- After the count come that many entries, newest first, and then pairs of version and release.
function operations.restore(note, kept, count, ...)
  local given, older, missed = { ... }, nil, false
  for i = tonumber(count), 1, -1 do
    -- Each goes next to the one before it, and so below whatever was written since the loss.
    if not call('LPOS', AUDIT, given[i]) then
      missed = true
      if older then
        call('LINSERT', AUDIT, 'BEFORE', older, given[i])
      else
        call('RPUSH', AUDIT, given[i])
      end
    end
    older = given[i]
  end
  if missed then
    call('LPUSH', AUDIT, note)
  end
  for i = count + 1, #given, 2 do
    local version = given[i]
    if call('ZCOUNT', RELEASES, version, version) == 0 and call('ZCOUNT', RELEASES, version, '+inf') > 0 then
      call('ZADD', RELEASES, version, given[i + 1])
    end
  end
  call('ZREMRANGEBYRANK', RELEASES, 0, -1 - kept)
  return {}
end

function operations.releases(before, limit)
  return call('ZREVRANGEBYSCORE', RELEASES, '(' .. before, '-inf', 'LIMIT', 0, limit)
end

function operations.audit(first, last)
  return call('LRANGE', AUDIT, first, last)
end

return operations[ARGV[1]](unpack(ARGV, 2))
