-- Invariant: a lease is taken only on a free post, and is extended or ended only by its holder.

local action, moderator = request.action, request.moderator
local item = load_current(request.id)
local refused = refusal(item, moderator, action == 'renew')
if refused then return {refused = {{request.id, refused}}} end

if action == 'claim' or action == 'renew' then
  lease(item, moderator, request.seconds)
elseif item.holder then
  release(item)
end
if action == 'skip' then
  item.skips = item.skips or {}
  item.skips[moderator] = now
  audit({action = 'skip', moderator = moderator}, item)
end
return {row = view(item)}
