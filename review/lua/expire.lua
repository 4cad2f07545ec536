-- Invariant: no text outlives the retention period, and a post that expires undecided is audited and counted.
-- Takes a bounded bite; the caller goes on while `more` is true.

local BITE = 200
local days = tonumber(call('HGET', key.settings, 'retention_days')) or request.default_days
local cutoff, more = now - days * DAY, release_expired()

local function older(set)
  local ids = call('ZRANGE', set, '-inf', cutoff, 'BYSCORE', 'LIMIT', 0, BITE)
  more = more or #ids == BITE
  return ids
end

for _, set in ipairs({key.open, key.closed}) do
  for _, id in ipairs(older(set)) do forget(load(id), 'expired') end
end
drop_letters(older(key.letter_times))

-- Removed text is also due to leave Redis's file. One caller an hour is told to see to that.
local stored = call('HMGET', key.counts, 'stale_text', 'compacted')
local stale = (tonumber(stored[1]) or 0) + (counts.stale_text or 0)
local compact = not more and stale > 0 and (tonumber(stored[2]) or 0) < now - HOUR
if compact then call('HSET', key.counts, 'compacted', now) end
return {more = more, undecided = counts.expired or 0, stale_text = compact and stale or 0}
