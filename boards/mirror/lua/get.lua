-- The version, then the value ('' for none) of each bucket and field.
local reply = {open()}
for i = 1, #ARGV, 2 do
  reply[#reply + 1] = lookup(ARGV[i], ARGV[i + 1]) or ''
end
return reply
