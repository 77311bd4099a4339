-- Adds one chunk to a generation that is being rebuilt. Each chunk needs the marker of the one before,
-- so a flush in between is noticed.
-- ARGV: generation, previous marker ('' to begin), new marker, then the arguments of HSET or ZADD by key.
if ARGV[2] == '' then
  use(ARGV[1])
  call('HSET', prefix .. 'buckets', '', 0)
else
  local version = version_of(ARGV[1])
  if version == ARGV[3] then return 1 end
  if version ~= ARGV[2] then damaged() end
end
call('HSET', state, 'dirty', 1)

for name, arguments in pairs(ARGV[4]) do
  if string.find(name, '^[zu]') then
    call('HINCRBY', state, name, call('ZADD', prefix .. name, unpack(arguments)))
  else
    call('HINCRBY', prefix .. 'buckets', name, call('HSET', prefix .. name, unpack(arguments)))
  end
end

call('HSET', state, 'version', ARGV[3])
call('HDEL', state, 'dirty')
return 1
