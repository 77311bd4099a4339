-- For each bound, the official entries of other players that stand before it.
-- ARGV: the least version counter that will do, then three for each: the bound, and the player's bucket and field
-- ('' in a shard that is not theirs). Returns false if this shard is older than asked.
if tonumber(string.match(open(), '^%d+')) < ARGV[1] then return false end

local function others_before(bound, bucket, field)
  if bucket == '' then return official_before('', bound) end
  -- Most often the bound is the player's member, and ZRANK is the cheapest way to count.
  local position = size('z') > 0 and call('ZRANK', prefix .. 'z', bound)
  if position then return position - count_before('u', bound) end
  -- The player may have improved again since the result that is being answered.
  local value = call('HGET', prefix .. bucket, field)
  local own = value and member_in(value)
  local passed = own and string.sub(own, 1, #bound) ~= bound and is_official(own)
    and call('ZLEXCOUNT', prefix .. 'z', '[' .. own, '(' .. bound) > 0
  return official_before('', bound) - (passed and 1 or 0)
end

local reply = {}
for i = 2, #ARGV, 3 do
  reply[#reply + 1] = others_before(ARGV[i], ARGV[i + 1], ARGV[i + 2])
end
return reply
