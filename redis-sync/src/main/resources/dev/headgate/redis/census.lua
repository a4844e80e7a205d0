-- What the classes and tenants of busy keys ask for on each node. It only stores and hands out; the nodes do the rest.
-- KEYS: one for each key. ARGV: the node, for how many milliseconds its rows hold, and then its row of each key.
-- Returns for each key the other nodes' rows.

local HEAD = '>c6I6I4'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local node, millis = ARGV[1], tonumber(ARGV[2])
local replies = {}

for i, key in ipairs(KEYS) do
  local stored, position, last = redis.call('GET', key) or '', 1, now + millis
  local kept, others = { struct.pack(HEAD, node, last, #ARGV[2 + i]) .. ARGV[2 + i] }, {}
  while position <= #stored do
    local owner, expiry, length, start = struct.unpack(HEAD, stored, position)
    if owner ~= node and expiry > now then
      kept[#kept + 1], others[#others + 1] = stored:sub(position, start + length - 1), stored:sub(start, start + length - 1)
      last = math.max(last, expiry)
    end
    position = start + length
  end
  redis.call('SET', key, table.concat(kept), 'PX', last - now)
  replies[i] = others
end
return replies
