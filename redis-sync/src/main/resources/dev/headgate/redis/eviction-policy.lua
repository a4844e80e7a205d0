-- Returns {policy} if Redis may evict keys, and {} if it never does or will not say.
-- INFO, because hosted Redis usually forbids CONFIG.
local info = redis.pcall('INFO', 'memory')
if type(info) ~= 'string' or info:match('\nmaxmemory:(%d+)') == '0' then
  return {}
end
local policy = info:match('\nmaxmemory_policy:([%w-]+)')
return policy ~= 'noeviction' and { policy } or {}
