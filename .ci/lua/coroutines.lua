-- Yields, also across pcall, iterators and metamethods.
local function permutations(items, n)
  if n <= 1 then return coroutine.yield(table.concat(items)) end
  for i = 1, n do
    items[n], items[i] = items[i], items[n]
    permutations(items, n - 1)
    items[n], items[i] = items[i], items[n]
  end
end
for word in coroutine.wrap(function() permutations({ "a", "b", "c", "d" }, 4) end) do io.write(word, " ") end
print()

local worker = coroutine.create(function(...)
  print(pcall(function(...) error(coroutine.yield(...), 0) end, ...))
  return setmetatable({}, { __index = function(_, key) return coroutine.yield(key) end }).wanted
end)
print(coroutine.resume(worker, 1, 2))
print(coroutine.resume(worker, "thrown"))
print(coroutine.resume(worker, "given"))
print(coroutine.status(worker), coroutine.resume(worker))

local function filter(source, prime)
  return coroutine.wrap(function() for n in source do if n % prime ~= 0 then coroutine.yield(n) end end end)
end
local numbers = coroutine.wrap(function() for n = 2, math.huge do coroutine.yield(n) end end)
for _ = 1, 60 do
  local prime = numbers()
  io.write(prime, " ")
  numbers = filter(numbers, prime)
end
print()

local held = coroutine.create(function()
  local resource <close> = setmetatable({}, { __close = function() print("released") end })
  coroutine.yield()
end)
coroutine.resume(held)
print(coroutine.close(held), coroutine.isyieldable())
