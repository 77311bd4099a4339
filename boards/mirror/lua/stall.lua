-- Stops reads of a live generation that could not be brought to the version counter ARGV[1]. The next apply lifts it.
local version = version_of()
if version and tonumber(string.match(version, '^%d+')) < ARGV[1] then call('HSET', state, 'stalled', 1) end
return 1
