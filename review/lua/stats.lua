-- Reads the counts at one moment. A post whose lease has ended counts as pending.

local stats, stored = {now = now}, call('HGETALL', key.counts)
for n = 1, #stored, 2 do stats[stored[n]] = tonumber(stored[n + 1]) end

stats.claimed = call('ZCARD', key.leases) - call('ZCOUNT', key.leases, '-inf', now)
stats.pending = call('ZCARD', key.open) - stats.claimed
for _, state in ipairs({'upheld', 'dismissed', 'escalated', 'removed'}) do
  stats[state] = call('ZCARD', key.shelf .. state)
end
stats.decided = stats.upheld + stats.dismissed + stats.escalated
stats.cases = call('ZCARD', key.cases)
stats.webhooks_waiting = call('ZCARD', key.outbox)
stats.webhooks_failed = call('SCARD', key.undelivered)
local oldest = score_at(key.open, 0)
stats.oldest_seconds = oldest and math.max(math.floor(now - oldest), 0)
return stats
