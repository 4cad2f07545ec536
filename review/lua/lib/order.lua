-- Reading in order. Listing and pulling both go through `pending`, so they cannot disagree.

-- Redis orders equal scores by bytes. Lua's `<` follows the server's locale.
local function precedes(score, member, other_score, other)
  if score ~= other_score then return score < other_score end
  for at = 1, math.min(#member, #other) do
    if member:byte(at) ~= other:byte(at) then return member:byte(at) < other:byte(at) end
  end
  return #member < #other
end

-- The rank of the first entry at or after (score, member), which may itself have left the set.
local function seek(set, score, member)
  local low, high = call('ZCOUNT', set, '-inf', string.format('(%.17g', score)), call('ZCOUNT', set, '-inf', score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if precedes(score, call('ZRANGE', set, middle, middle)[1], score, member) then low = middle + 1 else high = middle end
  end
  return low
end

local function peek(reader)
  if reader.at > #reader.rows and reader.more then
    reader.rows = call('ZRANGE', reader.set, reader.rank, reader.rank + reader.size - 1, 'WITHSCORES')
    reader.more = #reader.rows == 2 * reader.size
    reader.at, reader.rank, reader.size = 1, reader.rank + reader.size, math.min(4 * reader.size, 128)
  end
  return reader.rows[reader.at], tonumber(reader.rows[reader.at + 1] or 0)
end

-- Iterates over the union of sorted sets, from (score, member) if given. The sets must not change meanwhile.
local function merged(sets, from_score, from_member)
  local readers = {}
  for n, set in ipairs(sets) do
    local rank = from_score and seek(set, from_score, from_member) or 0
    readers[n] = {set = set, rank = rank, rows = {}, at = 1, size = 2, more = true}
  end
  return function()
    local best, best_score
    for _, reader in ipairs(readers) do
      local member, score = peek(reader)
      if member and (not best or precedes(score, member, best_score, best)) then best, best_score = member, score end
    end
    for _, reader in ipairs(readers) do
      if best and reader.rows[reader.at] == best then reader.at = reader.at + 2 end
    end
    return best, best_score
  end
end

local function prefixed(prefix, names)
  local sets = {}
  for n, name in ipairs(names) do sets[n] = prefix .. name end
  return sets
end

-- Calls visit(id, position) on the pending posts of `lanes`, top first, until it returns true.
local function pending(lanes, from, visit)
  release_expired()
  rank_cases()
  for entry, place in merged(prefixed(key.lane, lanes), from[1], from[2]) do
    local id = entry:sub(2)
    if entry:sub(1, 1) == 'p' then
      if visit(id, {place, entry}) then return end
    else
      local inside = entry == from[2] and from or {}
      for post, post_place in merged(prefixed(key.case_lane .. id .. ':', lanes), inside[3], inside[4]) do
        if visit(post, {place, entry, post_place, post}) then return end
      end
    end
  end
end

-- What review/views.py makes an Item of. Call it after the script's last change.
local function view(item)
  if next(touched_cases) then rank_cases() end
  local row = {item = item, content = call('HGET', key.contents, item.id) or nil, now = now}
  row.case = item.case and load_case(item.case)
  row.softened = is_softened(item)
  if is_open(item) then row.place = item.case and not item.urgent and row.case.place or place_of(item) end
  if item.persistent and item.author then
    row.by_author = call('ZCOUNT', key.by_author .. item.author, item.time - CASE_GAP, item.time + CASE_GAP)
  end
  return row
end
