-- A token bucket refills on each node at its share's part of the rate. The part of an idle share is lost, and a token
-- holds its share until the last fraction is back. So a node on a key that is short hands its missing tokens over to
-- one more row, the pool, and the master works out from all admissions what a single bucket would be missing.
--
-- The pool's row has no node. Its sequence is when that single bucket would be full, and its serial is 1 and the
-- 1024ths that its usage was rounded up by. To a script that knows nothing of this it is usage for one whole refill.

local FRACTIONS = 1024

local function take_pool(record)
  for i, row in ipairs(record.rows) do
    if row.node == NOBODY and row.serial > 0 then
      return table.remove(record.rows, i)
    end
  end
end

-- Nodes that have left refill nothing. Removes their rows, and returns the tokens that they were missing.
local function take_orphans(record)
  local missing = 0
  for i = #record.rows, 1, -1 do
    if record.rows[i].share == 0 and not members()[record.rows[i].node] then
      missing = missing + table.remove(record.rows, i).usage
    end
  end
  return missing
end

-- Returns the shares that may have refilled on nodes since the last report, and the tokens that they may have gained
-- by that and not reported.
local function refilling(record, own, old, ask)
  local cold = ask.cold
  local shares, unreported = cold + (old and old.pace or 0), cold * 1.2 * sender.interval
  for _, row in ipairs(record.rows) do
    if row ~= own then
      shares = shares + row.pace
      unreported = unreported + row.pace * (max(0, now - row.at) + row.lag)
    end
  end
  return shares, unreported / ask.window
end

-- Brings the pool up to date after a report, and returns what a single bucket would be missing.
local function refill_pool(record, pool, own, old, ask)
  local per_token = ask.window / max(1, ask.limit)
  local orphaned = ask.need > 0 and take_orphans(record) or 0
  local on_nodes, foreign = 0, not pool or (old and old.at > pool.at)
  for _, row in ipairs(record.rows) do
    on_nodes = on_nodes + row.usage
    -- The pool is written with every report that says what was admitted.
    foreign = foreign or (row ~= own and row.at > pool.at)
  end
  local shares, unreported = refilling(record, own, old, ask)
  local pooled = pool and max(0, pool.usage - (pool.serial - 1) / FRACTIONS) or 0
  if pool then
    -- Whoever has written in between has left the pool its own part of the rate.
    local rate = foreign and pooled or max(0, ask.limit - shares)
    pooled = max(0, pooled - max(0, now - pool.at) * rate / ask.window)
  end
  pooled = pooled + ask.handed + orphaned
  local full_at = now + (on_nodes + pooled) * per_token
  if not foreign then
    local admitted = ask.admitted - (old and old.sequence % 2 ^ 32 == ask.previous and ask.repeated or 0)
    full_at = min(full_at, max(pool.sequence + admitted * per_token, now + ask.alone))
  elseif not pool and #record.rows == 1 and orphaned == 0 then
    full_at = min(full_at, now + ask.alone)
  end
  local missing = max(0, full_at - now) / per_token
  pooled = min(pooled, missing + unreported)

  local whole, power = math.ceil(pooled), max(0, math.ceil(math.log(ask.window / 65000) / math.log(2)))
  local row = decode_row(pack(ROW, now, 0, NOBODY, 1 + floor((whole - pooled) * FRACTIONS), math.ceil(full_at), 0, 0, 0,
    WIDE_FLAG + power, 1) .. pack(WIDE.format, math.ceil(ask.window / 2 ^ power), whole), 1)
  row.pool = true
  record.rows[#record.rows + 1] = row
  return missing
end
