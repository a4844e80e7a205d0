-- Divides a key that is overloaded: max-min fair, among regions first and then among a region's nodes.

local CONTENDED_DEMAND = 1.1
-- A share of fewer requests than this stands idle too often between them, so the nodes draw on one pool instead.
local THIN_FAR_SHARE, THIN_NEAR_SHARE = 20, 64
-- In a shorter window, room that passes through the pool to a far node is lost for a good part of it.
local QUICK_WINDOW_MILLIS, THIN_QUICK_SHARE = 5000, 3

-- In whole numbers: returns what `wanted` gets of `room` among `wants`, which are {id, amount}.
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

-- Whether the nodes have expected more than the limit for a whole window, or do now that it is full.
local function in_demand(record, ask, sum, room)
  if sum.demand <= CONTENDED_DEMAND * ask.limit then
    record.hot_since = 0
  elseif (ask.missing or sum.usage) + ask.cost > room then
    record.hot_since = now - ask.window
  elseif record.hot_since == 0 then
    record.hot_since = now
  end
  return record.hot_since > 0 and now - record.hot_since >= ask.window
end

local function too_thin(ask, sum, room)
  local thin = sum.lag <= NEAR_LAG_MILLIS and THIN_NEAR_SHARE
    or ask.window < QUICK_WINDOW_MILLIS and THIN_QUICK_SHARE or THIN_FAR_SHARE
  return not ask.hasty and room < thin * ask.cost * sum.askers
end

-- Whether another node leaves most of its share unused, as far as it has reported. Its demand may have moved on.
local function any_deserted(record, own)
  for _, row in ipairs(record.rows) do
    if row ~= own and row.share > 2 * row.usage and not row.silent and now - row.at > 2 * row.lag then
      return true
    end
  end
end
