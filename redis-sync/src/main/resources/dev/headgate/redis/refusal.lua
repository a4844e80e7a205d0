-- Says how long a key is full, and how long its client is sure to be over the limit. A node refuses only while both
-- hold. They differ because usage counts from its admission, which a wait makes later than the request.

local NOTICE_STEP_MILLIS = 250
local OVER_PART, TOP_UP_TRIPS = 0.93, 4
local NEVER = -2 ^ 40

-- Returns how long it takes until `amount` of the rows' usage has expired, or nil if they have less. With `early`,
-- the time that each report took to arrive is taken off.
local function millis_until_freed(rows, amount, early)
  local freed_at, times = {}, {}
  for _, row in ipairs(rows) do
    local index, lag = row.first, early and row.lag + row.unit or 0
    local expiry, usage = 0, row.usage
    if usage > 0 then
      expiry = entry_of(row, index)
    end
    while usage > 0 and row.usage - usage < amount do
      local time, left = expiry - lag, 0
      index = index + 1
      if index <= row.size then
        expiry, left = entry_of(row, index)
      end
      if not freed_at[time] then
        times[#times + 1] = time
      end
      freed_at[time], usage = (freed_at[time] or 0) + usage - left, left
    end
  end
  table.sort(times)
  for _, time in ipairs(times) do
    amount = amount - freed_at[time]
    if amount <= 0 then
      return time - now
    end
  end
end

local function millis_until_room(record, ask, sum, room, cost)
  if ask.missing then
    return math.ceil(max(0, ask.missing + cost - room) * ask.window / max(1, ask.limit))
  end
  return sum.usage + cost <= room and 0
    or millis_until_freed(record.rows, sum.usage + cost - room)
    or max(1, record.debt_until - now)
end

-- A counter that has made requests wait, or refused them, has a second row: all that arrived, by its time of arrival.
local function arrivals(record, ask)
  local rows, prompt = {}, {}
  for _, row in ipairs(record.rows) do
    if not row.late and not row.pool then
      rows[#rows + 1], prompt[row.node .. row.serial] = row, true
    end
  end
  for _, row in ipairs(ask.arrivals().rows) do
    rows[#rows + 1] = not prompt[row.node .. row.serial] and row or nil
  end
  return rows
end

-- Permits may have been released since they were reported, so the answer lies in the past.
local function permits_over_millis(record, own, excess)
  local rows = {}
  for _, row in ipairs(record.rows) do
    local sure = row == own or not answers(row)
    rows[#rows + 1] = { sure and 0 or row.at - row.lag - now, row.usage }
  end
  table.sort(rows, function(a, b) return a[1] < b[1] end)
  for _, row in ipairs(rows) do
    excess = excess - row[2]
    if excess <= 0 then
      return row[1]
    end
  end
end

-- A bucket lacks at least what arrived beyond one refill; or what it lacks now and is waited for, less the refill
-- that a top-up's wait has put off.
local function bucket_over_millis(own, ask, sum, room, excess)
  local per_token = ask.window / max(1, ask.limit)
  local waited = ask.missing + sum.unmet + max(1, ask.need - own.usage) - TOP_UP_TRIPS * sum.lag / per_token
  return floor((max(excess, waited) - OVER_PART * room) * per_token)
end

local function over_millis(record, own, ask, sum, room, full)
  if ask.permits then
    return full > 0 and permits_over_millis(record, own, sum.usage + ask.cost - room) or NEVER
  end
  -- A request that is waiting is among the arrivals already. Any other is taken to be the cheapest.
  local rows, excess = arrivals(record, ask), (ask.need > 0 and 0 or 1) - room
  for _, row in ipairs(rows) do
    excess = excess + row.usage
  end
  local over = excess > 0 and millis_until_freed(rows, excess, true) or 0
  if ask.missing then
    over = min(over, bucket_over_millis(own, ask, sum, room, excess))
  end
  return over > 0 and over or NEVER
end

-- Tells the fleet for how long not even the cheapest request fits, when that has changed.
local function announce_full(record, ask, sum, room, full)
  local millis = ask.cost == 1 and full or millis_until_room(record, ask, sum, room, 1)
  local change = now + millis - max(now, record.full_until)
  -- A node that has had no request of late may not know the key's present limit.
  if change < -NOTICE_STEP_MILLIS or (change > NOTICE_STEP_MILLIS and ask.active) then
    record.full_until = now + millis
    publish(FULL, ask.name, millis)
  end
end
