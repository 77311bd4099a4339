-- The name and size of every segment that has entries.
open()
local reply, fields = {}, call('HGETALL', state)
for i = 1, #fields, 2 do
  if string.find(fields[i], '^z.') then
    reply[#reply + 1] = {string.sub(fields[i], 2), tonumber(fields[i + 1])}
  end
end
return reply
