-- Asks whether the server is fit for the other scripts, and fails as they would if it is a replica.
-- KEYS: one that holds nothing. ARGV: the node's own channel, then the shared ones.
-- Returns the commands and the channels that the user is denied, and the eviction policy if keys can be evicted.

local KEY = KEYS[1]
local COMMANDS = {
  { 'SET', KEY, '', 'PX', 1 }, { 'GET', KEY }, { 'MGET', KEY }, { 'EXISTS', KEY }, { 'PTTL', KEY },
  { 'PEXPIRE', KEY, 1 }, { 'TIME' },
  { 'HGET', KEY, 0 }, { 'HMGET', KEY, 0 }, { 'HGETALL', KEY }, { 'HSET', KEY, 0, 0 }, { 'HINCRBY', KEY, 0, 0 },
  { 'HDEL', KEY, 0 },
  { 'ZADD', KEY, 0, 0 }, { 'ZSCORE', KEY, 0 }, { 'ZCOUNT', KEY, 0, 0 }, { 'ZRANGE', KEY, 0, 0 },
  { 'ZRANGEBYSCORE', KEY, 0, 0 }, { 'ZREVRANGEBYSCORE', KEY, 0, 0 }, { 'ZREM', KEY, 0 },
  { 'ZREMRANGEBYRANK', KEY, 0, 0 }, { 'ZREMRANGEBYSCORE', KEY, 0, 0 },
  { 'LPUSH', KEY, 0 }, { 'RPUSH', KEY, 0 }, { 'LINSERT', KEY, 'BEFORE', 0, 0 }, { 'LINDEX', KEY, 0 },
  { 'LPOS', KEY, 0 }, { 'LRANGE', KEY, 0, 0 },
  { 'DEL', KEY },
}

-- Before Redis 7 the only way to know is to try.
local function denied(...)
  if redis.acl_check_cmd then
    local known, allowed = pcall(redis.acl_check_cmd, ...)
    return known and not allowed
  end
  local reply = redis.pcall(...)
  return type(reply) == 'table' and reply.err and reply.err:find('user executing the script', 1, true)
end

local commands, channels = {}, {}
for _, command in ipairs(COMMANDS) do
  if denied(unpack(command)) then
    commands[#commands + 1] = command[1]
  end
end
for _, channel in ipairs(ARGV) do
  -- A trial must reach no listener.
  local tried = redis.acl_check_cmd and channel or ARGV[1] .. ':trial'
  if denied('PUBLISH', tried, '') or denied('SUBSCRIBE', tried) then
    channels[#channels + 1] = channel
  end
end
if commands[#commands] ~= 'DEL' then
  redis.call('DEL', KEY)
end

-- INFO, because hosted Redis usually forbids CONFIG.
local info = redis.pcall('INFO', 'memory')
local bounded = type(info) == 'string' and info:match('\nmaxmemory:(%d+)') ~= '0'
local policy = bounded and info:match('\nmaxmemory_policy:([%w-]+)')
return { commands, channels, policy and policy ~= 'noeviction' and policy or '' }
