-- The latest pulse of each node.
-- KEYS: the latest release's stamp, the releases, the audit log, the pulses by node, when each came, the blocks.
-- ARGV: the operation, then its arguments.

local STAMP, RELEASES, AUDIT, PULSES, HEARD, BLOCKS = unpack(KEYS)
local KEPT_MILLIS = 60000
local call = redis.call
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local operations = {}

-- A script cannot time itself, so this is the server's own account. Both numbers are 0 where INFO is forbidden.
local function script_statistics()
  local info, calls, micros = redis.pcall('INFO', 'commandstats'), 0, 0
  for some_calls, some_micros in string.gmatch(type(info) == 'string' and info or '', '_eval%a*:calls=(%d+),usec=(%d+)') do
    calls, micros = calls + some_calls, micros + some_micros
  end
  return calls, micros
end

function operations.withdraw(node)
  return { call('HDEL', PULSES, node), call('ZREM', HEARD, node) }
end

function operations.post(node, pulse)
  for _, gone in ipairs(call('ZRANGEBYSCORE', HEARD, 0, now - KEPT_MILLIS)) do
    operations.withdraw(gone)
  end
  call('HSET', PULSES, node, pulse)
  call('ZADD', HEARD, now, node)
  call('PEXPIRE', PULSES, KEPT_MILLIS)
  call('PEXPIRE', HEARD, KEPT_MILLIS)
  local stamp = call('EXISTS', RELEASES) == 1 and tonumber(call('GET', STAMP))
  local newest = call('LINDEX', AUDIT, 0)
  return { stamp or 0, newest and redis.sha1hex(newest) or '', call('HGET', BLOCKS, '') or '', script_statistics() }
end

function operations.postings()
  local heard, postings = call('ZRANGE', HEARD, 0, -1, 'WITHSCORES'), {}
  for i = 1, #heard, 2 do
    postings[#postings + 1] = { now - heard[i + 1], call('HGET', PULSES, heard[i]) or '' }
  end
  return postings
end

return operations[ARGV[1]](unpack(ARGV, 2))
