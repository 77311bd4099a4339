-- Shared by every script. KEYS[1] holds the name of the live generation; keys.py describes the rest.
local call = redis.call
local ARGV = cmsgpack.unpack(ARGV[1])
local TAIL = 16
local generation, state, prefix, stalled

local function use(name)
  generation = name
  state = KEYS[1] .. ':' .. name
  prefix = state .. ':'
end

local function damaged()
  error(redis.error_reply('DAMAGED ' .. (generation or 'none')))
end

-- Selects a generation (the live one by default) and returns its version, or false unless it is whole.
local function version_of(name)
  name = name or call('GET', KEYS[1])
  if not name then return false end
  use(name)
  local marks = call('HMGET', state, 'version', 'dirty', 'stalled')
  stalled = marks[3]
  return not marks[2] and call('EXISTS', prefix .. 'buckets') == 1 and marks[1]
end

local function open()
  local version = version_of() or damaged()
  if stalled then error(redis.error_reply('STALLED it has refused a change, most likely for lack of memory')) end
  return version
end

local function check_bucket(bucket)
  if call('HLEN', prefix .. bucket) ~= tonumber(call('HGET', prefix .. 'buckets', bucket) or 0) then damaged() end
end

-- A miss counts only if the bucket is as big as it should be; otherwise its key was lost.
local function lookup(bucket, field)
  local value = call('HGET', prefix .. bucket, field)
  if not value then check_bucket(bucket) end
  return value
end

local sizes = {}
local function size(set)
  if not sizes[set] then
    sizes[set] = call('ZCARD', prefix .. set)
    if sizes[set] ~= tonumber(call('HGET', state, set) or 0) then damaged() end
  end
  return sizes[set]
end

-- An entry's value is the member's length, the member, then its segments.
local function member_in(value)
  return string.sub(value, 2, string.byte(value) + 1)
end

local function is_official(member)
  return string.byte(member, -4) < 128
end

local function values_part(member)
  return string.sub(member, 1, -TAIL - 1)
end

local function count_before(set, bound)
  return size(set) > 0 and call('ZLEXCOUNT', prefix .. set, '-', '(' .. bound) or 0
end

local function official_before(segment, bound)
  return count_before('z' .. segment, bound) - count_before('u' .. segment, bound)
end
