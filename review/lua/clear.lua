-- Invariant: no script sees half a queue. While `clearing` holds the scan's cursor, every other script is turned away,
-- and its caller helps to finish first. Takes a bounded bite, and returns whether more is left. The settings stay.

local cursor = clearing or request.start and '0'
if not cursor then return false end

call('HDEL', key.counts, 'clearing')  -- a full Redis lets a script write if its first write frees memory
local found = call('SCAN', cursor, 'MATCH', KEYS[1] .. '*', 'COUNT', 2 * SLICE)
for _, name in ipairs(found[2]) do
  if name ~= key.settings and name ~= key.counts then call('UNLINK', name) end
end
if found[1] ~= '0' then
  call('HSET', key.counts, 'clearing', found[1])
  return true
end
call('UNLINK', key.counts)
call('SREM', QUEUES, ARGV[1])
return false
