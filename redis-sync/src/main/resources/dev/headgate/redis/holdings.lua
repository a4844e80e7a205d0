-- Reads the record in KEYS[5]: the region, usage and stored share of each row. It writes nothing.

local holdings = {}
for i, row in ipairs(decode_record(call('GET', KEYS[5])).rows) do
  local member = members()[row.node]
  holdings[i] = { member and member.region or '', row.usage, row.share }
end
return holdings
