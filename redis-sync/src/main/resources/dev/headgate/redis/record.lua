-- The record of one key: a header, then one row for each counter that a node has reported.
-- A row's entries are (when it expires, the usage from there on), so usage is read without adding anything up.

local HEADER = '>I6I6I6I6I6I4I6'
local ROW = '>I6Bc6I4I6I4I4I4BB'
local ROW_BYTES = 37
-- Below these flags is the power of two that the row's times count milliseconds in.
local FAR_FLAG, WIDE_FLAG = 64, 128
-- In place of a power: the times are minutes, and stand for the nearest quarter of an hour. Every zone's midnight is
-- one, so a period ends exactly, although two bytes could only place a month's end within a minute.
local CALENDAR, MINUTE, QUARTER_HOUR = 63, 60000, 900000
-- A row's standing: four flags, and above them its node's round trip.
local CONTENDED, WAITING, PRESSING, LATE = 1, 2, 4, 8
local LAG_UNIT, LAG_STEP_MILLIS, NEAR_LAG_MILLIS = 16, 32, 3
-- Requests that have not asked again for this long no longer wait.
local WAITING_MILLIS = 500
local NARROW, WIDE = { format = '>HH', bytes = 4 }, { format = '>HI4', bytes = 6 }
local NOBODY = '\0\0\0\0\0\0'
-- How long a silent node may be cut off rather than dead.
local FORGET_MILLIS = 300000

local function entry_of(row, index)
  local offset, usage = unpack_from(row.entry.format, row.source, row.entries + (index - 1) * row.entry.bytes)
  if row.calendar then
    return floor((row.at + offset * MINUTE) / QUARTER_HOUR + 0.5) * QUARTER_HOUR, usage
  end
  return row.at + offset * row.unit, usage
end

-- Works out what a row uses and holds now. A share lapses with its lease, except that under contention its used
-- part stays: its node may only be cut off, and the others would take it at once.
local function decode_row(source, start)
  local at, standing, node, serial, sequence, share, want, demand, flags, size = unpack_from(ROW, source, start)
  local row = {
    source = source, start = start, entries = start + ROW_BYTES, size = size, at = at, node = node, serial = serial,
    sequence = sequence, unit = 2 ^ (flags % FAR_FLAG), want = want, demand = demand,
    usage = 0, first = size + 1, share = share, hold = 0, active = 0, entry = flags >= WIDE_FLAG and WIDE or NARROW,
    lag = floor(standing / LAG_UNIT) * LAG_STEP_MILLIS + NEAR_LAG_MILLIS, unmet = 0,
    late = standing % LAG_UNIT >= LATE,
  }
  if flags % FAR_FLAG == CALENDAR then
    row.calendar, row.unit = true, 1
  end
  local reported = 0
  for index = 1, size do
    local expiry, usage = entry_of(row, index)
    reported = max(reported, usage)
    if expiry > now then
      row.usage, row.first = usage, index
      break
    end
  end
  local age = now - at
  if age > sender.lease then
    row.share = standing % WAITING == CONTENDED and age <= FORGET_MILLIS and min(share, reported) or 0
    row.silent = true
  end
  if share > 0 and at < (state.epoch or 0) and (members()[node] or {}).rebuilt == state.epoch then
    -- Its node has reported all that it still has, so this is left over from before a loss.
    row.share = 0
  end
  row.pace = max(share, reported)
  if age > 2.5 * sender.interval then
    row.want, row.demand = 0, 0
  end
  row.hold = max(row.share, row.usage)
  if standing % PRESSING >= WAITING and age <= WAITING_MILLIS + row.lag then
    row.unmet, row.pressing = max(0, want - row.hold), standing % LATE >= PRESSING
  end
  -- A node with a share reuses it as its usage expires, so it probably still uses what it reported.
  row.active = max(row.usage, min(row.share, reported))
  return row, row.entries + size * row.entry.bytes
end

local function decode_record(stored)
  local record = { rows = {}, recalled_at = 0, recalled_until = 0, full_until = 0, hot_since = 0, trimmed_at = 0,
    debt = 0, debt_until = 0 }
  local position = 2
  if stored and stored:byte(1) == 1 then
    record.recalled_at, record.recalled_until, record.full_until, record.hot_since, record.trimmed_at, record.debt,
      record.debt_until, position = unpack_from(HEADER, stored, 2)
  end
  while stored and position <= #stored do
    record.rows[#record.rows + 1], position = decode_row(stored, position)
  end
  return record
end

-- The slots of a folded row, each as its offset and the time after which usage must end to be in it. They lie on
-- multiples of a power of two, so folding again does not push usage later and later.
local function even_slots(last)
  local SLOTS = 32
  local power = max(0, math.ceil(math.log((last - now) / SLOTS) / math.log(2)))
  local start, slots = now - now % 2 ^ power, {}
  for offset = 1, SLOTS + 1 do
    slots[offset] = { offset = offset, after = start + (offset - 1) * 2 ^ power }
  end
  return slots, start, power
end

-- The same with one slot for each period, which keeps its end.
local function calendar_slots(rows)
  local start, slots, seen = now - now % MINUTE, {}, {}
  for _, row in ipairs(rows) do
    for index = row.first, row.size do
      local expiry = entry_of(row, index)
      if not seen[expiry] then
        seen[expiry], slots[#slots + 1] = true, { offset = (expiry - start) / MINUTE, after = expiry - 1 }
      end
    end
  end
  table.sort(slots, function(a, b) return a.offset < b.offset end)
  return slots, start, CALENDAR
end

-- Folds rows that nobody will report again into one, so that restarts do not grow a long window's record.
local function retire_rows(record)
  local newest, kept, retired, last = {}, {}, {}, now + 1
  for _, row in ipairs(record.rows) do
    newest[row.node] = max(newest[row.node] or 0, row.at)
  end
  for _, row in ipairs(record.rows) do
    local ended = row.node == NOBODY or (now - row.at > FORGET_MILLIS and not members()[row.node])
    if row.usage > 0 and row.share == 0 and (ended or (row.silent and row.at < newest[row.node])) then
      retired[#retired + 1] = row
      last = max(last, (entry_of(row, row.size)))
    else
      kept[#kept + 1] = row
    end
  end
  if #retired < 2 then
    return
  end
  local slots, start, power = even_slots(last)
  if retired[1].calendar then
    slots, start, power = calendar_slots(retired)
  end
  local entries = {}
  for _, slot in ipairs(slots) do
    local usage = 0
    for _, row in ipairs(retired) do
      for index = row.first, row.size do
        local expiry, from_here = entry_of(row, index)
        if expiry > slot.after then
          usage = usage + from_here
          break
        end
      end
    end
    if usage > 0 then
      entries[#entries + 1] = pack(WIDE.format, slot.offset, min(usage, 4294967295))
    end
  end
  kept[#kept + 1] = decode_row(pack(ROW, start, 0, NOBODY, 0, 0, 0, 0, 0, WIDE_FLAG + power, #entries)
    .. table.concat(entries), 1)
  record.rows = kept
end

local function save_record(key, record)
  local parts, expiry = { '\0' }, max(record.recalled_until, record.debt > 0 and record.debt_clear or 0)
  if expiry > now or record.full_until > now or record.hot_since > 0 or record.trimmed_at > now - 1000 then
    parts[1] = '\1' .. pack(HEADER, record.recalled_at, record.recalled_until, record.full_until, record.hot_since,
      record.trimmed_at, record.debt, record.debt_until)
  end
  for _, row in ipairs(record.rows) do
    -- An empty row stays for a while, so that a late report cannot bring back a share that was given up.
    local recent = row.size == 0 and not overdue(row.at)
    if row.hold > 0 or row.want > 0 or row.pool or recent then
      expiry = recent and max(expiry, row.at + sender.interval) or expiry
      parts[#parts + 1] = row.source:sub(row.start, row.entries + row.size * row.entry.bytes - 1)
      if row.usage > 0 then
        expiry = max(expiry, (entry_of(row, row.size)))
      end
      if row.share > 0 or row.want > 0 then
        expiry = max(expiry, row.at + (record.hot_since > 0 and FORGET_MILLIS or sender.lease) + 1)
      end
    end
  end
  if expiry > now then
    call('SET', key, table.concat(parts), 'PX', expiry - now)
  else
    call('DEL', key)
  end
end
