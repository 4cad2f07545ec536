-- Invariant: a post is queued once, holds its newest flagged version, and has no text if it was deleted, however often
-- and in whatever order its events arrive. A repost is version -1, the original 0, and an edit its time.

local MOST_REPOSTS = 1000  -- counted for one post
local MOST_VERSIONS = 100
local has_tombstones = call('HEXISTS', key.counts, 'deleted') == 1
local has_softened = call('HEXISTS', key.counts, 'softened') == 1
local queued, targets = 0, {}

local function was_deleted(event)
  return has_tombstones and (is_buried(event.id) or event.alias and is_buried(event.alias))
end

-- On X an edit has an id of its own, and a deletion may name that one.
local function add_alias(item, alias)
  if alias and not item.removed and #(item.aliases or {}) < MOST_VERSIONS then
    if call('HSET', key.aliases, alias, item.id) == 1 then item.aliases = append(item.aliases, alias, MOST_VERSIONS) end
  end
end

local function count_new(item, event)
  add(counts, item.sample and 'sampled' or 'flagged', 1)
  if item.sample then return end
  queued = queued + 1
  if event.target_name then add(targets, event.target_name, 1) end
end

local function insert(event)
  local item = event.item
  item.id, item.state, item.arrived = event.id, 'pending', tick()
  item.time = item.time or math.floor(now)
  item.softened = has_softened and tonumber(call('GET', key.softened .. item.id)) or nil
  if not item.sample then track(item, event.target_name) end
  file(item, true)
  count_new(item, event)
  return item
end

local function supersedes(new, item)
  if new.version ~= item.version then return new.version > item.version end
  if item.sample then return is_open(item) end  -- flagged this time, under a lower threshold
  -- Edits without a time: take each text once, or a second replay would go round them again.
  for _, digest in ipairs(item.earlier_digests or {}) do
    if digest == new.digest then return false end
  end
  return new.version > 0 and new.digest ~= item.digest
end

-- A decision or a lease covers the text that the moderator saw, so other words go back to the queue.
local function reopen(item)
  item.earlier_digests = append(item.earlier_digests, item.digest, MOST_VERSIONS)
  add(counts, 'stale_text', 1)
  if item.state == 'escalated' then return end
  if not is_open(item) then
    item.arrived = tick()
    audit({action = 'reopened'}, item)
  end
  if item.state == 'removed' and item.removed == 'expired' then add(counts, 'expired', -1) end
  set_state(item, 'pending')
  item.decision, item.escalation, item.removed, item.forgotten, item.skips = nil, nil, nil, nil, nil
end

-- Returns whether the event's text replaces the item's.
local function revise(item, event)
  local new = event.item
  if new.sample or item.removed == 'deleted' then return false end
  local newer = supersedes(new, item)
  local reworded = newer and new.version > 0 and new.digest ~= item.digest
  -- The original may come after its edit or repost, and it is the one that says when and at whom.
  local earlier = new.time and new.time < item.time and not item.sample
  local untracked = item.sample or item.forgotten
  if not reworded and (item.removed or not (newer or earlier)) then return false end
  refile(item, function()
    if reworded then reopen(item) end
    if newer then
      for _, name in ipairs({'score', 'category', 'severity', 'urgent', 'version', 'digest'}) do item[name] = new[name] end
    end
    if item.sample then
      item.sample = nil
      add(counts, 'sampled', -1)
      count_new(item, event)
    end
    if earlier or untracked then
      untrack(item)
      item.author, item.target, item.time = new.author, new.target, new.time or math.floor(now)
      track(item, event.target_name)
    end
  end)
  return newer
end

local function admit(event)
  local item, has_new_text = load(event.id), true
  if item then has_new_text = revise(item, event) else item = insert(event) end
  if was_deleted(event) then return remove_text(item, 'deleted') end
  if item.removed then return end
  if has_new_text then
    call('HSET', key.contents, item.id, event.content)
    if event.look_up then call('SADD', key.lookups, item.id) end
  end
  if event.repost and (item.reposts or 0) < MOST_REPOSTS then
    add(item, 'reposts', call('SADD', key.reposts .. item.id, event.repost))
  end
  add_alias(item, event.alias)
  save(item)
end

-- An edit that is not flagged. The attack stays in the queue, lower down, for a moderator to judge.
local function soften(event)
  local item = load(event.id)
  if not item then
    local version = math.max(tonumber(call('GET', key.softened .. event.id)) or 0, event.version)
    add(counts, 'softened', 1)
    return call('SET', key.softened .. event.id, version, 'EX', WEEK)
  end
  refile(item, function() item.softened = math.max(item.softened or 0, event.version) end)
  add_alias(item, event.alias)
  if was_deleted(event) then remove_text(item, 'deleted') end
end

local function delete(id)
  bury(id)
  has_tombstones = true
  local item = load(call('HGET', key.aliases, id) or id)
  if item then remove_text(item, 'deleted') end
  for _, letter in ipairs(call('SMEMBERS', key.letters_about .. id)) do blank_letter(letter) end
end

local function add_letter(letter)
  letter.id, letter.time = call('HINCRBY', key.counts, 'last_letter', 1), tick()
  call('HSET', key.letters, letter.id, cmsgpack.pack(letter))
  call('ZADD', key.letter_times, letter.time, letter.id)
  call('HINCRBY', key.counts, 'letter_bytes', letter.bytes)
  while call('ZCARD', key.letter_times) > MOST_LETTERS
    or tonumber(call('HGET', key.counts, 'letter_bytes')) > MOST_LETTER_BYTES do
    drop_letters(call('ZRANGE', key.letter_times, 0, 0))
  end
  if call('HEXISTS', key.letters, letter.id) == 0 then return end  -- by itself it was past the limit
  for _, post in ipairs(letter.about) do
    if has_tombstones and is_buried(post) then return blank_letter(letter.id) end
    call('SADD', key.letters_about .. post, letter.id)
  end
end
