-- The total of the segment ARGV[1], and at most ARGV[2] members at evenly spaced positions, both ends included.
open()
local set = 'z' .. ARGV[1]
local total = size(set)
local count = math.min(total, ARGV[2])
local members = {}
for i = 0, count - 1 do
  local position = math.floor(i * (total - 1) / math.max(count - 1, 1))
  members[i + 1] = call('ZRANGE', prefix .. set, position, position)[1]
end
return {total, members}
