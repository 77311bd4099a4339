-- The version, then the value ('' for none) of each bucket and field from ARGV[2] on.
-- A caller that already has the version ARGV[1] gets the version alone.
local reply = {open()}
if reply[1] ~= ARGV[1] then
  for i = 2, #ARGV, 2 do
    reply[#reply + 1] = lookup(ARGV[i], ARGV[i + 1]) or ''
  end
end
return reply
