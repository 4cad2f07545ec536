-- Invariant: a webhook leaves the outbox only when it is delivered or set aside as failed.
-- Taking one only puts it off, so it is sent again if its sender dies.

local action, id = request.action, request.id
if action == 'take' then
  id = call('ZRANGE', key.outbox, '-inf', now, 'BYSCORE', 'LIMIT', 0, 1)[1]
  if not id then return nil end
  call('ZADD', key.outbox, now + request.seconds, id)
  return {id, call('HINCRBY', key.attempts, id, 1)}
elseif action == 'put off' then
  call('ZADD', key.outbox, 'XX', now + request.seconds, id)
elseif action == 'retry' then
  local failed = call('SPOP', key.undelivered, 1000)
  for _, entry in ipairs(failed) do call('ZADD', key.outbox, now, entry) end
  return #failed
else
  call('HDEL', key.attempts, id)
  if call('ZREM', key.outbox, id) == 1 and action == 'give up' then call('SADD', key.undelivered, id) end
end
