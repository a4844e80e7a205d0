-- Decides one node's share of one key.
--
-- The invariant: what all rows hold, plus the cold shares that may still be in use, never exceeds the limit through
-- a grant. Until a key is recalled, its cold shares take half of the limit and its rows get the other half.

local CONTENDED_DEMAND = 1.1
-- The part of the unused limit that is handed out ahead of need.
local SPARE_PART = 0.75
local SMALL_SHARE = 100
local TRIM_PAUSE_MILLIS, NEAR_TRIM_PAUSE_MILLIS, NOTICE_STEP_MILLIS = 200, 1, 250

local function survey(record, own)
  local sum = { others = 0, usage = 0, active = 0, shares = 0, demand = 0, wanted = 0, spare = 0, near_spare = 0,
    unmovable = 0 }
  for _, row in ipairs(record.rows) do
    sum.usage, sum.active, sum.shares = sum.usage + row.usage, sum.active + row.active, sum.shares + row.share
    sum.demand, sum.wanted = sum.demand + row.demand, sum.wanted + max(0, row.want - row.active)
    if row ~= own then
      sum.others = sum.others + row.hold
      if row.silent then
        sum.unmovable = sum.unmovable + row.share
      else
        sum.spare = sum.spare + row.hold - row.usage
        sum.near_spare = sum.near_spare + ((row.far or overdue(row.at)) and 0 or row.hold - row.usage)
      end
    end
  end
  return sum
end

-- What passes the tolerance is withheld from the following windows, up to a whole limit from each.
local function repay(record, ask, excess)
  while record.debt > 0 and now >= record.debt_until do
    record.debt, record.debt_until = max(0, record.debt - max(1, ask.limit)), record.debt_until + ask.window
  end
  if excess > 0 then
    record.debt_until = record.debt == 0 and now + 2 * ask.window or record.debt_until
    record.debt = record.debt + excess
  end
  record.debt_clear = record.debt_until + floor(record.debt / max(1, ask.limit)) * ask.window
  return max(0, ask.limit - record.debt)
end

-- Recalls the cold shares of a key that needs more than half of its limit. Returns whether it may have more.
local function recall(record, ask, needed)
  local safe = ask.window + sender.lease
  if ask.exact or record.recalled_until - now >= safe then
    return true
  elseif needed <= floor(ask.limit / 2) then
    return false
  end
  local millis = safe + max(sender.lease, floor(ask.window / 4))
  local position = store(RECALL, ask.name, millis)
  record.recalled_at = record.recalled_until <= now and position or record.recalled_at
  record.recalled_until = now + millis
  return true
end

-- Returns the cold shares of other nodes that have not answered the recall, and the part of that on live near nodes.
local function unreturned_cold(record, limit)
  if record.recalled_at == 0 then
    return 0, 0
  end
  local held, all, near, pending = {}, 0, 0, false
  for _, row in ipairs(record.rows) do
    held[row.node] = max(held[row.node] or 0, row.hold)
  end
  for node, member in pairs(members()) do
    if member.position < record.recalled_at and member.split > 0 then
      pending = true
      local cold = node == sender.node and 0 or max(0, floor(limit / (2 * member.split)) - (held[node] or 0))
      all, near = all + cold, near + ((member.far == 1 or overdue(member.seen)) and 0 or cold)
    end
  end
  record.recalled_at = pending and record.recalled_at or 0
  return all, near
end

-- Max-min fairness in whole numbers: returns what `wanted` gets of `room` among `wants`, which are {id, amount}.
local function fair_part(wants, wanted, room)
  table.sort(wants, function(a, b) return a[2] < b[2] end)
  for i, want in ipairs(wants) do
    local rivals = #wants - i + 1
    if want[2] * rivals > room then
      local rank = 0
      for j = i, #wants do
        rank = rank + (wants[j][1] < wanted and 1 or 0)
      end
      return floor(room / rivals) + (rank < room % rivals and 1 or 0)
    elseif want[1] == wanted then
      return want[2]
    end
    room = room - want[2]
  end
  return 0
end

-- Fair among regions first, and then among the nodes of the sender's region.
local function fair_share(record, own, room)
  local by_region, regions, neighbours = {}, {}, {}
  local home = members()[sender.node].region
  for _, row in ipairs(record.rows) do
    local member = members()[row.node]
    if member and row.want > 0 and (row == own or row.node ~= sender.node) then
      if not by_region[member.region] then
        by_region[member.region] = { member.region, 0 }
        regions[#regions + 1] = by_region[member.region]
      end
      by_region[member.region][2] = by_region[member.region][2] + row.want
      if member.region == home then
        neighbours[#neighbours + 1] = { (unpack_from('>I6', row.node)), row.want }
      end
    end
  end
  return own.want == 0 and 0 or fair_part(neighbours, (unpack_from('>I6', sender.node)), fair_part(regions, home, room))
end

-- Contention lasts once demand has been over the limit for a window, or has filled one.
local function contended(record, ask, sum, room)
  if sum.demand <= CONTENDED_DEMAND * ask.limit then
    record.hot_since = 0
  elseif sum.usage >= room then
    record.hot_since = now - ask.window
  elseif record.hot_since == 0 then
    record.hot_since = now
  end
  return record.hot_since > 0 and now - record.hot_since >= ask.window
end

-- Returns how long it takes until `amount` of the rows' usage has expired, or nil if they have less.
local function millis_until_freed(rows, amount, except)
  local cursor = {}
  while true do
    local soonest, soonest_at, freed = nil, nil, 0
    for i, row in ipairs(rows) do
      local index = cursor[i] or row.first
      if row ~= except and index <= row.size then
        local expiry, usage = entry_of(row, index)
        if not soonest or expiry < soonest_at then
          soonest, soonest_at, freed = i, expiry, usage
        end
      end
    end
    if not soonest then
      return nil
    end
    local row = rows[soonest]
    cursor[soonest] = (cursor[soonest] or row.first) + 1
    amount = amount - freed + (cursor[soonest] <= row.size and select(2, entry_of(row, cursor[soonest])) or 0)
    if amount <= 0 then
      return soonest_at - now
    end
  end
end

-- Returns how long the window stays full, and tells the fleet when that has changed.
local function full_millis(record, ask, usage, room)
  local millis = usage < room and 0
    or millis_until_freed(record.rows, usage + 1 - room)
    or max(1, record.debt_until - now)
  if math.abs(now + millis - max(now, record.full_until)) > NOTICE_STEP_MILLIS then
    record.full_until = now + millis
    publish(FULL, ask.name, millis)
  end
  return millis
end

local function target_share(record, own, ask, sum, room, fair)
  if fair then
    local due = fair_share(record, own, max(0, room - sum.unmovable))
    if own.far or due >= SMALL_SHARE * ask.cost then
      return due, due
    elseif not ask.yielding then
      -- A small share stands idle between its node's requests, so near nodes lend each other a little.
      local most = due + 2 * (ask.cost + floor(math.sqrt(due)))
      return max(due, min(most, ask.waiting and ask.least or own.share)), due
    end
  end
  if ask.yielding then
    return own.share, 0
  end
  local target, slack = own.want, SPARE_PART * max(0, room - sum.active)
  if sum.wanted > slack then
    target = min(target, own.usage + floor(slack * max(0, own.want - own.usage) / sum.wanted))
  end
  return max(target, ask.least, own.share), ask.least
end

-- Returns the grant's fields.
local function allot(record, own, ask, cooling)
  local sum = survey(record, own)
  -- Overdrafts pass the tolerance by a request for each node. Any more was admitted under a higher limit.
  local allowed = ask.limit + ask.tolerated
  local overdrawn = min(sum.usage, allowed + #record.rows * ask.cost)
  local room = repay(record, ask, min(ask.repayable, overdrawn - max(ask.before, allowed)))
  local recalled = recall(record, ask, sum.others + max(own.hold, ask.least))
  local cold, near_cold = unreturned_cold(record, ask.limit)
  local free = (recalled and room or min(room, floor(ask.limit / 2))) - sum.others - cold
  local lasting = contended(record, ask, sum, room)
  local full = full_millis(record, ask, sum.usage, room)
  local elsewhere = sum.usage - own.usage
  if cooling or not ask.asks then
    return own.share, false, lasting, elsewhere, full, sender.interval
  end

  local target, due = target_share(record, own, ask, sum, room, lasting or sum.shares > room)
  local share = min(target, max(own.share, free))
  local covered = own.usage <= free
  local lent = not lasting or due < SMALL_SHARE * ask.cost
  local soon = ask.waiting and (ask.exact and sum.spare or lent and sum.near_spare + near_cold or 0) > 0
  local short = share < due or (ask.owed > 0 and not covered and not lasting)
    or (ask.waiting and share < min(target, ask.least) and (soon or sum.spare == 0))
  local movable = sum.spare + cold > 0 and full == 0
  local pause = soon and NEAR_TRIM_PAUSE_MILLIS or TRIM_PAUSE_MILLIS
  if short and movable and sum.spare > 0 and now - record.trimmed_at >= pause then
    record.trimmed_at = now
    publish(TRIM, ask.name, 0)
  end

  local retry = 0
  if short and movable then
    retry = (soon or (own.far and not ask.waiting)) and 0 or TRIM_PAUSE_MILLIS / 4
  elseif short then
    local missing = max(1, min(ask.cost, own.usage + ask.cost - free))
    -- What expires within the sender's own share comes back to it without asking.
    retry = max(10, full, millis_until_freed(record.rows, missing, share >= own.usage and own) or sender.interval)
  elseif lasting and (share < ask.least or not covered) then
    retry = max(TRIM_PAUSE_MILLIS, min(1000, floor(ask.window / 2)), floor(ask.window / 60))
  end
  return share, covered, lasting, elsewhere, full, retry
end
