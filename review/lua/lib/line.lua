-- Invariant: an item is in exactly the indexes that its fields call for. Change those fields only inside `refile`.

local function is_open(item)
  return item.state == 'pending' or item.state == 'claimed'
end

local function is_softened(item)
  return item.softened and item.softened > item.version
end

local function place_of(item)
  local points = POINTS.sample
  if not item.sample then
    points = 100 * item.score + POINTS[item.severity]
    if item.persistent then points = points + POINTS.persistent end
    if is_softened(item) then points = points + POINTS.softened end
    if item.urgent then points = points + POINTS.urgent end
  end
  return math.floor(item.arrived * 1e6 - points * POINT + 0.5)
end

-- Cases that `rank_cases` must visit: true to rank one anew, false to keep its rank.
local touched_cases = {}

local function index(present, set, score, member)
  if present then call('ZADD', set, score, member) else call('ZREM', set, member) end
end

local function file_open(item, present)
  local id, place, lane = item.id, place_of(item), item.category or UNFLAGGED
  index(present, key.open, item.arrived, id)
  add(flow, 'backlog', present and 1 or -1)
  if item.case then
    index(present, key.case_open .. item.case, place, id)
    touched_cases[item.case] = touched_cases[item.case] or (present and item.state == 'pending')
  end
  if item.state == 'claimed' then
    index(present, key.leases, item.lease, id)
  elseif item.case and not item.urgent then  -- an urgent post goes to the top without its case
    index(present, key.case_lane .. item.case .. ':' .. lane, place, id)
  else
    index(present, key.lane .. lane, place, 'p' .. id)
  end
end

local function file_closed(item, present)
  index(present, key.shelf .. item.state, item.state == 'escalated' and item.closed or -item.closed, item.id)
  if not item.forgotten then index(present, key.closed, item.arrived, item.id) end
  if item.state == 'upheld' or item.state == 'dismissed' then
    local bin = item.sample and 'sample' or math.min(math.floor(item.score * SCORE_BINS + 1e-9), SCORE_BINS - 1)
    call('HINCRBY', key.agreement, item.state .. ':' .. bin, present and 1 or -1)
  end
end

local function file(item, present)
  if is_open(item) then file_open(item, present) else file_closed(item, present) end
  save(item)
end

local function refile(item, change)
  file(item, false)
  change()
  file(item, true)
end

-- Only for use inside `refile`.
local function set_state(item, state)
  item.state, item.holder, item.lease = state, nil, nil
  item.closed = not is_open(item) and tick() or nil
end
