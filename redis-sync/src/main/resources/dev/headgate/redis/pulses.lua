-- The latest pulse of each node.
-- KEYS: the latest release's stamp, the releases, the audit log, the pulses by node, when each came, the blocks,
-- and the remains: 'TIME PULSE' under 'region:NAME' for each region's last word, and under 'left:NODE' after a stop.
-- ARGV: the operation, then its arguments.

local STAMP, RELEASES, AUDIT, PULSES, HEARD, BLOCKS, REMAINS = unpack(KEYS)
local KEPT_MILLIS, LEFT_MILLIS, REGION_MILLIS = 15 * 60000, 2 * 60000, 7 * 86400000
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

local function forget(node)
  return { call('HDEL', PULSES, node), call('ZREM', HEARD, node) }
end

local function leave_behind(field, at, pulse)
  call('HSET', REMAINS, field, string.format('%.0f ', at) .. pulse)
  call('PEXPIRE', REMAINS, REGION_MILLIS)
end

-- Adds the remains to a list of postings, and drops those whose time is up.
local function with_remains(postings)
  local remains = call('HGETALL', REMAINS)
  for i = 1, #remains, 2 do
    local left, at, pulse = remains[i]:sub(1, 5) == 'left:', remains[i + 1]:match('^(%d+) (.*)')
    if at and now - at <= (left and LEFT_MILLIS or REGION_MILLIS) then
      postings[#postings + 1] = { tonumber(at), left and 1 or 0, pulse }
    else
      call('HDEL', REMAINS, remains[i])
    end
  end
  return postings
end

-- Any other node of the region puts its word back with its next pulse.
function operations.withdraw(node, region)
  local pulse, at = call('HGET', PULSES, node), call('ZSCORE', HEARD, node)
  call('HDEL', REMAINS, 'region:' .. region)
  with_remains({})
  leave_behind('left:' .. node, at or now, pulse or '')
  return forget(node)
end

function operations.post(node, region, pulse, brief)
  for _, gone in ipairs(call('ZRANGEBYSCORE', HEARD, 0, now - KEPT_MILLIS)) do
    forget(gone)
  end
  -- A pulse that its node's farewell has overtaken would list the region as dead for a week.
  if not call('HGET', REMAINS, 'left:' .. node) then
    leave_behind('region:' .. region, now, brief)
    call('HSET', PULSES, node, pulse)
    call('ZADD', HEARD, now, node)
  end
  call('PEXPIRE', PULSES, KEPT_MILLIS)
  call('PEXPIRE', HEARD, KEPT_MILLIS)
  local stamp = call('EXISTS', RELEASES) == 1 and tonumber(call('GET', STAMP))
  local newest = call('LINDEX', AUDIT, 0)
  return { stamp or 0, newest and redis.sha1hex(newest) or '', call('HGET', BLOCKS, '') or '', script_statistics() }
end

function operations.postings()
  local heard, postings = call('ZRANGE', HEARD, 0, -1, 'WITHSCORES'), {}
  for i = 1, #heard, 2 do
    postings[#postings + 1] = { tonumber(heard[i + 1]), 0, call('HGET', PULSES, heard[i]) or '' }
  end
  return { now, with_remains(postings) }
end

return operations[ARGV[1]](unpack(ARGV, 2))
