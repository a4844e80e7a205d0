-- Takes the marks of thresholds, one for each key. ARGV[1] is how long a mark outlasts its period. Then each has three
-- arguments: its token, and the milliseconds from now to a time in its period and to that period's end.
-- A mark is stored as the end of its period, a space, and the token of the one who took it.

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local answers = {}
for i, key in ipairs(KEYS) do
  local token, within, left = ARGV[3 * i - 1], tonumber(ARGV[3 * i]), tonumber(ARGV[3 * i + 1])
  local ends, holder = (redis.call('GET', key) or ''):match('^(%d+) (.*)$')
  answers[i] = 0
  if not ends or now + within >= tonumber(ends) then
    redis.call('SET', key, string.format('%.0f ', now + left) .. token, 'PX', math.max(1, left + ARGV[1]))
  elseif holder ~= token then
    answers[i] = math.max(1, ends - now)
  end
end
return answers
