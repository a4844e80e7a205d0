-- Decides one node's share of one key.
--
-- The invariant: what all rows hold, plus the cold shares that may still be in use, never exceeds the limit through
-- a grant. Until a key is recalled, its cold shares take half of the limit and its rows get the other half.

-- The part of the unused limit that is handed out ahead of need.
local SPARE_PART = 0.75
-- The usage at which a key that wants more is recalled, so that the answers are in before half is used.
local RECALL_PART = 0.4
local NEAR_PAUSE_MILLIS, FAR_PAUSE_MILLIS, FORECAST_PAUSE_MILLIS = 1, 40, 200
local SOFT, HARD, ALL = 0, 1, 2

local function survey(record, own)
  local sum = { others = 0, usage = 0, active = 0, shares = 0, demand = 0, askers = 0, wanted = 0, unmet = 0,
    pressing = 0, lag = 0, unmovable = 0 }
  for _, row in ipairs(record.rows) do
    sum.usage, sum.active, sum.shares = sum.usage + row.usage, sum.active + row.active, sum.shares + row.share
    sum.demand, sum.askers = sum.demand + row.demand, sum.askers + (row.demand > 0 and 1 or 0)
    sum.wanted, sum.lag = sum.wanted + max(0, row.want - row.active), max(sum.lag, row.lag)
    if row ~= own then
      sum.others, sum.unmet = sum.others + row.hold, sum.unmet + row.unmet
      sum.pressing = sum.pressing + (row.pressing and row.unmet or 0)
      sum.unmovable = sum.unmovable + (row.silent and row.share or row.pool and row.usage or 0)
    end
  end
  return sum
end

-- A node that cannot wait may pass the tolerance by a request. That is withheld from the following windows, up to a
-- whole limit from each. Returns what is left of the limit.
local function repay(record, ask, sum)
  while record.debt > 0 and now >= record.debt_until do
    record.debt, record.debt_until = max(0, record.debt - max(1, ask.limit)), record.debt_until + ask.window
  end
  -- Any more than a request for each node was admitted under a higher limit.
  local allowed = ask.limit + ask.tolerated
  local excess = min(ask.repayable, min(sum.usage, allowed + #record.rows * ask.cost) - max(ask.before, allowed))
  if excess > 0 then
    record.debt_until = record.debt == 0 and now + 2 * ask.window or record.debt_until
    record.debt = record.debt + excess
  end
  record.debt_clear = record.debt_until + floor(record.debt / max(1, ask.limit)) * ask.window
  return max(0, ask.limit - record.debt)
end

-- Returns the other nodes' idle shares: those that a notice can fetch, how much of that is far, and those it cannot.
local function idle_shares(record, own, ask)
  local movable, far, stuck = 0, 0, 0
  for _, row in ipairs(record.rows) do
    local idle = (row == own or row.pool) and 0 or row.hold - (ask.missing and answers(row) and 0 or row.usage)
    if idle > 0 and answers(row) then
      movable, far = movable + idle, far + (row.lag > NEAR_LAG_MILLIS and idle or 0)
    else
      stuck = stuck + idle
    end
  end
  return movable, far, stuck
end

-- Recalls the cold shares if the key must have more than half of its limit. Returns whether it may.
local function recall(record, own, ask, sum)
  local safe, half = ask.window + sender.lease, floor(ask.limit / 2)
  if ask.exact or record.recalled_until - now >= safe then
    return true
  elseif sum.others + own.hold <= half then
    if sum.others + sum.unmet + max(own.want, ask.want) <= half then
      return false
    end
    local _, _, stuck = idle_shares(record, own, ask)
    if sum.usage + sum.unmet + max(own.unmet, ask.need - own.usage) + stuck <= RECALL_PART * ask.limit then
      return false
    end
  end
  local millis = safe + max(sender.lease, floor(ask.window / 4))
  local position = store(RECALL, ask.name, millis)
  record.recalled_at = record.recalled_until <= now and position or record.recalled_at
  record.recalled_until = now + millis
  return true
end

-- Returns the cold shares of other nodes that have not answered the recall, and the part of that on live nodes.
local function unreturned_cold(record, limit)
  if record.recalled_at == 0 then
    return 0, 0
  end
  local held, all, coming, pending = {}, 0, 0, false
  for _, row in ipairs(record.rows) do
    held[row.node] = max(held[row.node] or 0, row.hold)
  end
  for node, member in pairs(members()) do
    if member.position < record.recalled_at and member.split > 0 then
      pending = true
      local cold = node == sender.node and 0 or max(0, floor(limit / (2 * member.split)) - (held[node] or 0))
      all, coming = all + cold, coming + (overdue(member.seen) and 0 or cold)
    end
  end
  record.recalled_at = pending and record.recalled_at or 0
  return all, coming
end

-- Returns the cold shares that may have been in use since the last report, the sender's among them.
local function cold_in_use(record, ask)
  if ask.exact or record.recalled_until <= now then
    return ask.exact and 0 or ask.limit / 2
  end
  local cold = 0
  for node, member in pairs(record.recalled_at > 0 and members() or {}) do
    if member.split > 0 and (member.position < record.recalled_at or node == sender.node) then
      cold = cold + ask.limit / (2 * member.split)
    end
  end
  return cold
end

-- What waiting requests need comes first, and first of all what has waited long: near nodes can ask more often. The
-- rest is divided by what the nodes want.
local function ample_share(own, ask, sum, room, free)
  local target, slack = ask.want, SPARE_PART * max(0, room - sum.active)
  if sum.wanted > slack then
    target = min(target, own.usage + floor(slack * max(0, ask.want - own.usage) / sum.wanted))
  end
  local share = max(min(max(target, ask.least), free - sum.unmet), min(ask.need, free - (ask.pressing and 0 or sum.pressing)))
  -- Parts of what several nodes need would serve none of them.
  return share >= own.usage + ask.cost and max(share, own.share) or own.share
end

local function trim(record, ask, pause, kind)
  if now - record.trimmed_at >= pause then
    record.trimmed_at = now
    publish(TRIM, ask.name, kind)
  end
end

-- Fetches idle shares for a node that is short. Returns when it should ask again, or nil if nothing is on its way.
local function fetch(record, own, ask, coming, urgent)
  local movable, far = idle_shares(record, own, ask)
  local pause = not urgent and FORECAST_PAUSE_MILLIS or far > 0 and FAR_PAUSE_MILLIS or NEAR_PAUSE_MILLIS
  if movable > 0 then
    trim(record, ask, pause, urgent and HARD or SOFT)
  end
  return movable > 0 and pause / 4 or coming > 0 and FAR_PAUSE_MILLIS / 8 or nil
end

-- A cost that is settled afterwards can take a node past its share and its part of the tolerance. The others must then
-- give up theirs. Returns whether more is held than the ceiling allows.
local function is_overdrawn(record, own, ask, sum, room)
  local excess, request = sum.others + own.hold - room, ask.hasty and ask.cost or 0
  local owed = min(ask.owed, own.usage - own.share)
  if excess > 0 and owed > 0 and ask.active
    and owed > request + ask.tolerated / max(1, members()[sender.node].split) then
    publish(TRIM, ask.name, ALL)
  end
  return excess > ask.tolerated + #record.rows * request
end

-- Returns the grant.
local function allot(record, own, ask, cooling)
  local sum = survey(record, own)
  local room = repay(record, ask, sum)
  -- In a cool-down the nodes use their outage shares, so no cold share counts as returned.
  local whole = recall(record, own, ask, sum) and not cooling
  local cold, coming = unreturned_cold(record, ask.limit)
  local divisible = whole and room or min(room, floor(ask.limit / 2))
  local free = divisible - sum.others - (whole and cold or 0)
  local wanted = in_demand(record, ask, sum, room)
  local full = millis_until_room(record, ask, sum, room, ask.cost)
  local grant = { share = own.share, covered = own.usage <= free, full = full, over = NEVER, retry = 0 }
  local ample = ample_share(own, ask, sum, divisible, free)
  if wanted or full > 0 or ample < ask.need then
    grant.over = over_millis(record, own, ask, sum, room, full)
  end
  announce_full(record, ask, sum, room, full)
  local overdrawn = whole and is_overdrawn(record, own, ask, sum, room)
  -- A lone request, such as a retry, is no part of the overload, and gets what room there is.
  if wanted and (ask.hasty or grant.over > NEVER and (own.demand > 0 or ask.need == 0)) then
    grant.pooled = too_thin(ask, sum, room)
    grant.contended = not grant.pooled and not (overdrawn and full > 0)
  end
  if not ask.asks then
    return grant
  end

  local due = ask.least
  grant.share = ample
  if not cooling and (grant.contended or sum.shares > room) then
    due = fair_share(record, own, max(0, room - sum.unmovable))
    grant.share = min(due, max(own.share, free))
  end
  grant.share = overdrawn and min(grant.share, max(0, free)) or grant.share
  local unserved = grant.share < ask.need and not grant.contended
  local uncovered = ask.hasty and ask.owed > 0 and not grant.covered and not grant.contended
  if ask.permits and grant.share < ask.need and full > 0 then
    -- Only the holders know whether they still have them.
    local pause = sum.lag > NEAR_LAG_MILLIS and FAR_PAUSE_MILLIS or NEAR_PAUSE_MILLIS
    trim(record, ask, pause, HARD)
    grant.retry = pause / 4
  elseif unserved and own.usage + ask.cost <= free then
    grant.retry = FAR_PAUSE_MILLIS / 4
  elseif unserved or uncovered or grant.share < due then
    local missing = max(1, own.usage + ask.cost - free)
    grant.retry = full == 0 and fetch(record, own, ask, whole and coming or 0, unserved)
      or full > 0 and full or ask.missing and math.ceil(ask.window / max(1, ask.limit) / 4)
      or millis_until_freed(record.rows, missing) or sender.interval
  elseif grant.contended then
    grant.retry = max(FORECAST_PAUSE_MILLIS, min(1000, floor(ask.window / 2)), floor(ask.window / 60))
    if grant.share < own.want and any_deserted(record, own) then
      trim(record, ask, FORECAST_PAUSE_MILLIS, SOFT)
    end
  end
  return grant
end
