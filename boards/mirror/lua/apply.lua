-- Applies one change, only on top of the version just before it. Returns 1 if it did.
-- ARGV: generation ('' for the live one), base version, new version, whether entries are ranked,
-- then bucket, field and value ('' deletes) for each item.
if version_of(ARGV[1] ~= '' and ARGV[1]) ~= ARGV[2] then return 0 end
-- A script that fails keeps its earlier writes, so the mark is set first and cleared last.
call('HSET', state, 'dirty', 1)

local function put(set, member, step)
  sizes[set] = size(set) + step
  local changed = step > 0 and call('ZADD', prefix .. set, '0', member) or call('ZREM', prefix .. set, member)
  if changed ~= 1 then damaged() end
end

local function place(value, step)
  local member = member_in(value)
  local official = is_official(member)
  put('z', member, step)
  if not official then put('u', member, step) end
  if #value > #member + 1 then
    for segment in string.gmatch(string.sub(value, #member + 2), '[^\n]+') do
      put('z' .. segment, member, step)
      if not official then put('u' .. segment, member, step) end
    end
  end
end

local ranked, growth = ARGV[4] == 1, {}
for i = 5, #ARGV, 3 do
  local bucket, field, value = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local key = prefix .. bucket
  local old = ranked and call('HGET', key, field)
  if value == '' then
    growth[bucket] = (growth[bucket] or 0) - call('HDEL', key, field)
  elseif call('HSET', key, field, value) == 1 then
    growth[bucket] = (growth[bucket] or 0) + 1
  end
  if old then place(old, -1) end
  if ranked and value ~= '' then place(value, 1) end
end

-- A field that seemed absent may have been lost with its bucket, whose size then shows it.
for bucket, step in pairs(growth) do
  local expected = call('HINCRBY', prefix .. 'buckets', bucket, string.format('%d', step))
  if call('HLEN', prefix .. bucket) ~= expected then damaged() end
end
for set, count in pairs(sizes) do
  if count > 0 then call('HSET', state, set, count) else call('HDEL', state, set) end
end
call('HSET', state, 'version', ARGV[3])
call('HDEL', state, 'dirty', 'stalled')
return 1
