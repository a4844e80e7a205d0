-- A heartbeat: membership, the cold split, missed notices, and the cool-down after a loss.

local PAGE = 500
local IDLE_SHARD_MILLIS = 86400000

local heard, claimed_split, claimed_members, rebuilt, leaving, rest = unpack_from('>I6I4I4BB', ARGV[3])
local all = members()
local me = all[sender.node]
-- Published after the writes. Nodes answer with a heartbeat, so a server that refuses writes would be flooded.
local changed = not me

-- Positions start from the clock, so they keep growing even when Redis forgets them.
local function begin_epoch()
  state.epoch = max(now, (state.epoch or 0) + 1, sender.epoch + 1)
  state.head = max(now * 100, state.head or 0)
  state.cooling, state.expected = 0, 0
end

local function begin_cool_down()
  state.cooling = now + sender.cool_down
  changed = true
end

local function notice_losses()
  if not state.epoch then
    begin_epoch()
  end
  if sender.epoch == state.epoch then
    local rolled_back = me and me.sequence < sender.answered
    local was_away = me and state.beat and now - state.beat > 2 * sender.interval
    if rolled_back or was_away then
      begin_epoch()
      begin_cool_down()
    end
  elseif sender.epoch > state.epoch then
    begin_epoch()
    begin_cool_down()
  elseif sender.epoch ~= 0 and state.cooling == 0 and now - state.epoch < sender.cool_down then
    begin_cool_down()
  end
end

-- The cool-down ends early once every node of the old fleet has reported all of its keys again.
local function cooling_down()
  if now >= state.cooling then
    return false
  end
  if sender.epoch ~= state.epoch then
    state.expected = max(state.expected, claimed_members)
  end
  local done = 0
  for _, member in pairs(all) do
    done = done + (member.rebuilt == state.epoch and 1 or 0)
  end
  if done >= state.expected then
    state.cooling = now
    changed = true
  end
  return now < state.cooling
end

local function missed_notices()
  local after = sender.epoch == state.epoch and heard or 0
  local notices = {}
  if after >= state.head then
    return notices, state.head, false
  end
  local page = call('ZRANGEBYSCORE', NOTICES, after + 1, '+inf', 'WITHSCORES', 'LIMIT', 0, PAGE)
  for i = 1, #page, 2 do
    local millis = (tonumber(call('ZSCORE', EXPIRIES, page[i])) or 0) - now
    if millis > 0 then
      notices[#notices + 1] = encode_notice(page[i]:byte(1), tonumber(page[i + 1]), page[i]:sub(2), millis)
    end
  end
  local more = #page == 2 * PAGE
  return notices, more and tonumber(page[#page]) or state.head, more
end

-- The parts 1/split of all members never add up to more than one: a part shrinks, and its node says so, before
-- another grows. A part grows only for a node that has heard of every recall.
local function grant_split(count, caught_up)
  if me.split ~= 0 and (claimed_split == 0 or claimed_split > me.split) then
    me.split = claimed_split
  end
  if me.split ~= 0 and me.split < count then
    return count
  end
  local taken, stalled = 0, false
  for node, member in pairs(all) do
    if node ~= sender.node and member.split ~= 0 then
      taken = taken + 1 / member.split
      stalled = stalled or overdue(member.seen)
    end
  end
  if caught_up and taken + 1 / count <= 1 + 1e-9 then
    me.split = count
  elseif caught_up and stalled and me.split == 0 and taken + 1 / (2 * count) <= 1 + 1e-9 then
    -- A dead node shrinks nothing until its lease ends, so a joiner starts on what the living have made room for.
    me.split = math.ceil(1 / (1 - taken) - 1e-6)
  end
  return me.split
end

notice_losses()

if not me then
  me = { sequence = 0, beat = 0, position = 0, rebuilt = 0, split = now < state.cooling and claimed_split or 0 }
  all[sender.node] = me
end
local latest = sender.sequence > me.beat
me.seen, me.far, me.region = now, sender.far, ARGV[3]:sub(rest)
me.sequence, me.beat = max(me.sequence, sender.sequence), max(me.beat, sender.sequence)
if sender.epoch == state.epoch then
  me.position = max(me.position, sender.position)
  me.rebuilt = rebuilt == 1 and state.epoch or me.rebuilt
end

local cooling = cooling_down()
local count = 0
for node, member in pairs(all) do
  if not cooling and now - member.seen > sender.lease then
    call('HDEL', MEMBERS, node)
    all[node], changed = nil, true
  else
    count = count + 1
  end
end

local notices, position, more = missed_notices()
local split = me.split
if cooling then
  split, count = max(split, split == 0 and 0 or claimed_split), max(count, state.expected)
elseif latest then
  split = grant_split(count, not more)
end

call('HSET', STATE, 'epoch', state.epoch, 'head', state.head, 'cooling', state.cooling, 'expected', state.expected,
  'beat', now)
if leaving == 1 then
  call('HDEL', MEMBERS, sender.node)
else
  save_member(me)
end
call('PEXPIRE', STATE, IDLE_SHARD_MILLIS)
call('PEXPIRE', MEMBERS, IDLE_SHARD_MILLIS)
drop_expired_notices(PAGE)
if changed or leaving == 1 then
  publish(MEMBERS_CHANGED, '', 0)
end
return { state.epoch, now, count, split, cooling and 1 or 0, position, more and 1 or 0, notices }
