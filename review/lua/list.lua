-- Reads up to `count` posts from a position on: the pending ones of `lanes`, or else the members of `sets`.

local rows = {}
local function visit(id, position)
  local row = view(load(id))
  row.position, rows[#rows + 1] = position, row
  return #rows == request.count
end

if request.lanes then
  pending(request.lanes, request.position, visit)
else
  release_expired()
  for id, score in merged(request.sets, request.position[1], request.position[2]) do
    if visit(id, {score, id}) then break end
  end
end
return rows
