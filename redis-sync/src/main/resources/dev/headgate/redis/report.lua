-- A report: each entry replaces the sender's row of a key, and may ask for a share.
-- ARGV[3] has the numbers of entries and notices, and then three strings for each entry: its row, the row's lifetime,
-- and its ask. Bans and resets follow, with one argument each. KEYS has the record of every entry, then that of every
-- notice, and then the arrivals of every entry that asks for a share.

local ASK = '>BI4I6I4I4I4I4I4I4I6I4I4I4I4I4c0'
-- Where a bucket's figures, and the name of a light entry, lie in an ask.
local BUCKET_START, NAME_START = 36, 62
-- Added to a bucket's time, which can lie in the past. Any other algorithm sends 0.
local BUCKET_ZERO = 2 ^ 40
local ASKS, LIGHT, EXACT, HASTY, PERMITS, QUESTION, DELAYED, WAITED_LONG = 1, 2, 4, 8, 16, 32, 64, 128
-- Where the share and the want lie in a row as sent, which lacks the time and the standing.
local SEQUENCE_END, WANT_END = 16, 24
-- A longer record gets the closer look, which folds the rows of nodes that are gone.
local LIGHT_BYTES = 1024

local stored_member = call('HGET', MEMBERS, sender.node)
local me = stored_member and decode_member(stored_member)
if not me or sender.epoch ~= state.epoch or me.sequence < sender.answered then
  return { 0, 0, '', '' }
end
me.sequence, me.position = max(me.sequence, sender.sequence), max(me.position, sender.position)
me.seen, me.far = now, sender.far
save_member(me)

local count, notice_count, next_entry = unpack_from('>I4I4', ARGV[3])
local last_key = 4 + count + notice_count
local cooling = now < state.cooling
local standing = min(15, math.ceil((sender.round_trip - 1) / LAG_STEP_MILLIS)) * LAG_UNIT
local stamp = pack('>I6B', now, standing)
local grants, figures, totals = {}, {}, {}

local function decode_ask(packed)
  local flags, limit, window, tolerated, need, least, want, cost, owed, alone, admitted, previous, repeated, handed,
    arrived, rest = unpack_from(ASK, packed)
  local ask = {
    limit = limit, window = window, tolerated = tolerated, need = need, least = least, want = want, cost = cost,
    owed = owed, arrived = arrived, name = packed:sub(rest), asks = bit.band(flags, ASKS) > 0,
    exact = bit.band(flags, EXACT) > 0, hasty = bit.band(flags, HASTY) > 0, permits = bit.band(flags, PERMITS) > 0,
    late = bit.band(flags, DELAYED) > 0, pressing = bit.band(flags, WAITED_LONG) > 0, bucket = alone > 0,
    alone = alone - BUCKET_ZERO, admitted = admitted, previous = previous, repeated = repeated, handed = handed,
  }
  if ask.asks then
    last_key = last_key + 1
    ask.arrivals_key = KEYS[last_key]
  end
  function ask.arrivals()
    ask.known_arrivals = ask.known_arrivals or decode_record(ask.arrivals_key and call('GET', ask.arrivals_key))
    return ask.known_arrivals
  end
  return ask
end

-- Puts a row in place of its counter's last, unless a later report has. Returns the row in force, and the one replaced.
local function replace_row(record, fresh)
  local place = #record.rows + 1
  for i, row in ipairs(record.rows) do
    if row.node == fresh.node and row.serial == fresh.serial then
      place = i
    end
  end
  local old = record.rows[place]
  if old and old.sequence >= fresh.sequence then
    return old, old
  end
  record.rows[place] = fresh
  return fresh, old
end

-- Tells the sender what other counters have used, and when the first and the last of that expires. If its own usage
-- has changed, their nodes hear the new total.
local function tell(index, elsewhere, first, last, name, own_usage, own_last)
  if elsewhere > 0 then
    figures[#figures + 1] = pack('>HI4I6I6', index, min(elsewhere, 2147483647), first - now, last - now)
    if name then
      totals[#totals + 1] = pack('>I4I6H', min(elsewhere + own_usage, 2147483647), max(last, own_last) - now, #name) .. name
    end
  end
end

local function tell_of_rows(index, record, own, name)
  local elsewhere, first, last = 0, math.huge, 0
  for _, row in ipairs(record.rows) do
    if row.usage > 0 and (row.node ~= own.node or row.serial ~= own.serial) then
      elsewhere = elsewhere + row.usage
      first, last = min(first, (entry_of(row, row.first))), max(last, (entry_of(row, row.size)))
    end
  end
  tell(index, elsewhere, first, last, name, own.usage, own.usage > 0 and entry_of(own, own.size) or 0)
end

local function apply(index, key, stored, sent, ask)
  local record = decode_record(stored)
  local pool = ask.bucket and take_pool(record)
  if #record.rows > 8 then
    retire_rows(record)
  end
  ask.before = 0
  for _, row in ipairs(record.rows) do
    ask.before = ask.before + row.usage
  end
  local fresh = decode_row(stamp .. sent, 1)
  local own, old = replace_row(record, fresh)
  -- Only an overdraft, or a share granted before one was known of, is repaid; what an outage added is not.
  -- A calendar's period is billed by itself, so the next one owes nothing.
  ask.repayable = ask.hasty and own == fresh and not fresh.calendar and ask.owed + (old and old.hold - old.usage or 0) or 0
  local asked = ask.asks
  ask.active = own.usage > (old and old.usage or 0) or ask.want > own.share
  if ask.bucket then
    ask.cold = cold_in_use(record, ask)
    ask.missing = refill_pool(record, pool, fresh, old, ask)
  end
  if own == fresh then
    own.unmet, own.late = max(0, ask.need - own.hold), ask.late
    if ask.arrived ~= '' and (ask.exact or record.recalled_until > now) then
      replace_row(ask.arrivals(), decode_row(stamp .. ask.arrived, 1))
      save_record(ask.arrivals_key, ask.arrivals())
    end
  else
    ask.asks, ask.need, ask.want = false, 0, 0
  end
  local grant = allot(record, own, ask, cooling)
  if own == fresh then
    -- A smaller share is only advice until the node says that it has shrunk.
    own.share = max(own.share, grant.share)
    own.hold = max(own.hold, own.share)
    local waits = own.share < ask.need and (ask.permits or not grant.contended and (grant.over <= 0 or grant.pooled))
    own.want = waits and ask.need or own.want
    local flags = (grant.contended and CONTENDED or 0) + (waits and WAITING or 0) + (ask.late and LATE or 0)
      + (ask.pressing and PRESSING or 0)
    own.source = pack('>I6B', now, standing + flags) .. sent:sub(1, SEQUENCE_END) .. pack('>I4I4', own.share, own.want)
      .. sent:sub(WANT_END + 1)
  end
  save_record(key, record)
  tell_of_rows(index, record, own, own.usage ~= (old and old.usage or 0) and ask.name or nil)
  if asked then
    grants[#grants + 1] = pack('>I4BBI6i8I6', grant.share, grant.covered and 1 or 0, grant.contended and 1 or grant.pooled and 2 or 0,
      grant.full, grant.over, grant.retry)
  end
end

-- The common case, with no tables: no node holds a share, and all usage together is within half of the limit.
-- Returns the other counters' unexpired rows and when they end, or nothing if the key needs a closer look.
local function light_rows(index, stored, sent, ask, lifetime)
  local own_node, own_serial, own_usage = unpack_from('>I6I4xxxxxxxxxxxxxxxxxxxxxxH', sent)
  local others, elsewhere, first, last, position = '', 0, math.huge, 0, 2
  while position + ROW_BYTES <= #stored do
    local at, node, serial, sequence, claims, flags, size, offset, used =
      unpack_from('>I6xI6I4I6I8xxxxBBHH', stored, position)
    if claims ~= 0 or flags >= WIDE_FLAG then
      return nil
    end
    local entry, next_row = position + ROW_BYTES, position + ROW_BYTES + size * NARROW.bytes
    if node ~= own_node or serial ~= own_serial then
      local unit = 2 ^ (flags % FAR_FLAG)
      local expiry = at + (size > 1 and unpack_from('>H', stored, next_row - NARROW.bytes) or offset) * unit
      if expiry > now then
        while at + offset * unit <= now do
          entry = entry + NARROW.bytes
          offset, used = unpack_from(NARROW.format, stored, entry)
        end
        others, elsewhere = others .. stored:sub(position, next_row - 1), elsewhere + used
        first, last = min(first, at + offset * unit), max(last, expiry)
      end
    elseif sequence >= sender.sequence then
      return nil
    end
    position = next_row
  end
  -- A bucket's refill is reckoned from the first closer look on, so that comes early.
  local part = unpack_from('>I6', ask, BUCKET_START) > 0 and 16 or 2
  if position > #stored and #stored < LIGHT_BYTES and part * (own_usage + elsewhere) <= unpack_from('>I4', ask, 2) then
    tell(index, elsewhere, first, last, elsewhere > 0 and ask:sub(NAME_START), own_usage, now + lifetime)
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
  local key, sent, lifetime, ask = KEYS[4 + i], nil, nil, nil
  sent, lifetime, ask, next_entry = unpack_from('>I4c0I4c0I4c0', ARGV[3], next_entry)
  -- A key comes twice when its counter was replaced.
  local stored = written[key] and call('GET', key) or (not written[key] and records[i])
  written[key] = true
  local kind, others, last = ask:byte(1), nil, 0
  if kind == LIGHT then
    if not stored then
      others = ''
    elseif stored:byte(1) == 0 then
      others, last = light_rows(i, stored, sent, ask, lifetime)
    end
  end
  if others then
    call('SET', key, '\0' .. others .. stamp .. sent, 'PX', last - now > tonumber(lifetime) and last - now or lifetime)
  elseif kind == QUESTION then
    tell_of_rows(i, decode_record(stored), decode_row(stamp .. sent, 1), nil)
  else
    apply(i, key, stored, sent, decode_ask(ask))
  end
end

for i = 1, notice_count do
  local notice = ARGV[3 + i]
  local kind, _, _, millis, rest = unpack_from('>BBI6I6', notice)
  if kind == RESET then
    reset(KEYS[4 + count + i])
    drop_notices(string.char(BAN) .. notice:sub(rest))
  elseif kind == BAN then
    -- Nodes keep the longer of two, so one that joins later must hear of that.
    millis = max(millis, (tonumber(call('ZSCORE', EXPIRIES, string.char(BAN) .. notice:sub(rest))) or 0) - now)
  end
  store(kind, notice:sub(rest), max(1, millis))
end
if #totals > 0 then
  broadcast(ARGV[1] .. ':totals', sender.node .. table.concat(totals))
end
return { 1, state.head, table.concat(grants), table.concat(figures) }
