-- The blocks: a hash of rows by id. Its empty field holds the mark, which each change replaces. Nodes merge the rows.
-- KEYS: the blocks, the audit log. ARGV: the operation, then its arguments.

local BLOCKS, AUDIT = KEYS[1], KEYS[2]
local call = redis.call
local mark = call('HGET', BLOCKS, '') or ''
local operations = {}

-- Returns the mark, and after it the rows unless the caller knows them.
function operations.read()
  local reply, fields = { mark }, mark == ARGV[2] and {} or call('HGETALL', BLOCKS)
  for i = 1, #fields, 2 do
    if fields[i] ~= '' then
      reply[#reply + 1] = fields[i + 1]
    end
  end
  return reply
end

-- After these come pairs of id and row, too many to unpack. An empty row is dropped.
function operations.commit()
  local base, next_mark, entry, channel, change = unpack(ARGV, 2, 6)
  if mark ~= base then
    -- A call that is repeated after a lost answer finds its own mark.
    return { mark == next_mark and 1 or 0 }
  end
  call('LPUSH', AUDIT, entry)
  call('HSET', BLOCKS, '', next_mark)
  for i = 7, #ARGV, 2 do
    if ARGV[i + 1] == '' then
      call('HDEL', BLOCKS, ARGV[i])
    else
      call('HSET', BLOCKS, ARGV[i], ARGV[i + 1])
    end
  end
  -- The change stands even if the user is denied the channel: each node's next pulse finds it.
  pcall(call, 'PUBLISH', channel, change)
  return { 1 }
end

return operations[ARGV[1]]()
