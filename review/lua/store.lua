-- Invariant: a batch is stored whole and counted once.
-- The request sums several batches. If some are known, nothing is written, and their ids are returned.

local REMEMBERED = 250000  -- batch ids in each of the two sets. By number, not time: a worker can be down for days.

local known = {}
for _, set in ipairs({key.batches, key.older_batches}) do
  for slice, found in ipairs(call_in_slices('SMISMEMBER', set, request.batches)) do
    for n, member in ipairs(found) do
      if member == 1 then known[#known + 1] = request.batches[(slice - 1) * SLICE + n] end
    end
  end
end
if #known > 0 then return known end

-- A full Redis refuses a script only at its first write, so that must be one that takes memory.
call_in_slices('SADD', key.batches, request.batches)
create_queue()
if call('SCARD', key.batches) >= REMEMBERED then
  call('UNLINK', key.older_batches)
  call('RENAME', key.batches, key.older_batches)
end

for _, id in ipairs(request.deletions) do delete(id) end
for _, event in ipairs(request.flagged) do admit(event) end
for _, event in ipairs(request.harmless_edits) do soften(event) end
for _, letter in ipairs(request.letters) do add_letter(letter) end

for name, amount in pairs(request.counts) do add(counts, name, amount) end
for name, amount in pairs(request.flow) do add(flow, name, amount) end
add_to_hash(key.scores .. step_of(DAY), request.scores, SERIES[DAY])
for name, posts in pairs(targets) do call('ZINCRBY', key.targets .. step_of(DAY), posts, name) end
call('EXPIRE', key.targets .. step_of(DAY), SERIES[DAY])
if request.run then
  request.totals.queued = queued
  add_to_hash(key.run .. request.run, request.totals, 30 * DAY)
end
return known
