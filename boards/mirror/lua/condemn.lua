-- Marks the live generation for a rebuild, if it is still ARGV[1], and still at the version ARGV[2] where one is given.
local version = version_of()
if version and generation == ARGV[1] and (ARGV[2] == '' or version == ARGV[2]) then
  call('HSET', state, 'dirty', 1)
end
return 1
