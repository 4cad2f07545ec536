-- Invariant: a decision never overwrites another, or another's lease, and comes with its audit entry and webhook.
-- Only an escalation can be followed by a second decision, which settles it.

local STATES = {uphold = 'upheld', dismiss = 'dismissed', escalate = 'escalated'}
local action, moderator = request.action, request.moderator
local together, done, refused = key.decided_together .. request.token, {}, {}

for _, id in ipairs(request.ids) do
  local item = load_current(id)
  local settles = item and item.state == 'escalated' and action ~= 'escalate' and not request.leased
  local reason = not settles and refusal(item, moderator, request.leased)
  if reason then
    refused[#refused + 1] = {id, reason}
  else
    local decision = {action = action, moderator = moderator, note = request.note, category = request.category}
    local entry = audit(decision, item)
    if not item.labelled then announce(entry) end
    decision.post, decision.case, decision.token = nil, nil, request.token
    refile(item, function()
      set_state(item, STATES[action])
      item.decision, item.escalation = decision, item.decision
    end)
    add(flow, 'decided', 1)
    call('SADD', together, id)
    done[#done + 1] = id
  end
end

if #done > 0 then
  local stack = key.undo .. moderator
  if call('LINDEX', stack, 0) ~= request.token then call('LPUSH', stack, request.token) end
  call('LTRIM', stack, 0, 49)
  call('EXPIRE', stack, DAY)
  call('EXPIRE', together, DAY)
end
return {done = done, refused = refused, row = request.view and #done > 0 and view(load(done[1])) or nil}
