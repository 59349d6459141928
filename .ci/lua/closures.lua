-- Upvalues, varargs, metatables, goto and deep recursion.
local function counter()
  local count = 0
  return function() count = count + 1 return count end, function() return count end
end
local step, peek = counter()
step() step()
print(peek(), (counter())())

local made = {}
for i = 1, 3 do made[i] = function() i = i * 10 return i end end
print(made[1](), made[1](), made[2](), made[3]())

local function compose(f, ...)
  if select("#", ...) == 0 then return f end
  local rest = compose(...)
  return function(...) return f(rest(...)) end
end
print(compose(string.upper, string.reverse, string.rep)("abc", 2, "-"))
print(table.unpack(table.pack(nil, 2, nil), 1, 3))

local Vector = {}
Vector.__add = function(a, b) return setmetatable({ a[1] + b[1], a[2] + b[2] }, Vector) end
Vector.__eq = function(a, b) return a[1] == b[1] and a[2] == b[2] end
Vector.__call = function(self, i) return self[i] end
Vector.__tostring = function(self) return ("<%d, %d>"):format(self[1], self[2]) end
local v = setmetatable({ 1, 2 }, Vector)
print(v + v, v + v == setmetatable({ 2, 4 }, Vector), (v + v)(2))

local function down(n) if n == 0 then return "bottom" end return down(n - 1) end
local function sum(n) return n == 0 and 0 or n + sum(n - 1) end
print(down(300000), sum(50000))

for i = 1, 4 do
  if i % 2 == 0 then goto continue end
  io.write(i, " ")
  ::continue::
end
print(load(string.dump(function(a, b) return a // b, a % b end, true))(-7, 2))
