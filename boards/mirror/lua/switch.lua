-- Makes the generation ARGV[1] the live one and returns the one before ('' for none).
-- Returns false while a whole live generation is further on, because a write answered with a rank must stay visible.
local function counter(version)
  return tonumber(string.match(version, '^%d+'))
end

local live = version_of()
local previous = generation or ''
local rebuilt = version_of(ARGV[1]) or damaged()
-- A failover may have brought it back half filled, with a chunk's marker for a version.
if not counter(rebuilt) then damaged() end
if live and counter(live) > counter(rebuilt) then return false end
call('SET', KEYS[1], ARGV[1])
return previous ~= ARGV[1] and previous or ''
