-- A report: each entry replaces the sender's row of a key, and may ask for a share.
-- ARGV[3] is the number of entries. Each has three arguments: its row, the row's lifetime, and its ask. After them
-- come bans and resets, with one argument each. Every entry and notice has its record in KEYS.

local ASK = '>BI4I6I4I4I4I4'
local ASKS, LIGHT, EXACT, WAITING, YIELDING = 1, 2, 4, 8, 16
-- Where the share follows in a row as sent, which lacks the time and the contention flag.
local SEQUENCE_END = 16
-- A longer record gets the closer look, which folds the rows of nodes that are gone.
local LIGHT_BYTES = 1024

local stored_member = call('HGET', MEMBERS, sender.node)
local me = stored_member and decode_member(stored_member)
if not me or sender.epoch ~= state.epoch or me.sequence < sender.answered then
  return { 0, 0, '' }
end
me.sequence, me.position = max(me.sequence, sender.sequence), max(me.position, sender.position)
me.seen, me.far = now, sender.far
save_member(me)

local count = tonumber(ARGV[3])
local cooling = now < state.cooling
local stamp = pack('>I6B', now, 0)
local grants = {}

local function decode_ask(packed)
  local flags, limit, window, tolerated, least, cost, owed, rest = unpack_from(ASK, packed)
  return {
    limit = limit, window = window, tolerated = tolerated, least = least, cost = cost, owed = owed,
    name = packed:sub(rest), asks = bit.band(flags, ASKS) > 0, exact = bit.band(flags, EXACT) > 0,
    waiting = bit.band(flags, WAITING) > 0, yielding = bit.band(flags, YIELDING) > 0,
  }
end

-- Puts the sender's row in place, unless a later report has. Returns the row in force, the key's earlier usage,
-- and the share that the row had to spare.
local function replace_row(record, fresh)
  local before, place = 0, #record.rows + 1
  for i, row in ipairs(record.rows) do
    before = before + row.usage
    if row.node == fresh.node and row.serial == fresh.serial then
      place = i
    end
  end
  local old = record.rows[place]
  if old and old.sequence >= fresh.sequence then
    return old, before, 0
  end
  record.rows[place] = fresh
  return fresh, before, old and old.hold - old.usage or 0
end

local function apply(key, stored, sent, ask)
  local record = decode_record(stored)
  if #record.rows > 8 then
    retire_rows(record)
  end
  local fresh = decode_row(stamp .. sent, 1)
  local own, before, spare = replace_row(record, fresh)
  -- Only an overdraft, or a share granted before one was known of, is repaid; what an outage added is not.
  ask.before, ask.repayable = before, ask.owed + spare
  local share, covered, lasting, elsewhere, full, retry = allot(record, own, ask, cooling or own ~= fresh)
  if own == fresh then
    -- A smaller share is only advice until the node says that it has shrunk.
    own.share = max(own.share, share)
    own.hold = max(own.hold, own.share)
    own.source = pack('>I6B', now, lasting and 1 or 0) .. sent:sub(1, SEQUENCE_END) .. pack('>I4', own.share)
      .. sent:sub(SEQUENCE_END + 5)
  end
  save_record(key, record)
  if ask.asks then
    grants[#grants + 1] = pack('>I4BBI4I6I6', share, covered and 1 or 0, lasting and 1 or 0,
      min(elsewhere, 2147483647), full, retry)
  end
end

-- The common case, with no tables: no node holds a share, and all usage together is within half of the limit.
-- Returns the other counters' unexpired rows and when they end, or nothing if the key needs a closer look.
local function light_rows(stored, sent, ask)
  local own_node, own_serial, usage = unpack_from('>I6I4xxxxxxxxxxxxxxxxxxxxxxH', sent)
  local others, last, position = '', 0, 2
  while position + ROW_BYTES <= #stored do
    local at, node, serial, sequence, claims, flags, size, offset, used =
      unpack_from('>I6xI6I4I6I8xxxxBBHH', stored, position)
    if claims ~= 0 or flags >= WIDE_FLAG then
      return nil
    end
    local next_row = position + ROW_BYTES + size * NARROW.bytes
    if node ~= own_node or serial ~= own_serial then
      offset = size > 1 and unpack_from('>H', stored, next_row - NARROW.bytes) or offset
      local expiry = at + offset * 2 ^ (flags % FAR_FLAG)
      if expiry > now then
        others, last, usage = others .. stored:sub(position, next_row - 1), max(last, expiry), usage + used
      end
    elseif sequence >= sender.sequence then
      return nil
    end
    position = next_row
  end
  if position > #stored and #stored < LIGHT_BYTES and 2 * usage <= unpack_from('>I4', ask, 2) then
    return others, last
  end
end

-- Keeps the shares, which their nodes still hold until they have heard of the reset.
local function reset(key)
  local record = decode_record(call('GET', key))
  for i, row in ipairs(record.rows) do
    record.rows[i] = decode_row(row.source:sub(row.start, row.entries - 2) .. '\0', 1)
  end
  record.debt, record.full_until, record.hot_since = 0, 0, 0
  save_record(key, record)
end

local records = count > 0 and call('MGET', unpack(KEYS, 5, 4 + count)) or {}
local written = {}
for i = 1, count do
  local key, sent, ask = KEYS[4 + i], ARGV[1 + 3 * i], ARGV[3 + 3 * i]
  -- A key comes twice when its counter was replaced.
  local stored = written[key] and call('GET', key) or (not written[key] and records[i])
  written[key] = true
  local others, last = nil, 0
  if ask:byte(1) == LIGHT then
    if not stored then
      others = ''
    elseif stored:byte(1) == 0 then
      others, last = light_rows(stored, sent, ask)
    end
  end
  if others then
    local lifetime = ARGV[2 + 3 * i]
    call('SET', key, '\0' .. others .. stamp .. sent, 'PX', last - now > tonumber(lifetime) and last - now or lifetime)
  else
    apply(key, stored, sent, decode_ask(ask))
  end
end

for i = 5 + count, #KEYS do
  local notice = ARGV[i + 2 * count - 1]
  local kind, _, _, millis, rest = unpack_from('>BBI6I6', notice)
  if kind == RESET then
    reset(KEYS[i])
    drop_notices(string.char(BAN) .. notice:sub(rest))
  end
  store(kind, notice:sub(rest), max(1, millis))
end
return { 1, state.head, table.concat(grants) }
