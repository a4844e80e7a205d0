-- What every script knows of its shard: the time, the sender, the members and the notices.
-- KEYS: state, members, notices, notice expiries, then records. ARGV: channel, sender, then the message.

local STATE, MEMBERS, NOTICES, EXPIRIES = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local RECALL, BAN, RESET, TRIM, FULL, MEMBERS_CHANGED = 0, 1, 2, 3, 4, 5
local MEMBER = '>I6I6I6I6I6I4B'
local call, pack, unpack_from = redis.call, struct.pack, struct.unpack
local floor, min, max = math.floor, math.min, math.max

local time = call('TIME')
local now = time[1] * 1000 + floor(time[2] / 1000)

local sender = {}
sender.shard, sender.node, sender.sequence, sender.answered, sender.epoch, sender.position, sender.far,
  sender.round_trip, sender.lease, sender.interval, sender.cool_down = unpack_from('>Bc6I6I6I6I6BI4I4I4I4', ARGV[2])

-- Whether a node that last spoke at that time has missed its turn, and so may be dead.
local function overdue(at)
  return now - at > 1.2 * sender.interval
end

local state = {}
do
  local stored = call('HMGET', STATE, 'epoch', 'head', 'cooling', 'expected', 'beat')
  state.epoch, state.head = tonumber(stored[1]), tonumber(stored[2])
  state.cooling, state.expected, state.beat = tonumber(stored[3]), tonumber(stored[4]), tonumber(stored[5])
end

local function decode_member(packed)
  local member, rest = {}, nil
  member.seen, member.sequence, member.beat, member.position, member.rebuilt, member.split, member.far, rest =
    unpack_from(MEMBER, packed)
  member.region = packed:sub(rest)
  return member
end

local function save_member(member)
  call('HSET', MEMBERS, sender.node, pack(MEMBER, member.seen, member.sequence, member.beat, member.position,
    member.rebuilt, member.split, member.far) .. member.region)
end

local known_members
local function members()
  if not known_members then
    known_members = {}
    local stored = call('HGETALL', MEMBERS)
    for i = 1, #stored, 2 do
      known_members[stored[i]] = decode_member(stored[i + 1])
    end
  end
  return known_members
end

-- Whether a row's node can be expected to answer a notice.
local function answers(row)
  local member = members()[row.node]
  return member and not row.silent and not overdue(member.seen)
end

local function encode_notice(kind, position, name, millis)
  return pack('>BBI6I6', kind, sender.shard, position, millis) .. name
end

-- Nodes may miss any message, so a user who is denied the channel must not end the script half way.
local function broadcast(channel, message)
  pcall(call, 'PUBLISH', channel, message)
end

-- A hint, which is not stored.
local function publish(kind, name, millis)
  broadcast(ARGV[1], encode_notice(kind, 0, name, millis))
end

local function drop_notices(...)
  call('ZREM', NOTICES, ...)
  call('ZREM', EXPIRIES, ...)
end

local function drop_expired_notices(most)
  local expired = call('ZRANGEBYSCORE', EXPIRIES, 0, now, 'LIMIT', 0, most)
  if #expired > 0 then
    drop_notices(unpack(expired))
  end
end

-- A notice that every node must hear. It replaces the last one of its kind for the key.
local function store(kind, name, millis)
  local id = string.char(kind) .. name
  state.head = call('HINCRBY', STATE, 'head', 1)
  call('ZADD', NOTICES, state.head, id)
  call('ZADD', EXPIRIES, now + millis, id)
  if call('PTTL', NOTICES) < millis then
    call('PEXPIRE', NOTICES, 2 * millis)
    call('PEXPIRE', EXPIRIES, 2 * millis)
  end
  broadcast(ARGV[1], encode_notice(kind, state.head, name, millis))
  drop_expired_notices(2)
  return state.head
end
