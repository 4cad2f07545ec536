-- Invariant: on a target's timeline, a run of CASE_POSTS or more posts, each within CASE_GAP of the one before, is one
-- case, in whatever order they arrived. A new post need only look at its nearest neighbours to keep that so.

local LARGEST_MERGE = 1000  -- a late post that bridges two cases larger than this leaves them apart

local summaries = {}

local function load_case(id)
  if not summaries[id] then
    local packed = call('HGET', key.summaries, id)
    summaries[id] = packed and cmsgpack.unpack(packed) or nil
  end
  return summaries[id]
end

-- Adds the item to a timeline. Returns the posts next to it in its run, if the run is long enough.
local function run_around(timeline, item)
  call('ZADD', timeline, item.time, item.id)
  -- Retention empties a timeline. This is for a queue that no process visits again.
  call('EXPIRE', timeline, (MAX_RETENTION_DAYS + 1) * DAY)
  if call('ZCARD', timeline) < CASE_POSTS then return nil end
  local rank = call('ZRANK', timeline, item.id)
  local first = math.max(rank - CASE_POSTS + 1, 0)
  local near = call('ZRANGE', timeline, first, rank + CASE_POSTS - 1, 'WITHSCORES')
  local run = {}
  for step = -2, 2, 4 do
    local at, time = 2 * (rank - first) + 1 + step, item.time
    while near[at] and math.abs(near[at + 1] - time) <= CASE_GAP do
      run[#run + 1], time, at = near[at], near[at + 1], at + step
    end
  end
  return #run + 1 >= CASE_POSTS and run or nil
end

local function leave_case(item)
  local case, author = item.case, item.author or item.id
  call('ZREM', key.case_posts .. case, item.id)
  if call('HINCRBY', key.case_authors .. case, author, -1) <= 0 then call('HDEL', key.case_authors .. case, author) end
  item.case, touched_cases[case] = nil, true
end

local function join_case(item, case)
  if item.case then leave_case(item) end
  call('ZADD', key.case_posts .. case, item.time, item.id)
  call('HINCRBY', key.case_authors .. case, item.author or item.id, 1)  -- an unnamed author counts as a new one
  item.case, touched_cases[case] = case, true
end

local function move_to_case(item, case)
  refile(item, function() join_case(item, case) end)
end

-- Moving the smaller into the larger costs each post O(log n) moves at most.
local function merge_cases(one, other)
  local size, other_size = call('ZCARD', key.case_posts .. one), call('ZCARD', key.case_posts .. other)
  if size < other_size then return merge_cases(other, one) end
  if other_size <= LARGEST_MERGE then
    for _, id in ipairs(call('ZRANGE', key.case_posts .. other, 0, -1)) do move_to_case(load(id), one) end
  end
  return one
end

local function open_case(target_name, labelled)
  local case = call('HINCRBY', key.counts, 'last_case', 1)
  summaries[case] = {id = case, target = target_name}
  local entry = audit({action = 'case', case = case})
  if not labelled then announce(entry) end
  return case
end

local function group(item, run, target_name)
  local case, labelled = nil, item.labelled
  for _, id in ipairs(run) do
    local other = load(id)
    labelled = labelled or other.labelled
    if other.case and other.case ~= case then case = case and merge_cases(case, other.case) or other.case end
  end
  case = case or open_case(target_name, labelled)
  for _, id in ipairs(run) do
    if not load(id).case then move_to_case(load(id), case) end
  end
  join_case(item, case)
end

-- The item must be out of the indexes, and out of any case.
local function track(item, target_name)
  local run = item.author and run_around(key.by_author .. item.author, item)
  for _, id in ipairs(run or {}) do
    local other = load(id)
    if not other.persistent then refile(other, function() other.persistent = true end) end
    item.persistent = true
  end
  run = item.target and run_around(key.by_target .. item.target, item)
  if run then group(item, run, target_name) end
end

local function untrack(item)
  if item.case then leave_case(item) end
  if item.author then call('ZREM', key.by_author .. item.author, item.id) end
  if item.target then call('ZREM', key.by_target .. item.target, item.id) end
end

local function score_at(set, rank)
  return tonumber(call('ZRANGE', set, rank, rank, 'WITHSCORES')[2])
end

-- A case stands in each lane where it has pending posts, at the place of its best one, raised for its size. Pulling and
-- deciding leave that place alone, so the case is handed out in one piece, as it was listed.
local function rank_case(id, anew)
  local case, posts = load_case(id), key.case_posts .. id
  case.posts, case.open = call('ZCARD', posts), call('ZCARD', key.case_open .. id)
  local heads, best = {}, nil
  for _, lane in ipairs(LANES) do
    heads[lane] = score_at(key.case_lane .. id .. ':' .. lane, 0)
    if heads[lane] then best = math.min(best or heads[lane], heads[lane]) end
  end
  local best_open = score_at(key.case_open .. id, 0)
  local points = math.min(CASE_POINTS.doubling * math.log(math.max(case.posts, 1)) / math.log(2), CASE_POINTS.most)
  local raise = math.floor(points * POINT)
  case.base = anew and best or case.base or best_open or 0
  case.place = case.base - raise
  case.listed = best_open and math.min(case.base, best_open) - raise  -- counts its urgent posts too
  for _, lane in ipairs(LANES) do index(heads[lane], key.lane .. lane, case.place, 'c' .. id) end
  index(best_open, key.cases, case.listed, id)
  if case.posts == 0 then return call('HDEL', key.summaries, id) end
  case.authors, case.first, case.last = call('HLEN', key.case_authors .. id), score_at(posts, 0), score_at(posts, -1)
  call('HSET', key.summaries, id, cmsgpack.pack(case))
end

local function rank_cases()
  for case, anew in pairs(touched_cases) do rank_case(case, anew) end
  touched_cases = {}
end
