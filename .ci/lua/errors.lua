-- Errors unwind the C stack with longjmp.
local function try(source) print(pcall(assert(load(source, "=chunk")))) end
try "error('plain')"
try "error(setmetatable({}, { __tostring = function() return 'an object' end }))"
try "local t = nil; return t.field"
try "return 1 // 0"
try "return 1 < 'one'"
try "return ('x'):rep(1 << 62)"
try "return math.tointeger(2^53) | 1.5"
try "return string.format('%y', 1)"
try "local function f() return 1 + f() end return f()"
try "table.sort({ 3, 1, 2 }, function() error('inside sort') end)"
try "return (('abc'):gsub('.', function(c) if c == 'b' then error(c, 0) end end))"
try "local t = setmetatable({}, {}) getmetatable(t).__index = function(t, k) return t[k] end return t.x"
print(load("x = = 1", "=syntax"))
print(load("return " .. ("("):rep(300) .. "1" .. (")"):rep(300), "=nested"))
print(xpcall(error, function(message) return "handled " .. message end, "it"))
print(pcall(pcall, pcall, error, 42))

print(pcall(function()
  local first <close> = setmetatable({}, { __close = function(_, why) print("closing first:", why) end })
  local second <close> = setmetatable({}, { __close = function() error("from close", 0) end })
  error("from body", 0)
end))
