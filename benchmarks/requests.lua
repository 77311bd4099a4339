-- Sends the requests in a file, one after another. Each ~~~~~~~~~~~~ becomes a number that no other request has.
local requests, index, unique = {}, 0, 0

function init(args)
  local file = assert(io.open(args[1], 'rb'))
  for text in file:read('*a'):gmatch('[^%z]+') do requests[#requests + 1] = text end
  unique = tonumber(args[2])
end

function request()
  index, unique = index % #requests + 1, unique + 1
  local text = requests[index]
  if text:find('~', 1, true) then return (text:gsub('~~~~~~~~~~~~', string.format('%012.0f', unique))) end
  return text
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('RESULT %d %d %d %d %d\n', summary.requests, summary.duration, latency:percentile(50),
    latency:percentile(99), errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
