-- Integer and floating-point loops: nearly all the time goes to the interpreter's dispatch.
local inside = 0
for row = 0, 299 do
  for column = 0, 299 do
    local cx, cy, x, y, step = column / 150 - 1.5, row / 150 - 1, 0.0, 0.0, 0
    while step < 80 and x * x + y * y <= 4 do
      x, y, step = x * x - y * y + cx, 2 * x * y + cy, step + 1
    end
    if step == 80 then inside = inside + 1 end
  end
end
print(inside)

local longest = 0
for start = 1, 40000 do
  local n, length = start, 1
  while n ~= 1 do
    n = n & 1 == 0 and n // 2 or 3 * n + 1
    length = length + 1
  end
  longest = math.max(longest, length)
end
print(longest)
