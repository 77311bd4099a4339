-- Checks one page of keys against their expected sizes, and returns the cursor of the next.
-- ARGV: 'sets' or 'buckets', cursor.
open()
local sets = ARGV[1] == 'sets'
local page = call('HSCAN', sets and state or prefix .. 'buckets', ARGV[2], 'COUNT', 500)
for i = 1, #page[2], 2 do
  local name = page[2][i]
  if not sets then
    check_bucket(name)
  elseif string.find(name, '^[zu]') then
    size(name)
  end
end
return page[1]
