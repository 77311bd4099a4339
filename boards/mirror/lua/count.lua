-- For each bound, the official entries of other players that stand before it.
-- ARGV: the least version counter that will do, then three for each: the bound, and the player's bucket and field
-- ('' in a shard that is not theirs). Returns false if this shard is older than asked.
if tonumber(string.match(open(), '^%d+')) < tonumber(ARGV[1]) then return false end

local reply = {}
for i = 2, #ARGV, 3 do
  local bound = ARGV[i]
  local count = official_before('', bound)
  -- The player may have improved again since the result that is being answered.
  local value = ARGV[i + 1] ~= '' and call('HGET', prefix .. ARGV[i + 1], ARGV[i + 2])
  if value then
    local own = member_in(value)
    if string.sub(own, 1, #bound) ~= bound and is_official(own)
      and call('ZLEXCOUNT', prefix .. 'z', '[' .. own, '(' .. bound) > 0 then
      count = count - 1
    end
  end
  reply[#reply + 1] = count
end
return reply
