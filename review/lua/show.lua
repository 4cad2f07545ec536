-- Reads the posts and cases that exist among those named.

local items, rows, cases = {}, {}, {}
for _, id in ipairs(request.ids or {}) do items[#items + 1] = load_current(id) end
for n, item in ipairs(items) do rows[n] = view(item) end
for _, case in ipairs(request.cases or {}) do cases[#cases + 1] = load_case(case) end
return {rows = rows, cases = cases, now = now}
