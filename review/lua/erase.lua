-- Invariant: an erased post keeps its decision and audit entries, and nothing of its author.

for _, id in ipairs(request.ids or {}) do
  local item = load(id)
  if item then forget(item, 'erased', request.moderator) end
end
-- A reply's content is rewritten only if it is still what the caller read.
for _, quote in ipairs(request.quotes or {}) do
  if call('HGET', key.contents, quote.id) == quote.old then call('HSET', key.contents, quote.id, quote.new) end
end
for _, id in ipairs(request.letters or {}) do blank_letter(id) end
if request.note then
  create_queue()
  audit({action = 'erase', moderator = request.moderator, note = request.note})
end
