-- Adds one chunk to a generation that is being rebuilt. Each chunk needs the marker of the one before,
-- so a flush in between is noticed.
-- ARGV: generation, previous marker ('' to begin), new marker, then groups of: key, argument count, arguments.
if ARGV[2] == '' then
  use(ARGV[1])
  call('HSET', prefix .. 'buckets', '', 0)
else
  local version = version_of(ARGV[1])
  if version == ARGV[3] then return 1 end
  if version ~= ARGV[2] then damaged() end
end
call('HSET', state, 'dirty', 1)

local i = 4
while i <= #ARGV do
  local name, last = ARGV[i], i + 1 + tonumber(ARGV[i + 1])
  if string.find(name, '^[zu]') then
    call('HINCRBY', state, name, call('ZADD', prefix .. name, unpack(ARGV, i + 2, last)))
  else
    call('HINCRBY', prefix .. 'buckets', name, call('HSET', prefix .. name, unpack(ARGV, i + 2, last)))
  end
  i = last + 1
end

call('HSET', state, 'version', ARGV[3])
call('HDEL', state, 'dirty')
return 1
