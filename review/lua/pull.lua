-- Invariant: only a pending post is leased, and never to a moderator who skipped it in the last day.

local chosen = {}
pending(request.lanes, {}, function(id)
  local item = load(id)
  local skipped = item.skips and item.skips[request.moderator]
  if not skipped or skipped < now - DAY then chosen[#chosen + 1] = item end
  return #chosen == request.count
end)

for _, item in ipairs(chosen) do lease(item, request.moderator, request.seconds) end
for n, item in ipairs(chosen) do chosen[n] = view(item) end
return chosen
