-- The request, the clock, and what every script reads and writes.
-- Redis does not roll a failed script back, so Python checks every value first.
local call = redis.call
local SLICE = 1000

local layout, clearing = unpack(call('HMGET', key.counts, 'layout', 'clearing'))
if layout and tonumber(layout) ~= VERSION then
  return redis.error_reply('LAYOUT ' .. layout)
end

local request = cmsgpack.unpack(ARGV[2])
if clearing and not request.clears then return redis.error_reply('CLEARING the queue') end

local clock = call('TIME')
local now = clock[1] + clock[2] / 1e6

-- Called before a queue's first write, so that reading a mistyped queue leaves nothing behind.
local function create_queue()
  if not layout then
    call('HSET', key.counts, 'layout', VERSION)
    call('SADD', QUEUES, ARGV[1])
  end
end

-- A little later on each call, so that posts of equal urgency keep their order.
local ticks = 0
local function tick()
  ticks = ticks + 1
  return now + ticks / 1e6
end

local function step_of(seconds)
  return math.floor(now / seconds)
end

-- Items and counters are held here and written once, when the script ends.
local loaded, changed, counts, flow = {}, {}, {}, {}

local function load(id)
  if not loaded[id] then
    local packed = call('HGET', key.items, id)
    if not packed then return nil end
    loaded[id] = cmsgpack.unpack(packed)
    loaded[id].id = id
  end
  return loaded[id]
end

local function save(item)
  loaded[item.id], changed[item.id] = item, item
end

local function add(totals, name, amount)
  totals[name] = (totals[name] or 0) + amount
end

local function add_to_hash(hash, totals, lifetime)
  for name, amount in pairs(totals) do
    if amount ~= 0 then call('HINCRBY', hash, name, amount) end
  end
  if lifetime and next(totals) then call('EXPIRE', hash, lifetime) end
end

-- Lua passes a few thousand arguments at most. Returns the replies.
local function call_in_slices(command, name, arguments)
  local replies = {}
  for first = 1, #arguments, SLICE do
    replies[#replies + 1] = call(command, name, unpack(arguments, first, math.min(first + SLICE - 1, #arguments)))
  end
  return replies
end

local function write_back()
  local fields = {}
  for id, item in pairs(changed) do
    item.id = nil  -- it is the field's name
    fields[#fields + 1], fields[#fields + 2] = id, cmsgpack.pack(item)
    item.id = id
  end
  call_in_slices('HSET', key.items, fields)
  add_to_hash(key.counts, counts)
  for seconds, lifetime in pairs(SERIES) do
    add_to_hash(key.series .. seconds .. ':' .. step_of(seconds), flow, lifetime)
  end
end

-- Keeps the last `most` values of a list that may not exist yet.
local function append(list, value, most)
  list = list or {}
  list[#list + 1] = value
  if #list > most then table.remove(list, 1) end
  return list
end

local function audit(entry, item)
  entry.time = now
  if item then entry.post, entry.case = item.id, item.case end
  local id = call('XADD', key.audit, '*', 'entry', cmsgpack.pack(entry))
  if item then
    item.history = append(item.history, id, 20)
    save(item)
  end
  return id
end

-- The outbox holds only audit entries' ids. Text is joined on when one is sent, so removing it reaches the outbox too.
local function announce(entry_id)
  if call('HEXISTS', key.settings, 'webhook_url') == 1 then
    call('ZADD', key.outbox, tick(), entry_id)
  end
end
