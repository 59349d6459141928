-- Arrays, hashes, sorting and the garbage collector.
local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
local nodes = 0
for _ = 1, 40 do nodes = nodes + size(tree(12)) end
print(nodes)

local values, seed = {}, 42
for i = 1, 100000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  values[i] = seed
end
table.sort(values, function(a, b) return a > b end)
print(values[1], values[50000])

local seen, distinct = {}, 0
for round = 1, 5 do
  for _, value in ipairs(values) do seen[value % 65521 * round] = true end
end
for _ in pairs(seen) do distinct = distinct + 1 end
print(distinct)
