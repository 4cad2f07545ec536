-- Invariant: the queue goes at one stroke, so a running worker never sees half of it. Its settings stay.

local cursor = '0'
repeat
  local found = call('SCAN', cursor, 'MATCH', KEYS[1] .. '*', 'COUNT', 1000)
  cursor = found[1]
  for _, name in ipairs(found[2]) do
    if name ~= key.settings then call('UNLINK', name) end
  end
until cursor == '0'
call('SREM', QUEUES, ARGV[1])
