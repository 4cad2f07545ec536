-- Invariant: undoing puts a post back as it was before the decision, and the audit log keeps both.

local moderator, done, refused = request.moderator, {}, {}

local function cannot_undo(item)
  if not item then return {reason = 'unknown'} end
  if item.removed then return {reason = item.removed} end
  if not item.decision then return {reason = 'undecided'} end
  local by = item.decision.moderator
  if request.token and item.decision.token ~= request.token then return {reason = item.state, by = by} end
  if by ~= moderator and not request.anyones then return {reason = 'not yours', by = by} end
end

for _, id in ipairs(request.ids) do
  local item = load(id)
  local reason = cannot_undo(item)
  local token = request.token or not reason and item.decision.token
  if reason then
    refused[#refused + 1] = {id, reason}
  else
    local entry = audit({action = 'undo', moderator = moderator}, item)
    if not item.labelled then announce(entry) end
    refile(item, function()
      set_state(item, item.escalation and 'escalated' or 'pending')
      item.decision, item.escalation = item.escalation, nil
    end)
    if request.seconds and is_open(item) then lease(item, moderator, request.seconds) end
    done[#done + 1] = id
  end
  if token then call('SREM', key.decided_together .. token, id) end
end
return {done = done, refused = refused}
