-- Invariant: a post has at most one holder, and none once its lease has ended by Redis's clock.

local function lease(item, moderator, seconds)
  refile(item, function()
    set_state(item, 'claimed')
    item.holder, item.lease = moderator, now + seconds
  end)
end

local function release(item)
  refile(item, function() set_state(item, 'pending') end)
end

local function load_current(id)
  local item = load(id)
  if item and item.lease and item.lease <= now then release(item) end
  return item
end

-- Returns whether more may be left.
local function release_expired()
  local ids = call('ZRANGE', key.leases, '-inf', now, 'BYSCORE', 'LIMIT', 0, 2 * SLICE)
  for _, id in ipairs(ids) do load_current(id) end
  return #ids == 2 * SLICE
end

-- Why a moderator may not act on an item, if so. review/refusals.py puts it into words.
local function refusal(item, moderator, must_hold)
  if not item then return {reason = 'unknown'} end
  if item.state == 'removed' then return {reason = item.removed} end
  if item.decision then return {reason = item.state, by = item.decision.moderator} end
  if item.holder and item.holder ~= moderator then return {reason = 'held', by = item.holder} end
  if must_hold and not item.holder then return {reason = 'lost'} end
end
