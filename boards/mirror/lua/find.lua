-- The number and the profile ('' and '' for none) of each bucket and player id. ARGV[1] is the size of a bucket.
open()
local reply, per_bucket = {}, ARGV[1]
for i = 2, #ARGV, 2 do
  local number = lookup(ARGV[i], ARGV[i + 1])
  reply[i - 1] = number or ''
  reply[i] = number and lookup('h' .. math.floor(number / per_bucket), tostring(number % per_bucket)) or ''
end
return reply
