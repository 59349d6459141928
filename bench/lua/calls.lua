-- Function calls, closures, varargs, methods and coroutines.
local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
print(fib(30))

local function adder(step) local total = 0 return function() total = total + step return total end end
local sum = 0
for i = 1, 200000 do local add = adder(i) sum = sum + add() + add() + select("#", add(), i) end
print(sum)

local Point = {}
Point.__index = Point
function Point:moved(dx) self.x = self.x + dx return self end
local point = setmetatable({ x = 0 }, Point)
for i = 1, 1000000 do point:moved(i & 3) end
print(point.x)

local numbers = coroutine.wrap(function() for i = 1, 300000 do coroutine.yield(i) end end)
sum = 0
for _ = 1, 300000 do sum = sum + numbers() end
print(sum)
