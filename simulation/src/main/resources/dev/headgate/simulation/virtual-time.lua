-- Runs an unchanged script on virtual time, which is the last argument. Records carry their own expiry, and what
-- the script publishes is returned beside its reply, for the simulated network to deliver.
local real = redis.call
local micros = tonumber(ARGV[#ARGV])
local millis = math.floor(micros / 1000)
local published = {}

local function unexpired(value)
  return value and struct.unpack('>I6', value) > millis and value:sub(7)
end

local virtual = {
  TIME = function() return { math.floor(micros / 1000000), micros % 1000000 } end,
  PUBLISH = function(channel, message) published[#published + 1] = { channel, message } end,
  PEXPIRE = function() end,
  SET = function(key, value, _, ttl)
    assert(tonumber(ttl) > 0, 'invalid expire time')
    real('SET', key, struct.pack('>I6', millis + ttl) .. value)
  end,
  GET = function(key) return unexpired(real('GET', key)) end,
  MGET = function(...)
    local values = real('MGET', ...)
    for i = 1, #values do
      values[i] = unexpired(values[i])
    end
    return values
  end,
}
local redis = {
  call = function(command, ...)
    if virtual[command] then
      return virtual[command](...)
    end
    return real(command, ...)
  end,
}

local function script()
--SCRIPT
end
return { script(), published }
