-- Reads a page of a ledger, and writes nothing. With a first and a last place in ARGV, it is a part of the list in
-- KEYS[1]; without, the periods of all KEYS.

local call = redis.call
if #ARGV > 0 then
  return call('LRANGE', KEYS[1], ARGV[1], ARGV[2])
end
local records = call('MGET', unpack(KEYS))
for i = 1, #KEYS do
  records[i] = records[i] or ''
end
return records
