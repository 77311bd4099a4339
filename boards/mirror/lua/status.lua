-- The generation (ARGV[1], or the live one), its version ('' unless it is whole) and its number of entries.
local version = version_of(ARGV[1] ~= '' and ARGV[1])
return {generation or '', version or '', version and tonumber(call('HGET', state, 'z') or 0) or 0}
