-- Adds one node's numbered deposit to a shard's ledgers, once. Returns the node's last number.
-- KEYS: that number, then two for each line: the key's periods, and the list that names the keys of the line's period.
-- ARGV: the deposit, then its lines. A line is a reset, or an amount with its period.

local DEPOSIT, RESET, AMOUNT = '>I6I6I6', '>xI6I6', '>xi8I6I6I6'
-- A key's periods begin with the position and time of its last reset.
local HEAD, HEAD_BYTES, PERIOD = '>I6I6', 12, '>I6I6I6i8'
local IS_RESET, LISTED_FROM = 0, 10
-- A period outlasts its use by a day, so that an export which has begun can end.
local DAY_MILLIS = 86400000
local call, pack, unpack_from = redis.call, struct.pack, struct.unpack

local number, after, heard = unpack_from(DEPOSIT, ARGV[1])
local last = tonumber(call('GET', KEYS[1])) or 0
if last >= number or last < after then
  return { last }
end
call('SET', KEYS[1], number, 'PX', 7 * DAY_MILLIS)

local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local list_ends = {}

local function load(key)
  local stored, record = call('GET', key), { position = 0, reset_at = 0 }
  if stored then
    record.position, record.reset_at = unpack_from(HEAD, stored)
    local at = HEAD_BYTES + 1
    while at <= #stored do
      local period = {}
      period.start, period.stop, period.kept, period.used, at = unpack_from(PERIOD, stored, at)
      record[#record + 1] = period
    end
  end
  return record
end

local function save(key, record)
  local parts, kept = { pack(HEAD, record.position, record.reset_at) }, now
  for _, period in ipairs(record) do
    if period.kept + DAY_MILLIS > now then
      parts[#parts + 1] = pack(PERIOD, period.start, period.stop, period.kept, period.used)
      kept = math.max(kept, period.kept)
    end
  end
  call('SET', key, table.concat(parts), 'PX', kept - now + DAY_MILLIS)
end

-- Every node that hears of a reset sends it, before what it has admitted since.
local function reset(record, line)
  local position, at = unpack_from(RESET, line)
  if position > record.position then
    record.position, record.reset_at = position, at
    for _, period in ipairs(record) do
      period.used = period.stop > at and 0 or period.used
    end
  end
end

local function add(record, line, list)
  local amount, start, stop, kept = unpack_from(AMOUNT, line)
  local before_reset = heard < record.position and start <= record.reset_at and record.reset_at < stop
  if before_reset or kept <= now then
    return
  end
  for _, period in ipairs(record) do
    if period.start == start and period.stop == stop then
      period.used = math.max(0, period.used + amount)
      return
    end
  end
  if amount > 0 then
    record[#record + 1] = { start = start, stop = stop, kept = kept, used = amount }
    call('RPUSH', list, line:sub(LISTED_FROM))
    if kept > (list_ends[list] or 0) then
      list_ends[list] = kept
      if call('PTTL', list) < kept - now + DAY_MILLIS then
        call('PEXPIRE', list, kept - now + DAY_MILLIS)
      end
    end
  end
end

for i = 2, #ARGV do
  local key, list, line = KEYS[2 * i - 2], KEYS[2 * i - 1], ARGV[i]
  local record = load(key)
  if line:byte(1) == IS_RESET then
    reset(record, line)
  else
    add(record, line, list)
  end
  save(key, record)
end
return { number }
