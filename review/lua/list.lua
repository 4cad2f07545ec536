-- Reads up to `count` posts from a position on: the pending ones of `lanes`, or else the members of `sets`.
-- With a `fragment`, it passes over posts that do not hold it, but looks at no more than `most`.

local page = {rows = {}, scanned = 0}

local function may_match(id)
  local fragment = request.fragment
  return not fragment or (id .. (call('HGET', key.contents, id) or '')):lower():find(fragment, 1, true)
end

local function visit(id, position)
  if #page.rows == request.count or page.scanned == request.most then
    page.next = position
    return true
  end
  page.scanned = page.scanned + 1
  if may_match(id) then
    local row = view(load(id))
    row.position, page.rows[#page.rows + 1] = position, row
  end
end

if request.lanes then
  pending(request.lanes, request.position, visit)
else
  release_expired()
  for id, score in merged(request.sets, request.position[1], request.position[2]) do
    if visit(id, {score, id}) then break end
  end
end
return page
