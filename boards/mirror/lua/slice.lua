-- The members around each anchor: false where a player is unranked, or else {start, ahead, better, members}.
-- The reply starts with the total. rules/ranks.py explains these counts, and the window in `first_position`.
-- ARGV: segment, before, count, fill, shared ties, then two for each anchor:
-- '@' and a position, '>' and a member (which need not exist), or a player's bucket and field.
open()
local segment, before, count = ARGV[1], ARGV[2], ARGV[3]
local fill, shared = ARGV[4] == 1, ARGV[5] == 1
local set = prefix .. 'z' .. segment
local total = size('z' .. segment)

local function slice(kind, argument)
  local position, member
  if kind == '@' then
    position = argument
  elseif kind == '>' then
    position = count_before('z' .. segment, argument)
  else
    local value = lookup(kind, argument)
    member = value and member_in(value)
    position = member and call('ZRANK', set, member)
    if not position then return false end
  end

  local start = position - before
  if fill then start = math.min(start, total - count) end
  local last = (fill and math.max(start, 0) or start) + count - 1
  start = math.max(start, 0)
  local members = member and count == 1 and start == position and {member}
    or last >= start and call('ZRANGE', set, start, last) or {}
  local first = members[1]
  if not first then return {total, 0, 0, members} end
  local ahead = start - count_before('u' .. segment, first)
  return {start, ahead, shared and official_before(segment, values_part(first)) or ahead, members}
end

local reply = {total}
for i = 6, #ARGV, 2 do
  reply[#reply + 1] = slice(ARGV[i], ARGV[i + 1])
end
return reply
