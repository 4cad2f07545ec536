-- Invariant: no setting changes without an audit entry.

audit({action = 'setting', moderator = request.moderator, note = request.note})
create_queue()
for name, value in pairs(request.values) do
  if value == 'null' then call('HDEL', key.settings, name) else call('HSET', key.settings, name, value) end
end
if call('HEXISTS', key.settings, 'webhook_url') == 0 then call('UNLINK', key.outbox, key.attempts, key.undelivered) end
