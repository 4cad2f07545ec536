-- Invariant: a post's text is in `contents` and in dead letters that name it, and nowhere else. Once removed, it stays
-- removed: the item's state remains to turn a replay away.

-- A tombstone is a 48-bit integer in one of 4,096 sets a week. Redis packs such sets at 8 bytes a member.
local WEEK = 7 * DAY

local function tombstone(id, week)
  local digest = redis.sha1hex(id)
  return key.tombstones .. week .. ':' .. digest:sub(1, 3), string.format('%.0f', tonumber(digest:sub(4, 15), 16))
end

local function bury(id)
  local set, member = tombstone(id, step_of(WEEK))
  call('SADD', set, member)
  call('EXPIREAT', set, (step_of(WEEK) + 2) * WEEK)
end

local function is_buried(id)
  local week = step_of(WEEK)
  return call('SISMEMBER', tombstone(id, week)) == 1 or call('SISMEMBER', tombstone(id, week - 1)) == 1
end

-- `why` is 'deleted', 'erased' or 'expired'. A post that still waited for a decision leaves an audit entry.
local function remove_text(item, why, moderator)
  if item.removed then return end
  local undecided = is_open(item) or item.state == 'escalated'
  if undecided then
    refile(item, function() set_state(item, 'removed') end)
    if item.case then touched_cases[item.case] = true end
    if why == 'expired' then add(counts, 'expired', 1) end
  end
  if undecided or why ~= 'expired' then audit({action = why, moderator = moderator}, item) end
  add(counts, 'stale_text', call('HDEL', key.contents, item.id))
  call('SREM', key.lookups, item.id)
  call('UNLINK', key.reposts .. item.id)
  for _, alias in ipairs(item.aliases or {}) do call('HDEL', key.aliases, alias) end
  item.removed, item.aliases, item.skips = why, nil, nil
  save(item)
end

-- A deleted attack still counts towards its case. An erased or expired one is tied to nobody.
local function forget(item, why, moderator)
  remove_text(item, why, moderator)
  refile(item, function()
    untrack(item)
    item.author, item.target, item.forgotten = nil, nil, true
  end)
end

local function blank_letter(id)
  local packed = call('HGET', key.letters, id)
  if not packed then return end
  local letter = cmsgpack.unpack(packed)
  if not letter.payload then return end
  for _, post in ipairs(letter.about) do call('SREM', key.letters_about .. post, id) end
  call('HINCRBY', key.counts, 'letter_bytes', -letter.bytes)
  letter.payload, letter.about = nil, nil
  add(counts, 'stale_text', 1)
  call('HSET', key.letters, id, cmsgpack.pack(letter))
end

local function drop_letters(ids)
  for _, id in ipairs(ids) do
    blank_letter(id)
    call('HDEL', key.letters, id)
    call('ZREM', key.letter_times, id)
  end
end
